// Carries out a plan, on as many threads as it is worth.
import { availableParallelism } from 'node:os';
import { toDiagnostic } from '../asset/diagnostics';
import { disk } from '../io/disk';
import { memoised } from '../io/memoised';
import { nameOf } from '../io/paths';
import type { Method } from '../io/rpc/peer';
import type { WorkerHandle } from '../io/rpc/threads';
import { useCores } from '../io/spareCores';
import { paceOf, type Task } from '../io/task';
import { cookEach, type JobResult } from './cookOne';
import { statIfAllowed } from './folders';
import type { CookJob } from './importJob';
import { decodedBytesOf, LARGE_JOB_BYTES, MemoryBudget } from './memory';
import { META_EXTENSION } from './meta';
import { type Plan, PLAN_SHARE, type Step } from './plan';
import type { CookReport, CookResult } from './request';
import type { SnapshotSettings } from './snapshot';
import { optionChanges, stateFrom } from './staleness';
import { type CookState, inputOf } from './status';
import { recipeOf } from './target';

/** What a job costs besides its bytes, in bytes. */
const JOB_OVERHEAD = 20_000;
/** Less work than this is done sooner than a thread starts. */
const WORTH_A_THREAD = 2_000_000;

/** Small jobs go to a thread together, up to this weight, since waking it costs more than one of them. */
const BATCH_WEIGHT = 500_000;

interface Execution {
  /** For a watcher: an edited or foreign output is left alone without cooking to see whether it is right. */
  isUnattended?: boolean;
  /** The most threads to use. Default: one for each core. */
  workers?: number;
  /** The caller has nothing else to do, so a small run may cook on its thread and save the start of another. */
  mayBlock?: boolean;
}

export interface CookWorkerCalls {
  cook: Method<{ jobs: CookJob[]; settings: SnapshotSettings; cores: number }, JobResult[]>;
}

const isInTheWay = ({ state }: CookState): boolean => state === 'edited' || state === 'foreign';

async function settle(plan: Plan, { target, before }: Step, result: JobResult): Promise<CookResult> {
  const { outcome, output, meta, diagnostics } = result;
  if (output === undefined || !meta) return { ...before, outcome, diagnostics };
  if (outcome === 'refused') {
    // Unless it was in the way from the start, it came during the import or has an extension that only that revealed.
    const state = isInTheWay(before) ? {} : ({ state: 'foreign', reason: `${nameOf(output)} is in the way` } as const);
    return { ...before, ...state, output, outcome, diagnostics };
  }
  for (const path of [output, output + META_EXTENSION])
    for (const leftover of plan.snapshot.folders.leftoversOf(path)) await disk.remove(leftover);
  plan.follow(target, meta);
  const { source, part } = target;
  const after = Object.assign(stateFrom(['fresh', before.reason], { source, part, output }, meta), {
    outcome,
    diagnostics,
  });
  const reason =
    target.keeps === 'options' && optionChanges(meta.options, recipeOf(plan.snapshot, target, meta.flags).options);
  if (!reason) return after;
  const message = `It keeps its recorded options, although ${reason}. Cook its source to apply that.`;
  return { ...after, state: 'stale', reason, diagnostics: [...diagnostics, { severity: 'warning', message }] };
}

/** Throws when cancelled, which also ends an import that is under way. */
export async function execute(
  plan: Plan,
  { isUnattended, workers, mayBlock }: Execution,
  task: Task,
): Promise<CookReport> {
  const { snapshot } = plan;
  const settings = { ...snapshot.settings, trustsVersions: false };
  const pace = paceOf(task);
  const sizeOf = memoised((source) => statIfAllowed(source)?.size ?? 0);
  const budget = new MemoryBudget();
  const threads: WorkerHandle<CookWorkerCalls>[] = [];
  const allCores = workers ?? availableParallelism();
  /** Of each lane. A job spreads over those that have no job of their own. */
  let cores = allCores;

  /** Its death fails only these jobs. */
  const cookOnThread = async (lane: number, jobs: CookJob[]): Promise<JobResult[]> => {
    const { newCookThread } = await import('./thread');
    task.signal.throwIfAborted();
    threads[lane] ??= newCookThread();
    try {
      return await threads[lane].call('cook', { jobs, settings, cores }, { signal: task.signal });
    } catch (error) {
      task.signal.throwIfAborted();
      return jobs.map(() => ({ outcome: 'failed', diagnostics: [toDiagnostic(error)] }));
    }
  };

  const cookWithinBudget = async (lane: number, jobs: CookJob[]): Promise<JobResult[]> => {
    const bytes = Math.max(...(await Promise.all(jobs.map((job) => decodedBytesOf(job, sizeOf(job.source))))));
    return budget.spend(bytes, async () => {
      const results = await cookOnThread(lane, jobs);
      // Nothing but its end makes an idle thread give its memory back.
      if (bytes > LARGE_JOB_BYTES) await threads[lane].stop();
      return results;
    });
  };

  // An import writes its files itself, so it cannot be run to see whether they would be the same.
  const isLeftAlone = ({ before, job }: Step): boolean =>
    isInTheWay(before) && (!!isUnattended || (job.importId !== undefined && !job.force));

  /** The largest first, so that no core is left with a long job at the end. */
  const cookAll = async (steps: Step[]): Promise<void> => {
    const queue = steps
      .map((step) => ({ step, weight: sizeOf(step.job.source) + JOB_OVERHEAD }))
      .sort((a, b) => a.weight - b.weight);
    const total = queue.reduce((sum, { weight }) => sum + weight, 0);
    const isSmall = steps.length === 1 || (workers === undefined && total < WORTH_A_THREAD);
    const laneCount = isSmall ? 1 : Math.min(allCores, steps.length);
    cores = Math.floor(allCores / laneCount);
    // Another program's importer may crash or never end.
    const isOurs = !settings.importerModules?.length;
    const cookHere = (_: number, jobs: CookJob[]): Promise<JobResult[]> => {
      useCores(cores);
      return cookEach(snapshot, jobs);
    };
    const cook = laneCount > 1 ? cookWithinBudget : mayBlock && isOurs ? cookHere : cookOnThread;

    let doneWeight = 0;
    const drain = async (_: unknown, lane: number): Promise<void> => {
      while (queue.length > 0) {
        const { step, weight } = queue[queue.length - 1];
        const message = `${nameOf(inputOf(step.job))} (${steps.length - queue.length + 1} of ${steps.length})`;
        const isFirst = queue.length === steps.length;
        const count = isOurs ? Math.min(BATCH_WEIGHT / weight, queue.length / (4 * laneCount)) : 1;
        const batch = queue.splice(-Math.max(1, Math.floor(count)));
        const fraction = PLAN_SHARE + (doneWeight / total) * (1 - PLAN_SHARE);
        if (weight > WORTH_A_THREAD || isFirst) task.report({ fraction, message });
        await pace(fraction, message);
        const results = await cook(
          lane,
          batch.map((next) => next.step.job),
        );
        for (const [index, next] of batch.entries()) {
          const result = await settle(plan, next.step, results[index]);
          plan.results.push(Object.assign(result, { causes: results[index].causes }));
          doneWeight += next.weight;
        }
      }
    };
    await Promise.all(Array.from({ length: laneCount }, drain));
  };

  try {
    while (plan.steps.length > 0) {
      const steps = plan.steps.splice(0);
      for (const { before } of steps.filter(isLeftAlone))
        plan.results.push({ ...before, outcome: 'refused', diagnostics: [] });
      await cookAll(steps.filter((step) => !isLeftAlone(step)));
      await plan.decide(pace);
    }
  } finally {
    await Promise.all(threads.map((thread) => thread.stop()));
  }
  return plan.report();
}
