// Judges an output by content: no time stamp decides.
import { toDiagnostic } from '../asset/diagnostics';
import { folderOf, follow, nameOf, routeTo, withoutExtension } from '../io/paths';
import { CONFIG_NAME } from './config/projects';
import { type CookOptions, DEFAULT_OPTIONS } from './importer';
import { differingOptions } from './options';
import { isForeignMeta, META_EXTENSION, META_FAULTS, type MetaFile, readMeta } from './meta';
import { cookedPathOf, placeOf } from './places';
import { foldName } from '../io/folderListing';
import { type CookState, inputOf, type State } from './status';
import type { Snapshot } from './snapshot';
import { type LoneOutput, metaOf, originOf, type Target } from './target';

type Verdict = [state: State, reason: string];

export function stateFrom(
  [state, reason]: Verdict,
  { source, part, output }: Pick<CookState, 'source' | 'part' | 'output'>,
  meta?: MetaFile,
): CookState {
  if (!meta) return { state, reason, source, part, output };
  return {
    state,
    reason,
    source,
    part,
    output,
    options: meta.options,
    role: meta.role?.name,
    roleReason: meta.role?.reason,
    format: meta.meta.format,
    sourceBytes: meta.meta.sourceBytes ?? meta.source.bytes,
    outputBytes: meta.output.bytes,
    psnr: meta.psnr?.at(0),
    channelPsnr: meta.channelPsnr,
    angle: meta.angle,
    worstBlock: meta.worstBlock,
  };
}

/**
 * A cook stages the output and its .meta in full, and then renames them in that order. After a kill between the two,
 * the staged .meta is the proof that the output is ours.
 */
export async function isHalfReplaced(snapshot: Snapshot, output: string): Promise<boolean> {
  for (const path of snapshot.folders.leftoversOf(output + META_EXTENSION)) {
    const { meta } = readMeta(path, snapshot.shares);
    if (meta && (await snapshot.hasContent(output, meta.output))) return true;
  }
  return false;
}

export function isCookedFrom(snapshot: Snapshot, output: string, meta: MetaFile, source: string): boolean {
  const route = meta.source.path;
  // The first spares nearly every asset the search for its letter case.
  return follow(folderOf(output), route) === source || snapshot.locate(output, route) === source;
}

/** Another living source whose output is at this place, or would be where letter case is ignored. */
function rivalOf(snapshot: Snapshot, { source, output, meta }: Target): string | undefined {
  if (output === undefined) return undefined;
  const found = meta ?? metaOf(snapshot, snapshot.folders.listedPath(output) ?? output).meta;
  if (!found || isCookedFrom(snapshot, output, found, source)) return undefined;
  const owner = originOf(snapshot, output, found);
  if (!snapshot.access.allows(source, owner.source) || !snapshot.folders.hasFile(owner.source)) return undefined;
  // A copied pair of output and .meta still names the first source, which is cooked elsewhere.
  const place = placeOf(snapshot, inputOf(owner), owner.placement);
  const isHere = place && place.source !== source && foldName(place.outputStem) === foldName(withoutExtension(output));
  return isHere && !snapshot.projectOf(folderOf(owner.source))?.excludes(owner.source) ? owner.source : undefined;
}

/** How the target leads out of the workspace, in Restricted Mode. */
function escapeOf({ access }: Snapshot, { source, outputStem, output }: Target): string | undefined {
  if (!access.allowsReading(source)) return 'it is a link that leads outside the workspace';
  const isWithin =
    output === undefined
      ? access.allowsFolder(folderOf(source), folderOf(outputStem))
      : access.allows(source, output) && access.allows(source, output + META_EXTENSION);
  return isWithin ? undefined : 'its output lies outside the workspace';
}

export function optionChanges(before: Partial<CookOptions>, after: Partial<CookOptions>): string | undefined {
  const differing = differingOptions(before, after);
  // Those two follow from these.
  const isImplied = (name: string): boolean =>
    (name === 'colorSpace' || name === 'normalMap') && (differing.includes('role') || differing.includes('slot'));
  const changes = differing
    .filter((name) => !isImplied(name))
    .map((name) =>
      name === 'slot'
        ? 'its use in a material changed'
        : `${name} changed from ${String(before[name] ?? DEFAULT_OPTIONS[name])} to ${String(after[name] ?? DEFAULT_OPTIONS[name])}`,
    );
  return changes.length > 0 ? changes.join(', ') : undefined;
}

async function dependencyChange(snapshot: Snapshot, target: Target, meta: MetaFile): Promise<string | undefined> {
  const { source, outputStem } = target;
  const locate = (route: string): string => snapshot.locate(outputStem, route);
  const pathOf = (route: string | null): string | undefined => (route === null ? undefined : locate(route));
  for (const lookup of meta.lookups ?? []) {
    const before = pathOf(lookup.found);
    const now = snapshot.access.referencesOf(source).findNow(locate(lookup.folder), lookup.name);
    if (now !== before) return now === undefined ? `${nameOf(before ?? '')} is gone` : `${nameOf(now)} has appeared`;
  }
  for (const dependency of meta.dependencies ?? []) {
    const path = locate(dependency.path);
    if (
      !snapshot.access.allows(source, path) ||
      !snapshot.folders.hasFile(path) ||
      !(await snapshot.hasSourceContent(path, dependency))
    )
      return `${nameOf(path)} changed`;
  }
  const moved = meta.uses?.find(
    (use) => cookedPathOf(snapshot, locate(use.source), target).output !== pathOf(use.output),
  );
  return moved && `${nameOf(moved.source)} is cooked to another place now`;
}

/** Why a source cannot be cooked as things stand. */
export interface Obstacle {
  cause: 'config' | 'outside' | 'itself' | 'rival' | 'twin';
  reason: string;
  /** The other source that has a part in it. */
  file?: string;
}

export function obstacleOf(snapshot: Snapshot, target: Target): Obstacle | undefined {
  const { source, project, output = '' } = target;
  if (project?.diagnostics.length) return { cause: 'config', reason: `${CONFIG_NAME} has an error` };
  const escape = escapeOf(snapshot, target);
  if (escape) return { cause: 'outside', reason: escape };
  if (output === source) return { cause: 'itself', reason: 'its output would replace it' };
  const rival = rivalOf(snapshot, target);
  if (rival === undefined) return undefined;
  return {
    cause: 'rival',
    reason: `${nameOf(output)} is the output of ${routeTo(folderOf(source), rival)}`,
    file: rival,
  };
}

async function verdictOf(snapshot: Snapshot, target: Target, options: Partial<CookOptions>): Promise<Verdict> {
  const { source, importer, output, meta, metaFault } = target;
  if (output === undefined) return ['uncooked', ''];
  const fault = metaFault && META_FAULTS[metaFault];
  if (!snapshot.folders.hasFile(output)) {
    if (isForeignMeta(target)) return ['foreign', `${nameOf(output)} is missing, but ${fault}`];
    return meta || fault ? ['stale', 'the output is missing'] : ['uncooked', ''];
  }
  if (!meta || !(meta.imported?.keepsEdits || (await snapshot.hasContent(output, meta.output)))) {
    if (await isHalfReplaced(snapshot, output)) return ['stale', 'its last cook was interrupted'];
    if (meta) return ['edited', `${nameOf(output)} was changed after it was cooked`];
    return [
      'foreign',
      `${nameOf(output)} ${fault ? `exists, but ${fault}` : 'has no .meta to show that Helio wrote it'}`,
    ];
  }
  const { id, version } = meta.importer;
  if (!isCookedFrom(snapshot, output, meta, source) || meta.source.part !== target.part)
    return ['stale', `it was cooked from ${meta.source.path}`];
  if (id !== importer.id) return ['stale', `the importer changed from ${id} to ${importer.id}`];
  if (version !== importer.version) return ['stale', `${id} changed from version ${version} to ${importer.version}`];
  const hasContent = target.part === undefined ? snapshot.hasSourceContent : snapshot.hasModelContent;
  if (!(await hasContent(source, meta.source))) return ['stale', 'the source changed'];
  const refersToOthers = meta.lookups ?? meta.dependencies ?? meta.uses;
  const change =
    optionChanges(meta.options, options) ?? (refersToOthers && (await dependencyChange(snapshot, target, meta)));
  return change === undefined ? ['fresh', ''] : ['stale', change];
}

/** @param options What a cook would use now. */
export async function judge(
  snapshot: Snapshot,
  target: Target,
  options: Partial<CookOptions>,
  obstacle: Obstacle | undefined,
): Promise<CookState> {
  if (obstacle) return stateFrom(['blocked', obstacle.reason], target);
  try {
    return stateFrom(await verdictOf(snapshot, target, options), target, target.meta);
  } catch (error) {
    return stateFrom(['blocked', `a file could not be read. ${toDiagnostic(error).message}`], target);
  }
}

export function judgeLoneOutput({ output, successor, lacksImporter, meta }: LoneOutput): CookState {
  if (!meta) return { state: 'foreign', reason: 'no source is known for it', output };
  const source = inputOf({ source: meta.source.path, part: meta.source.part });
  if (meta.imported) return stateFrom(['fresh', `${source} is gone, so it stays as it is`], { output }, meta);
  if (lacksImporter)
    return stateFrom(['blocked', `the importer of ${source}, ${meta.importer.id}, is not loaded`], { output }, meta);
  const reason =
    successor === undefined
      ? `its source ${source} is gone`
      : `its source is cooked to ${routeTo(folderOf(output), successor)} now`;
  return stateFrom(['orphan', reason], { output }, meta);
}
