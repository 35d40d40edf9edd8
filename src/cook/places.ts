// Where a source is cooked to.
import { formatNamed, looksLikeAsset } from '../catalog/identify';
import { childOf, extensionOf, folderOf, nameOf, routeBelow, withoutExtension } from '../io/paths';
import { CONFIG_NAME } from './config/projects';
import { type CookOptions, DEFAULT_OPTIONS, type Importer } from './importer';
import { cubeFacesOf } from './importers/cubeFaces';
import { meshImporter } from './importers/mesh';
import { textureImporter } from './importers/texture';
import type { Mirror } from './meta';
import { CONTAINERS, type ImporterName, layerOptions } from './options';
import type { Snapshot } from './snapshot';

/** What the command line says of the outputs' places. */
export interface Placement extends Partial<Pick<CookOptions, 'container' | 'cube'>> {
  mirror?: Mirror;
}

export interface Place {
  /** For a cube map, the first of its faces. */
  source: string;
  /** The name of an image that is embedded in the source. */
  part?: string;
  importer: ImporterName;
  outputStem: string;
  /** Unknown until the first cook, for an importer that declares no `runtimeExt`. */
  output?: string;
}

const CONTAINER_EXTENSIONS = [...CONTAINERS.values()].map(({ extension }) => extension);

/** Undefined for a source outside the tree that `--out` mirrors. */
function outputStemOf(snapshot: Snapshot, source: string, outMirror: Mirror | undefined): string | undefined {
  const mirror = outMirror ?? snapshot.projectOf(folderOf(source))?.mirror;
  if (!mirror) return withoutExtension(source);
  const route = routeBelow(mirror.root, source);
  return route === undefined ? undefined : childOf(mirror.out, withoutExtension(route));
}

/** A document may describe a model. Few do, so no folder cook takes it for a source, but one that is named is tried. */
export function importerOf({ registry }: Snapshot, path: string): Importer | undefined {
  return registry.find(path) ?? (formatNamed(path)?.kind === 'document' ? meshImporter : undefined);
}

/** An embedded image's path is its model's, and then its name. */
export function isEmbedded({ registry, folders }: Snapshot, path: string): boolean {
  const model = folderOf(path);
  return extensionOf(model) !== '' && registry.find(model) === meshImporter && folders.hasFile(model);
}

/** Undefined when no importer claims the path, or it lies outside the tree that `--out` mirrors. */
export function placeOf(snapshot: Snapshot, path: string, placement: Placement): Place | undefined {
  const part = isEmbedded(snapshot, path) ? nameOf(path) : undefined;
  let source = part === undefined ? path : folderOf(path);
  const importer = part === undefined ? importerOf(snapshot, path) : textureImporter;
  let stem = outputStemOf(snapshot, source, placement.mirror);
  if (!importer || stem === undefined) return undefined;
  let extension = importer.runtimeExt;
  if (importer === textureImporter) {
    const project = snapshot.projectOf(folderOf(source));
    const isSet = project ?? placement.container ?? placement.cube;
    const options = isSet
      ? layerOptions(project?.defaults, ...(project?.rulesFor(path) ?? []), placement)
      : DEFAULT_OPTIONS;
    extension = textureImporter.outputFor(options).extension;
    const cube = options.cube && part === undefined ? cubeFacesOf(path) : undefined;
    if (part !== undefined) stem += `.${withoutExtension(part).replace(/[^\p{L}\p{N} ._-]/gu, '_')}`;
    if (cube) {
      const folder = folderOf(path);
      source =
        cube.namings.flat().flatMap((name) => snapshot.folders.listedPath(childOf(folder, name)) ?? [])[0] ?? path;
      stem = childOf(folderOf(stem), cube.stem || nameOf(folder) || 'cube');
    }
  }
  if (extension === undefined) return { source, part, importer, outputStem: stem };
  const isWithin = snapshot.access.allowsFolder(folderOf(source), folderOf(stem));
  const output = isWithin ? snapshot.folders.spelt(stem + extension) : stem + extension;
  return { source, part, importer, outputStem: output.slice(0, -extension.length), output };
}

/** Whether the source is ready for a GPU, and is better left so: it is its own output, or was made from a namesake. */
export function isLeftAsItIs(
  snapshot: Snapshot,
  { source, part, importer, output }: Place,
  { mirror }: Placement,
): boolean {
  if (importer !== textureImporter || part !== undefined || !CONTAINER_EXTENSIONS.includes(extensionOf(source)))
    return false;
  const { root, out } = mirror ?? snapshot.projectOf(folderOf(source))?.mirror ?? {};
  const isAmongOutputs =
    root !== undefined &&
    out !== undefined &&
    routeBelow(out, root) === undefined &&
    routeBelow(out, source) !== undefined;
  const hasNamesake = (extension: string): boolean => {
    const namesake = snapshot.folders.listedPath(withoutExtension(source) + extension);
    return namesake !== undefined && !snapshot.projectOf(folderOf(source))?.excludes(namesake);
  };
  return (
    output === source ||
    isAmongOutputs ||
    textureImporter.extensions.some((extension) => !CONTAINER_EXTENSIONS.includes(extension) && hasNamesake(extension))
  );
}

/** A source whose payload refers to others. */
interface User {
  source: string;
  placement: Placement;
}

/** Where a payload should expect the output of a file that it refers to, or else why that is not cooked. */
export function cookedPathOf(snapshot: Snapshot, path: string, user: User): { output?: string; warning?: string } {
  const file = isEmbedded(snapshot, path) ? folderOf(path) : path;
  const stays = (cause: string, cure: string): { warning: string } => ({
    warning: `${nameOf(path)} ${cause}, so it stays uncooked. ${cure}`,
  });
  const { mirror } = user.placement;
  if (mirror && routeBelow(mirror.root, file) === undefined)
    return stays('lies outside the folder that --out mirrors', 'Cook a folder that holds both.');
  const project = snapshot.projectOf(folderOf(file));
  const own = snapshot.projectOf(folderOf(user.source));
  // --out, or a helio.json of its own, says that the file is there to be cooked and where to.
  if (
    !mirror &&
    (!project || project === own) &&
    ((own?.mirror && !project) || !snapshot.access.isInProjectOf(user.source, file))
  )
    return stays('lies outside the project', `Move it in, or put a ${CONFIG_NAME} in a folder above both.`);
  if (file === path && project?.excludes(path))
    return stays(`is excluded in ${CONFIG_NAME}`, 'Take it out of "exclude".');
  const place = placeOf(snapshot, path, user.placement);
  if (!place) return looksLikeAsset(path) ? {} : stays('is in a format that Helio does not read', 'Save it as PNG.');
  if (place.source !== file || place.output === path) return {};
  if (!isLeftAsItIs(snapshot, place, user.placement)) return { output: place.output };
  return stays('has its source beside it, or lies in the output folder', 'Name its source in the material instead.');
}
