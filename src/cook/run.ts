// The one implementation behind the editor's commands and `helio cook`.
import { availableParallelism } from 'node:os';
import { join } from 'pathe';
import type { Diagnostic } from '../asset/diagnostics';
import { foldName } from '../io/folderListing';
import { folderOf, follow, nameOf, routeTo } from '../io/paths';
import { disk } from '../io/disk';
import { type Pace, paceOf, type Task } from '../io/task';
import { cookOne, type JobResult } from './cookOne';
import { statIfAllowed } from './folders';
import { gated, nothingToCheck, recordedWarnings } from './gates';
import type { CookJob } from './importJob';
import type { Pool } from './pool';
import { type CookRecord, META_EXTENSION } from './record';
import type { CookReport, CookRequest, CookResult, Outcome } from './request';
import { select, type Selected } from './selection';
import { escapeOf, judge, judgeStray, optionChanges, rivalOf, stateFrom } from './staleness';
import { type CookState, pathOf } from './status';
import { Survey } from './survey';
import { cookedPathOf, type Recipe, recipeOf, targetOfSource, usableRecord } from './target';

/** What a job costs besides its bytes, in bytes. */
const JOB_OVERHEAD = 20_000;
/** Less work than this is done sooner than a thread starts. */
const WORTH_A_THREAD = 2_000_000;
/** The share of the progress bar that checking takes, when cooking follows. */
const CHECK_SHARE = 0.1;

interface Pending {
  target: Selected;
  before: CookState;
  job: CookJob;
  weight: number;
}

const error = (message: string): Diagnostic => ({ severity: 'error', message });

const isInTheWay = ({ state }: CookState): boolean => state === 'edited' || state === 'foreign';

/** Two sources collide even where only letter case differs, since a team's other machines may ignore it. */
function placeOf({ outputStem, importer }: Selected): string {
  return foldName(outputStem + (importer.runtimeExt ?? `\0${importer.id}`));
}

class Run {
  readonly results: CookResult[] = [];
  readonly folders = new Set<string>();
  private readonly writes: boolean;
  private readonly claims = new Map<string, Selected[]>();
  private readonly twins = new Map<Selected, Selected>();
  /** Sources that the outputs so far refer to, and that are cooked along with them. */
  private followers: Selected[] = [];
  private pool?: Pool;
  private readonly pace: Pace;

  constructor(
    private readonly survey: Survey,
    private readonly request: CookRequest,
    private readonly task: Task,
  ) {
    this.pace = paceOf(task);
    this.writes = !request.check && request.mode !== 'list';
  }

  async bringUpToDate(selected: Selected[]): Promise<void> {
    try {
      for (let round = this.claim(selected); round.length > 0; round = this.claim(this.followers)) {
        this.followers = [];
        const pending: Pending[] = [];
        for (const [index, target] of round.entries()) {
          await this.pace(
            (index / round.length) * (this.writes ? CHECK_SHARE : 1),
            `Checking ${nameOf(target.source)}`,
          );
          const work = await this.examine(target);
          if (work) pending.push(work);
        }
        await this.cookAll(pending);
      }
    } finally {
      await this.pool?.stop();
    }
  }

  /** Notes each target's place, and gives those that are new. */
  private claim(targets: Selected[]): Selected[] {
    return targets.filter((target) => {
      const place = placeOf(target);
      const claims = this.claims.get(place) ?? [];
      if (claims.some(({ source }) => source === target.source)) return false;
      this.claims.set(place, [...claims, target]);
      if (claims.length > 0) this.twins.set(target, claims[0]).set(claims[0], target);
      return true;
    });
  }

  private isReimport({ named }: Selected): boolean {
    return named === 'output' || (this.request.mode === 'reimport' && named === 'source');
  }

  private recipeOf(target: Selected): Recipe {
    const { mode, flags } = this.request;
    const record = usableRecord(target);
    if (mode === 'cook' && target.named !== 'outputFolder' && !this.isReimport(target))
      return recipeOf(this.survey, target, flags);
    const current = recipeOf(this.survey, target, { ...record?.flags, ...flags });
    if (!record || !this.isReimport(target) || !this.writes) return current;
    return { ...current, options: recipeOf(this.survey, target, { ...record.options, ...flags }).options };
  }

  /** Records the target's result, unless it has to be cooked first. */
  private async examine(target: Selected): Promise<Pending | undefined> {
    const { source, outputStem, output, mirror } = target;
    const { force: forced = false } = this.request;
    if (typeof forced === 'object' && output !== undefined && !forced.includes(output)) {
      this.follow(target, usableRecord(target));
      return undefined;
    }
    // Forcing a model does not give up the edits to a texture that nobody named.
    const force = forced === true ? target.named !== 'user' : forced;
    const block = (reason: string, cure: string): undefined => {
      const diagnostics = [error(`Not cooked: ${reason}. ${cure}`)];
      this.finish({ state: 'blocked', reason, source, output, outcome: 'failed', diagnostics });
    };
    const twin = this.twins.get(target);
    if (twin) {
      const reason = `${routeTo(folderOf(source), twin.source)} has the same output, ${nameOf(output ?? outputStem)}`;
      return block(reason, 'Rename one of them, or exclude one in helio.json.');
    }
    const escape = escapeOf(this.survey, target);
    if (escape) return block(escape, 'Trust the workspace to allow that.');

    const recipe = this.recipeOf(target);
    const before = await judge(this.survey, target, recipe.options);
    if (target.project?.diagnostics.length) return this.finish({ ...before, outcome: 'failed', diagnostics: [] });
    if (!force && before.state === 'blocked' && rivalOf(this.survey, target))
      return block(before.reason, 'Rename one of the sources.');
    if (!this.writes || (before.state === 'fresh' && !this.isReimport(target))) {
      this.follow(target, usableRecord(target));
      const outcome: Outcome = before.state === 'fresh' ? 'unchanged' : 'outdated';
      const { check, strict } = this.request;
      const diagnostics = outcome === 'unchanged' && (check || strict) ? recordedWarnings(target) : [];
      // Extending a spread copy is slow in V8, and this is the path of every asset in a check.
      return this.finish(Object.assign(before, { outcome, diagnostics }));
    }
    if (this.request.isUnattended && isInTheWay(before))
      return this.finish({ ...before, outcome: 'refused', diagnostics: [] });
    const weight = (statIfAllowed(source)?.size ?? 0) + JOB_OVERHEAD;
    return { target, before, weight, job: { ...recipe, source, outputStem, output, mirror, force } };
  }

  private async lanesFor(pending: Pending[], weight: number): Promise<((job: CookJob) => Promise<JobResult>)[]> {
    const { mayBlock, importerModules, confinedTo, workers } = this.request;
    const isSmall = pending.length === 1 || (workers === undefined && weight < WORTH_A_THREAD);
    if (mayBlock && isSmall && !importerModules?.length) return [(job) => cookOne(this.survey, job)];
    const { Pool } = await import('./pool');
    // The bundles lie side by side in dist.
    const script = join(__dirname, 'cook-worker.js');
    this.pool ??= new Pool(script, workers ?? availableParallelism(), { importerModules, confinedTo });
    return this.pool.lanes(this.task.signal).slice(0, isSmall ? 1 : undefined);
  }

  /** The largest first, so that no core is left with a long job at the end. */
  private async cookAll(pending: Pending[]): Promise<void> {
    if (pending.length === 0) return;
    const total = pending.reduce((sum, { weight }) => sum + weight, 0);
    const queue = pending.toSorted((a, b) => a.weight - b.weight);
    let [doneWeight, doneCount] = [0, 0];
    const drain = async (cook: (job: CookJob) => Promise<JobResult>): Promise<void> => {
      for (let next = queue.pop(); next; next = queue.pop()) {
        const fraction = CHECK_SHARE + (doneWeight / total) * (1 - CHECK_SHARE);
        const message = `${nameOf(next.job.source)} (${++doneCount} of ${pending.length})`;
        if (next.weight > WORTH_A_THREAD || doneCount === 1) this.task.report({ fraction, message });
        await this.pace(fraction, message);
        this.settle(next, await cook(next.job));
        doneWeight += next.weight;
      }
    };
    await Promise.all((await this.lanesFor(pending, total)).map(drain));
  }

  private settle({ target, before }: Pending, { outcome, output, record, diagnostics }: JobResult): void {
    if (output === undefined) return this.finish({ ...before, outcome, diagnostics });
    if (outcome === 'refused') {
      // Unless it was in the way from the start, it came during the import or has an extension that only that revealed.
      const state = isInTheWay(before)
        ? before
        : ({ ...before, state: 'foreign', reason: `${nameOf(output)} is in the way` } as const);
      return this.finish({ ...state, output, outcome, diagnostics });
    }
    for (const path of [output, output + META_EXTENSION])
      for (const leftover of this.survey.folders.leftoversOf(path)) void disk.remove(leftover);
    this.follow(target, record);
    const after = stateFrom(['fresh', before.reason], { ...target, output }, record);
    const unapplied =
      record &&
      this.isReimport(target) &&
      optionChanges(record.options, recipeOf(this.survey, target, record.flags).options);
    if (!unapplied) return this.finish({ ...after, outcome, diagnostics });
    const message = `It keeps its recorded options, although ${unapplied}. Cook its source to apply that.`;
    this.finish({
      ...after,
      state: 'stale',
      reason: unapplied,
      outcome,
      diagnostics: [...diagnostics, { severity: 'warning', message }],
    });
  }

  private follow({ source: user, outputStem, mirror }: Selected, record: CookRecord | undefined): void {
    const { survey } = this;
    const locate = (route: string): string => follow(folderOf(outputStem), route);
    this.folders.add(folderOf(outputStem));
    for (const path of record?.dependencies?.map((dependency) => locate(dependency.path)) ?? []) {
      if (!survey.reach.allows(user, path)) continue;
      this.folders.add(folderOf(path));
      survey.roles.addLibrary(path);
    }
    for (const source of record?.uses?.map((use) => locate(use.source)) ?? []) {
      if (!survey.reach.allows(user, source) || !survey.folders.hasFile(source)) continue;
      if (cookedPathOf(survey, source, { source: user, mirror }) === undefined) continue;
      this.folders.add(folderOf(source));
      this.followers.push({ ...targetOfSource(survey, source, mirror), named: 'user' });
    }
  }

  private finish(result: CookResult): undefined {
    this.results.push(result);
  }
}

/** Throws when cancelled. A fault in a file is in the report, and stops no other file. */
export async function runCook(request: CookRequest, task: Task): Promise<CookReport> {
  const { paths, out, mode } = request;
  const survey = new Survey(request);
  const { targets, elsewhere, orphans, diagnostics, ignoredCount, folders } = await select(
    survey,
    paths,
    out,
    paceOf(task),
  );
  const found = mode === 'cook' ? targets : [...targets, ...elsewhere];
  const run = new Run(survey, request, task);
  await run.bringUpToDate(
    mode === 'refresh' ? found.filter((target) => target.project ?? usableRecord(target)) : found,
  );
  const listed = (typeof request.force === 'object' ? [] : orphans).map((orphan): CookResult => ({
    ...judgeStray(orphan),
    outcome: 'listed',
    diagnostics: [],
  }));
  if (request.check && run.results.length + diagnostics.length === 0) diagnostics.push(nothingToCheck(ignoredCount));
  const results = [...run.results, ...listed]
    .map((result) => gated(result, request))
    .sort((a, b) => (pathOf(a) < pathOf(b) ? -1 : 1));
  return { results, diagnostics, ignoredCount, folders: [...new Set([...folders, ...run.folders])] };
}
