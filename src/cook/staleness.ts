// Judges an output by content: nothing here reads a time stamp, unless the survey trusts them.
import { toDiagnostic } from '../asset/diagnostics';
import { folderOf, follow, nameOf, routeTo } from '../io/paths';
import { CONFIG_NAME } from './config/projects';
import { type CookOptions, DEFAULT_OPTIONS } from './importer';
import { differingOptions } from './options';
import { type CookRecord, isForeignRecord, META_EXTENSION, readRecord } from './record';
import type { CookState, State } from './status';
import type { Survey } from './survey';
import { cookedPathOf, recordedMirror, recordOf, type Stray, type Target, usableRecord } from './target';

type Verdict = [state: State, reason: string];

export function stateFrom(
  [state, reason]: Verdict,
  { source, output }: Pick<CookState, 'source' | 'output'>,
  record: CookRecord | undefined,
): CookState {
  if (!record) return { state, reason, source, output };

  return {
    state,
    reason,
    source,
    output,
    options: record.options,
    format: record.meta.format,
    sourceBytes: record.source.bytes,
    outputBytes: record.output.bytes,
    psnr: record.psnr?.at(0),
    worstBlock: record.worstBlock,
  };
}

/**
 * A cook stages the output and its record in full, and then renames them in that order. After a kill between the two,
 * the staged record is the proof that the output is ours.
 */
export async function isHalfReplaced(survey: Survey, output: string): Promise<boolean> {
  for (const record of survey.folders.leftoversOf(output + META_EXTENSION).map(readRecord)) {
    if (typeof record === 'object' && (await survey.hasContent(output, record.output))) return true;
  }
  return false;
}

/** Another living source whose output is at this place, or would be where letter case is ignored. */
export function rivalOf(survey: Survey, { source, output, outputStem, record }: Target): string | undefined {
  if (output === undefined) return undefined;
  const found = record ?? recordOf(survey, survey.folders.listedPath(output) ?? output);
  if (typeof found !== 'object') return undefined;
  const owner = follow(folderOf(output), found.source.path);
  if (owner === source || !survey.folders.hasFile(owner)) return undefined;
  // A copied pair of output and record still names the first source, which is cooked elsewhere.
  const stem = survey.outputStemOf(owner, recordedMirror(output, found));
  return stem?.toLowerCase() === outputStem.toLowerCase() ? owner : undefined;
}

/** How the target leads out of the workspace, in Restricted Mode. */
export function escapeOf({ reach }: Survey, { source, outputStem, output }: Target): string | undefined {
  if (!reach.allowsReading(source)) return 'it is a link that leads outside the workspace';
  const isWithin =
    output === undefined
      ? reach.allowsFolder(folderOf(source), folderOf(outputStem))
      : reach.allows(source, output) && reach.allows(source, output + META_EXTENSION);
  return isWithin ? undefined : 'its output lies outside the workspace';
}

export function optionChanges(before: Partial<CookOptions>, after: Partial<CookOptions>): string | undefined {
  const changes = differingOptions(before, after).map(
    (name) => `${name} changed from ${before[name] ?? DEFAULT_OPTIONS[name]} to ${after[name]}`,
  );
  return changes.length > 0 ? changes.join(', ') : undefined;
}

async function dependencyChange(survey: Survey, target: Target, record: CookRecord): Promise<string | undefined> {
  const { source, outputStem } = target;
  const folder = folderOf(outputStem);
  const pathOf = (route: string | null): string | undefined => (route === null ? undefined : follow(folder, route));
  for (const lookup of record.lookups ?? []) {
    const before = pathOf(lookup.found);
    const now = survey.reach.referencesOf(source).findNow(follow(folder, lookup.folder), lookup.name);
    if (now !== before) return now === undefined ? `${nameOf(before ?? '')} is gone` : `${nameOf(now)} has appeared`;
  }
  for (const dependency of record.dependencies ?? []) {
    const path = follow(folder, dependency.path);
    if (
      !survey.reach.allows(source, path) ||
      !survey.folders.hasFile(path) ||
      !(await survey.hasContent(path, dependency))
    )
      return `${nameOf(path)} changed`;
  }
  const moved = record.uses?.find(
    (use) => cookedPathOf(survey, follow(folder, use.source), target) !== pathOf(use.output),
  );
  return moved && `${nameOf(moved.source)} is cooked to another place now`;
}

async function verdictOf(survey: Survey, target: Target, options: Partial<CookOptions>): Promise<Verdict> {
  const { source, importer, project, output, record } = target;
  if (project?.diagnostics.length) return ['blocked', `${CONFIG_NAME} has an error`];
  const escape = escapeOf(survey, target);
  if (escape) return ['blocked', escape];
  if (output === undefined) return ['uncooked', ''];
  const rival = rivalOf(survey, target);
  if (rival !== undefined) return ['blocked', `${nameOf(output)} is the output of ${routeTo(folderOf(source), rival)}`];
  if (!survey.folders.hasFile(output)) {
    if (typeof record === 'string' && isForeignRecord(record))
      return ['foreign', `${nameOf(output)} is missing, but ${record}`];
    return record ? ['stale', 'the output is missing'] : ['uncooked', ''];
  }
  if (typeof record !== 'object' || !(await survey.hasContent(output, record.output))) {
    if (await isHalfReplaced(survey, output)) return ['stale', 'its last cook was interrupted'];
    if (typeof record === 'object') return ['edited', `${nameOf(output)} was changed after it was cooked`];
    return [
      'foreign',
      record === undefined
        ? `${nameOf(output)} has no .meta to show that Helio wrote it`
        : `${nameOf(output)} exists, but ${record}`,
    ];
  }
  const { id, version } = record.importer;
  if (follow(folderOf(output), record.source.path) !== source)
    return ['stale', `it was cooked from ${record.source.path}`];
  if (id !== importer.id) return ['stale', `the importer changed from ${id} to ${importer.id}`];
  if (version !== importer.version) return ['stale', `${id} changed from version ${version} to ${importer.version}`];
  if (!(await survey.hasContent(source, record.source))) return ['stale', 'the source changed'];
  const refersToOthers = record.lookups ?? record.dependencies ?? record.uses;
  const change =
    optionChanges(record.options, options) ?? (refersToOthers && (await dependencyChange(survey, target, record)));
  return change === undefined ? ['fresh', ''] : ['stale', change];
}

/** @param options What a cook would use now. */
export async function judge(survey: Survey, target: Target, options: Partial<CookOptions>): Promise<CookState> {
  const verdict = await verdictOf(survey, target, options).catch((error: unknown): Verdict => {
    return ['blocked', `a file could not be read. ${toDiagnostic(error).message}`];
  });
  return stateFrom(verdict, target, verdict[0] === 'blocked' ? undefined : usableRecord(target));
}

export function judgeStray(stray: Stray): CookState {
  const { output, successor } = stray;
  const record = usableRecord(stray);
  if (!record) return { state: 'foreign', reason: 'no source is known for it', output };
  const reason =
    successor === undefined
      ? `its source ${record.source.path} is gone`
      : `its source is cooked to ${routeTo(folderOf(output), successor)} now`;
  return stateFrom(['orphan', reason], { output }, record);
}
