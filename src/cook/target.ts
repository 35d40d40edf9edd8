// Pairs a source with its output and its .meta, starting from either file, and works out its options.
import { AssetError } from '../asset/diagnostics';
import { childOf, extensionOf, folderOf, follow, routeBelow, withoutExtension } from '../io/paths';
import type { Project } from './config/projects';
import type { CookOptions, Importer } from './importer';
import { differingOptions, layerOptions, optionNamesOf, pickOptions } from './options';
import { type FoundMeta, META_EXTENSION, type MetaFile, type Mirror, readMeta } from './meta';
import type { Snapshot } from './snapshot';

export interface Target extends FoundMeta {
  source: string;
  importer: Importer;
  project?: Project;
  /** Set when `--out` decides the output's place. */
  mirror?: Mirror;
  outputStem: string;
  /** Unknown until the first cook, for an importer that declares no `runtimeExt`. */
  output?: string;
}

/** An output that no source leads to. */
export interface LoneOutput extends FoundMeta {
  output: string;
  /** Where its source is cooked to now, if that still exists. */
  successor?: string;
}

export interface Recipe {
  /** Only those that the importer reads. */
  options: Partial<CookOptions>;
  flags?: Partial<CookOptions>;
  usedBy?: string;
}

export function isTarget(found: Target | LoneOutput): found is Target {
  return 'source' in found;
}

export function metaOf(snapshot: Snapshot, output: string): FoundMeta {
  const path = output + META_EXTENSION;
  if (!snapshot.folders.hasFile(path)) return {};
  return snapshot.access.allowsReading(path) ? readMeta(path) : { metaFault: 'outside' };
}

export function mirrorOf(output: string, { mirror }: MetaFile): Mirror | undefined {
  return mirror && { root: follow(folderOf(output), mirror.root), out: follow(folderOf(output), mirror.out) };
}

export function targetOfSource(snapshot: Snapshot, source: string, mirror?: Mirror): Target {
  const importer = snapshot.registry.resolve(source);
  const project = snapshot.projectOf(folderOf(source));
  const outputStem = snapshot.outputStemOf(source, mirror);
  if (outputStem === undefined) throw new AssetError('It lies outside the folder that the output mirrors.');
  const { runtimeExt } = importer;
  const isEarlier = (output: string): boolean => metaOf(snapshot, output).meta?.importer.id === importer.id;
  const output =
    runtimeExt === undefined ? snapshot.folders.outputsWithStem(outputStem).find(isEarlier) : outputStem + runtimeExt;
  const { meta, metaFault } =
    output !== undefined && snapshot.access.allows(source, output) ? metaOf(snapshot, output) : {};
  return { source, importer, project, mirror, outputStem, output, meta, metaFault };
}

/** A file is an output if it has a .meta of ours, or an extension that only outputs have. */
export function isOutput(snapshot: Snapshot, path: string): boolean {
  const extension = extensionOf(path);
  const isCookedName = snapshot.importers.some(({ runtimeExt }) => runtimeExt?.toLowerCase() === extension);
  return (isCookedName && !snapshot.registry.find(path)) || metaOf(snapshot, path).meta !== undefined;
}

/** The sources whose names would give this output: beside it, or at the same route in its project. */
function namesakesOf(snapshot: Snapshot, output: string): string[] {
  const mirror = snapshot.projectOf(folderOf(output))?.mirror;
  const route = mirror && routeBelow(mirror.out, output);
  const stem = withoutExtension(mirror && route ? childOf(mirror.root, route) : output);
  return snapshot.importers
    .flatMap(({ extensions }) => extensions)
    .flatMap((extension) => snapshot.folders.listedPath(stem + extension) ?? []);
}

export function targetOfOutput(snapshot: Snapshot, output: string): Target | LoneOutput {
  const lone: LoneOutput = { output, ...metaOf(snapshot, output) };
  const { meta } = lone;
  if (meta) {
    const source = follow(folderOf(output), meta.source.path);
    const mirror = mirrorOf(output, meta);
    const isUsable =
      snapshot.access.allows(output, source) && snapshot.folders.hasFile(source) && snapshot.registry.find(source);
    if (isUsable && snapshot.outputStemOf(source, mirror) !== undefined) {
      const target = targetOfSource(snapshot, source, mirror);
      if (target.output === output) return target;
      // A faulty helio.json does not say where its outputs belong, so none of them counts as left behind.
      if (target.project?.diagnostics.length) return { ...target, output, outputStem: withoutExtension(output), meta };
      lone.successor = target.output;
    }
  }
  for (const source of namesakesOf(snapshot, output)) {
    const target = targetOfSource(snapshot, source);
    if (target.output === output) return target;
  }
  return lone;
}

/** For a source, an output or a `.meta`. Undefined for a file that cooking has nothing to do with. */
export function targetOfFile(snapshot: Snapshot, path: string, mirror?: Mirror): Target | LoneOutput | undefined {
  const output = extensionOf(path) === META_EXTENSION ? withoutExtension(path) : path;
  if (isOutput(snapshot, output)) return targetOfOutput(snapshot, output);
  return snapshot.registry.find(path) && targetOfSource(snapshot, path, mirror);
}

/** A source whose payload refers to others. */
type User = Pick<Target, 'source' | 'mirror'>;

/** Whoever names an output folder wants nothing written elsewhere, unless another helio.json governs that source. */
export function isOutsideMirror(snapshot: Snapshot, source: string, user: User): boolean {
  if (user.mirror) return routeBelow(user.mirror.root, source) === undefined;
  return snapshot.projectOf(folderOf(user.source))?.mirror !== undefined && !snapshot.projectOf(folderOf(source));
}

/** Where a payload should expect the output of a source that it refers to. Undefined when that is not cooked. */
export function cookedPathOf(snapshot: Snapshot, source: string, user: User): string | undefined {
  const runtimeExt = snapshot.registry.find(source)?.runtimeExt;
  if (runtimeExt === undefined || isOutsideMirror(snapshot, source, user)) return undefined;
  if (snapshot.projectOf(folderOf(source))?.excludes(source)) return undefined;
  const stem = snapshot.outputStemOf(source, user.mirror);
  return stem === undefined ? undefined : stem + runtimeExt;
}

/** In rising order: defaults, helio.json's own options, the image's role in a material, rules, command-line flags. */
export function recipeOf(snapshot: Snapshot, target: Target, flags: Partial<CookOptions> | undefined): Recipe {
  const { source, importer, project, outputStem } = target;
  const names = optionNamesOf(importer);
  const recordedUser = target.meta?.usedBy;
  const earlierUser = recordedUser === undefined ? undefined : follow(folderOf(outputStem), recordedUser);
  if (earlierUser !== undefined && snapshot.access.allows(source, earlierUser)) snapshot.roles.addLibrary(earlierUser);
  const role = names.includes('colorSpace') ? snapshot.roles.of(source) : undefined;
  const wanted = layerOptions(project?.defaults, role?.options, ...(project?.rulesFor(source) ?? []));
  if (!flags || Object.keys(flags).length === 0) return { options: pickOptions(wanted, names), usedBy: role?.library };
  const options = pickOptions(layerOptions(wanted, flags), names);
  const flagged = differingOptions(wanted, options);
  return { options, flags: flagged.length > 0 ? pickOptions(options, flagged) : undefined, usedBy: role?.library };
}
