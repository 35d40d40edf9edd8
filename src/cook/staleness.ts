// Judges an output by content: no time stamp decides.
import { toDiagnostic } from '../asset/diagnostics';
import { folderOf, follow, nameOf, routeTo } from '../io/paths';
import { CONFIG_NAME } from './config/projects';
import { type CookOptions, DEFAULT_OPTIONS } from './importer';
import { differingOptions } from './options';
import { isForeignMeta, META_EXTENSION, META_FAULTS, type MetaFile, readMeta } from './meta';
import type { CookState, State } from './status';
import type { Snapshot } from './snapshot';
import { cookedPathOf, mirrorOf, metaOf, type LoneOutput, type Target } from './target';

type Verdict = [state: State, reason: string];

export function stateFrom(
  [state, reason]: Verdict,
  { source, output }: Pick<CookState, 'source' | 'output'>,
  meta?: MetaFile,
): CookState {
  if (!meta) return { state, reason, source, output };

  return {
    state,
    reason,
    source,
    output,
    options: meta.options,
    format: meta.meta.format,
    sourceBytes: meta.source.bytes,
    outputBytes: meta.output.bytes,
    psnr: meta.psnr?.at(0),
    worstBlock: meta.worstBlock,
  };
}

/**
 * A cook stages the output and its .meta in full, and then renames them in that order. After a kill between the two,
 * the staged .meta is the proof that the output is ours.
 */
export async function isHalfReplaced(snapshot: Snapshot, output: string): Promise<boolean> {
  for (const { meta } of snapshot.folders.leftoversOf(output + META_EXTENSION).map(readMeta)) {
    if (meta && (await snapshot.hasContent(output, meta.output))) return true;
  }
  return false;
}

/** Another living source whose output is at this place, or would be where letter case is ignored. */
function rivalOf(snapshot: Snapshot, { source, output, outputStem, meta }: Target): string | undefined {
  if (output === undefined) return undefined;
  const found = meta ?? metaOf(snapshot, snapshot.folders.listedPath(output) ?? output).meta;
  if (!found) return undefined;
  const owner = follow(folderOf(output), found.source.path);
  if (owner === source || !snapshot.folders.hasFile(owner)) return undefined;
  // A copied pair of output and .meta still names the first source, which is cooked elsewhere.
  const stem = snapshot.outputStemOf(owner, mirrorOf(output, found));
  return stem?.toLowerCase() === outputStem.toLowerCase() ? owner : undefined;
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
  const changes = differingOptions(before, after).map(
    (name) => `${name} changed from ${before[name] ?? DEFAULT_OPTIONS[name]} to ${after[name]}`,
  );
  return changes.length > 0 ? changes.join(', ') : undefined;
}

async function dependencyChange(snapshot: Snapshot, target: Target, meta: MetaFile): Promise<string | undefined> {
  const { source, outputStem } = target;
  const folder = folderOf(outputStem);
  const pathOf = (route: string | null): string | undefined => (route === null ? undefined : follow(folder, route));
  for (const lookup of meta.lookups ?? []) {
    const before = pathOf(lookup.found);
    const now = snapshot.access.referencesOf(source).findNow(follow(folder, lookup.folder), lookup.name);
    if (now !== before) return now === undefined ? `${nameOf(before ?? '')} is gone` : `${nameOf(now)} has appeared`;
  }
  for (const dependency of meta.dependencies ?? []) {
    const path = follow(folder, dependency.path);
    if (
      !snapshot.access.allows(source, path) ||
      !snapshot.folders.hasFile(path) ||
      !(await snapshot.hasContent(path, dependency))
    )
      return `${nameOf(path)} changed`;
  }
  const moved = meta.uses?.find(
    (use) => cookedPathOf(snapshot, follow(folder, use.source), target) !== pathOf(use.output),
  );
  return moved && `${nameOf(moved.source)} is cooked to another place now`;
}

/** Why a source cannot be cooked as things stand. */
export interface Obstacle {
  cause: 'config' | 'outside' | 'rival' | 'twin';
  reason: string;
}

export function obstacleOf(snapshot: Snapshot, target: Target): Obstacle | undefined {
  const { source, project, output = '' } = target;
  if (project?.diagnostics.length) return { cause: 'config', reason: `${CONFIG_NAME} has an error` };
  const escape = escapeOf(snapshot, target);
  if (escape) return { cause: 'outside', reason: escape };
  const rival = rivalOf(snapshot, target);
  if (rival === undefined) return undefined;
  return { cause: 'rival', reason: `${nameOf(output)} is the output of ${routeTo(folderOf(source), rival)}` };
}

async function verdictOf(snapshot: Snapshot, target: Target, options: Partial<CookOptions>): Promise<Verdict> {
  const { source, importer, output, meta, metaFault } = target;
  if (output === undefined) return ['uncooked', ''];
  const fault = metaFault && META_FAULTS[metaFault];
  if (!snapshot.folders.hasFile(output)) {
    if (isForeignMeta(target)) return ['foreign', `${nameOf(output)} is missing, but ${fault}`];
    return meta || fault ? ['stale', 'the output is missing'] : ['uncooked', ''];
  }
  if (!meta || !(await snapshot.hasContent(output, meta.output))) {
    if (await isHalfReplaced(snapshot, output)) return ['stale', 'its last cook was interrupted'];
    if (meta) return ['edited', `${nameOf(output)} was changed after it was cooked`];
    return [
      'foreign',
      `${nameOf(output)} ${fault ? `exists, but ${fault}` : 'has no .meta to show that Helio wrote it'}`,
    ];
  }
  const { id, version } = meta.importer;
  if (follow(folderOf(output), meta.source.path) !== source) return ['stale', `it was cooked from ${meta.source.path}`];
  if (id !== importer.id) return ['stale', `the importer changed from ${id} to ${importer.id}`];
  if (version !== importer.version) return ['stale', `${id} changed from version ${version} to ${importer.version}`];
  if (!(await snapshot.hasContent(source, meta.source))) return ['stale', 'the source changed'];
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

export function judgeLoneOutput({ output, successor, meta }: LoneOutput): CookState {
  if (!meta) return { state: 'foreign', reason: 'no source is known for it', output };
  const reason =
    successor === undefined
      ? `its source ${meta.source.path} is gone`
      : `its source is cooked to ${routeTo(folderOf(output), successor)} now`;
  return stateFrom(['orphan', reason], { output }, meta);
}
