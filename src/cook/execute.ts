// Carries out a plan, on as many threads as it is worth.
import { availableParallelism } from 'node:os';
import { join } from 'pathe';
import { toDiagnostic } from '../asset/diagnostics';
import { disk } from '../io/disk';
import { nameOf } from '../io/paths';
import { dispatchTo, type Method } from '../io/rpc/peer';
import type { WorkerHandle } from '../io/rpc/threads';
import { paceOf, type Task } from '../io/task';
import { cookOne, type JobResult } from './cookOne';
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

export interface Execution {
  /** For a watcher: an edited or foreign output is left alone without cooking to see whether it is right. */
  isUnattended?: boolean;
  /** The most threads to use. Default: one for each core. */
  workers?: number;
  /** The caller has nothing else to do, so a small run may cook on its thread and save the start of another. */
  mayBlock?: boolean;
}

export interface CookWorkerCalls {
  cook: Method<{ job: CookJob; settings: SnapshotSettings }, JobResult>;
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
  const after = { ...stateFrom(['fresh', before.reason], { ...target, output }, meta), outcome, diagnostics };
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
  const budget = new MemoryBudget();
  const threads: WorkerHandle<CookWorkerCalls>[] = [];

  /** A thread has one job at a time, so its death fails only that. */
  const cookOnThread = async (lane: number, job: CookJob): Promise<JobResult> => {
    const { WorkerHandle } = await import('../io/rpc/threads');
    task.signal.throwIfAborted();
    // The bundles lie side by side in dist.
    threads[lane] ??= new WorkerHandle(join(__dirname, 'cook-worker.js'), dispatchTo({}));
    try {
      return await threads[lane].call('cook', { job, settings }, { signal: task.signal });
    } catch (error) {
      task.signal.throwIfAborted();
      return { outcome: 'failed', diagnostics: [toDiagnostic(error)] };
    }
  };

  /** The largest first, so that no core is left with a long job at the end. */
  const cookAll = async (steps: Step[]): Promise<void> => {
    const queue = steps
      .map((step) => ({ step, weight: (statIfAllowed(step.job.source)?.size ?? 0) + JOB_OVERHEAD }))
      .sort((a, b) => a.weight - b.weight);
    const total = queue.reduce((sum, { weight }) => sum + weight, 0);
    const isSmall = steps.length === 1 || (workers === undefined && total < WORTH_A_THREAD);
    const laneCount = isSmall ? 1 : (workers ?? availableParallelism());
    const mayCookHere = mayBlock && !settings.importerModules?.length;

    const cook = async (lane: number, { job, before }: Step): Promise<JobResult> => {
      // An import writes its files itself, so it cannot be run to see whether they would be the same.
      if (isInTheWay(before) && (isUnattended || (job.importId !== undefined && !job.force)))
        return { outcome: 'refused', diagnostics: [] };
      if (laneCount === 1) return mayCookHere ? cookOne(snapshot, job) : cookOnThread(lane, job);
      const bytes = await decodedBytesOf(job);
      return budget.spend(bytes, async () => {
        const result = await cookOnThread(lane, job);
        // Nothing but its end makes an idle thread give its memory back.
        if (bytes > LARGE_JOB_BYTES) await threads[lane].stop();
        return result;
      });
    };

    let [doneWeight, doneCount] = [0, 0];
    const drain = async (_: unknown, lane: number): Promise<void> => {
      for (let next = queue.pop(); next; next = queue.pop()) {
        const { step, weight } = next;
        const fraction = PLAN_SHARE + (doneWeight / total) * (1 - PLAN_SHARE);
        const message = `${nameOf(inputOf(step.job))} (${++doneCount} of ${steps.length})`;
        if (weight > WORTH_A_THREAD || doneCount === 1) task.report({ fraction, message });
        await pace(fraction, message);
        const result = await cook(lane, step);
        plan.results.push({ ...(await settle(plan, step, result)), causes: result.causes });
        doneWeight += weight;
      }
    };
    await Promise.all(Array.from({ length: laneCount }, drain));
  };

  try {
    while (plan.steps.length > 0) {
      await cookAll(plan.steps.splice(0));
      await plan.decide(pace);
    }
  } finally {
    await Promise.all(threads.map((thread) => thread.stop()));
  }
  return plan.report();
}
