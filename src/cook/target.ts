// Pairs a source with its output and its .meta, starting from either file, and works out its options.
import { AssetError } from '../asset/diagnostics';
import { childOf, extensionOf, folderOf, routeBelow, withoutExtension } from '../io/paths';
import type { Project } from './config/projects';
import type { CookOptions } from './importer';
import { IMPORT_COMMANDS } from './importCommands';
import { type FoundMeta, META_EXTENSION, type MetaFile, readMeta } from './meta';
import { differingOptions, layerOptions, optionsToStore, pickOptions } from './options';
import { type Place, type Placement, placeOf } from './places';
import type { Snapshot } from './snapshot';
import { inputOf } from './status';

export interface Target extends Place, FoundMeta {
  project?: Project;
  placement: Placement;
}

/** An output that no source leads to. */
export interface LoneOutput extends FoundMeta {
  output: string;
  /** Where its source is cooked to now, if that still exists. */
  successor?: string;
  /** Its source is there, but was cooked by an importer that is not loaded now. */
  lacksImporter?: boolean;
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
  return snapshot.access.allowsReading(path) ? readMeta(path, snapshot.shares) : { metaFault: 'outside' };
}

/** What was cooked to `output`, and what the command line said of its place. */
export function originOf(
  snapshot: Snapshot,
  output: string,
  meta: MetaFile,
): { source: string; part?: string; placement: Placement } {
  const locate = (route: string): string => snapshot.locate(output, route);
  const mirror = meta.mirror && { root: locate(meta.mirror.root), out: locate(meta.mirror.out) };
  const { container, cube } = meta.flags ?? {};
  return { source: locate(meta.source.path), part: meta.source.part, placement: { mirror, container, cube } };
}

export function targetOfSource(snapshot: Snapshot, path: string, placement: Placement = {}): Target {
  const place = placeOf(snapshot, path, placement);
  if (!place) {
    snapshot.registry.resolve(path);
    throw new AssetError('It lies outside the folder that the output mirrors.');
  }
  const { source, part, importer, outputStem } = place;
  const isEarlier = (output: string): boolean => metaOf(snapshot, output).meta?.importer.id === importer.id;
  const output = place.output ?? snapshot.folders.outputsWithStem(outputStem).find(isEarlier);
  const found = output !== undefined && snapshot.access.allows(source, output) ? metaOf(snapshot, output) : {};
  const { meta, metaFault }: FoundMeta = found.meta?.imported ? { metaFault: 'imported' } : found;
  const project = snapshot.projectOf(folderOf(source));
  return { source, part, importer, project, placement, outputStem, output, meta, metaFault };
}

/** For callers that keep the flags of the last cook: the target as `--container` or `--cube` placed it then. */
export function asLastCooked(snapshot: Snapshot, target: Target): Target {
  const { meta, placement } = target;
  if (meta) {
    const { container = meta.flags?.container, cube = meta.flags?.cube } = placement;
    return { ...target, placement: { mirror: placement.mirror, container, cube } };
  }
  const cubeStem = placeOf(snapshot, inputOf(target), { ...placement, cube: true })?.outputStem;
  for (const other of [...new Set([target.outputStem, cubeStem ?? target.outputStem])].flatMap((stem) =>
    snapshot.folders.outputsWithStem(stem),
  )) {
    const { container, cube } = metaOf(snapshot, other).meta?.flags ?? {};
    const earlier = targetOfSource(snapshot, inputOf(target), { ...placement, container, cube });
    if (earlier.output === other && earlier.meta) return earlier;
  }
  return target;
}

/** A file is an output if it has a .meta of ours, or an extension that only outputs have. */
export function isOutput(snapshot: Snapshot, path: string): boolean {
  const extension = extensionOf(path);
  const isCookedName = snapshot.importers.some(({ runtimeExt }) => runtimeExt?.toLowerCase() === extension);
  if (isCookedName && !snapshot.registry.find(path)) return true;
  const { meta, metaFault } = metaOf(snapshot, path);
  return meta !== undefined || metaFault === 'newer' || metaFault === 'remote';
}

/** The sources whose names would give this output: beside it, or at the same route in its project. */
function namesakesOf(snapshot: Snapshot, output: string): string[] {
  const mirror = snapshot.projectOf(folderOf(output))?.mirror;
  const route = mirror && routeBelow(mirror.out, output);
  const stem = withoutExtension(mirror && route ? childOf(mirror.root, route) : output);
  return snapshot.importers
    .flatMap(({ extensions }) => extensions)
    .flatMap((extension) => snapshot.folders.listedPath(stem + extension) ?? [])
    .filter((source) => source !== output);
}

/** An embedded image lives for as long as its model's output refers to it. */
function isStillEmbedded(snapshot: Snapshot, target: Target): boolean {
  const { meta, output = '' } = targetOfSource(snapshot, target.source, target.placement);
  return !meta || !!meta.uses?.some((use) => snapshot.locate(output, use.source) === inputOf(target));
}

export function targetOfOutput(snapshot: Snapshot, output: string): Target | LoneOutput {
  const lone: LoneOutput = { output, ...metaOf(snapshot, output) };
  const { meta } = lone;
  if (meta) {
    const origin = originOf(snapshot, output, meta);
    const { source, placement } = origin;
    const isThere = snapshot.access.allows(output, source) && snapshot.folders.hasFile(source);
    const pinned = { output, outputStem: withoutExtension(output), meta };
    if (meta.imported) {
      const importer = IMPORT_COMMANDS.get(meta.importer.id);
      return isThere && importer ? { ...pinned, source, importer, placement: {} } : lone;
    }
    lone.lacksImporter = isThere && !snapshot.registry.find(source);
    const target =
      isThere && placeOf(snapshot, inputOf(origin), placement) && targetOfSource(snapshot, inputOf(origin), placement);
    if (target && (target.part === undefined || isStillEmbedded(snapshot, target))) {
      if (target.output === output) return target;
      // A faulty helio.json does not say where its outputs belong, so none of them counts as left behind.
      if (target.project?.diagnostics.length) return { ...target, ...pinned };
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
export function targetOfFile(snapshot: Snapshot, path: string, placement?: Placement): Target | LoneOutput | undefined {
  const output = extensionOf(path) === META_EXTENSION ? withoutExtension(path) : path;
  if (isOutput(snapshot, output)) return targetOfOutput(snapshot, output);
  return snapshot.registry.find(path) && targetOfSource(snapshot, path, placement);
}

/** In rising order: defaults, helio.json's own options, the image's slot in a material, rules, command-line flags. */
export function recipeOf(snapshot: Snapshot, target: Target, flags: Partial<CookOptions> | undefined): Recipe {
  const { source, part, importer, project, outputStem, placement, meta } = target;
  const earlierUser = meta?.usedBy === undefined ? undefined : snapshot.locate(outputStem, meta.usedBy);
  if (earlierUser !== undefined && snapshot.access.allows(source, earlierUser)) snapshot.slots.addLibrary(earlierUser);
  // An embedded image's slot is found when its model is read.
  const hasSlot = part === undefined && (importer.options?.includes('colorSpace') ?? true);
  const slot = hasSlot ? snapshot.slots.of(source) : undefined;
  const layers = [project?.defaults, slot?.options, ...(project?.rulesFor(inputOf(target)) ?? [])];
  const unflagged = snapshot.optionsOf(importer, layers);
  if (!flags || Object.values(flags).every((value) => value === undefined))
    return { options: unflagged, usedBy: slot?.library };
  const all = layerOptions(...layers, flags);
  const options = optionsToStore(all, importer);
  // A model keeps those that place its textures too.
  const flagged = {
    ...pickOptions(all, differingOptions(unflagged, options)),
    ...pickOptions(placement, ['container', 'cube']),
  };
  return { options, flags: Object.keys(flagged).length > 0 ? flagged : undefined, usedBy: slot?.library };
}
