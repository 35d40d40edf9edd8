import { toDiagnostic } from '../asset/diagnostics';
import { dispatchTo, type Method } from '../io/rpc/peer';
import { WorkerHandle } from '../io/rpc/threads';
import type { JobResult } from './cookOne';
import type { CookJob } from './importJob';
import type { SurveySettings } from './survey';

export interface CookWorkerCalls {
  cook: Method<{ job: CookJob; settings: SurveySettings }, JobResult>;
}

/** Cooking threads, each started at its first job. A thread has one job at a time, so its death fails only that. */
export class Pool {
  private readonly workers: WorkerHandle<CookWorkerCalls>[];

  constructor(
    scriptPath: string,
    size: number,
    private readonly settings: SurveySettings,
  ) {
    this.workers = Array.from({ length: size }, () => new WorkerHandle(scriptPath, dispatchTo({})));
  }

  /** One function for each thread. It throws only when cancelled. */
  lanes(signal: AbortSignal): ((job: CookJob) => Promise<JobResult>)[] {
    return this.workers.map((worker) => async (job) => {
      try {
        return await worker.call('cook', { job, settings: this.settings }, { signal });
      } catch (error) {
        signal.throwIfAborted();
        return { outcome: 'failed', diagnostics: [toDiagnostic(error)] };
      }
    });
  }

  /** Also in the middle of an import, which has no other way to be cancelled. */
  async stop(): Promise<void> {
    await Promise.all(this.workers.map((worker) => worker.stop()));
  }
}
