import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 20;

export interface Progress {
  /** From 0 to 1. */
  fraction: number;
  message?: string;
}

/** Work that can be cancelled and that tells its caller how it is going. */
export interface Task<Update = Progress> {
  readonly signal: AbortSignal;
  report(update: Update): void;
}

export const UNWATCHED_TASK: Task<unknown> = { signal: new AbortController().signal, report() {} };

/** Call every few milliseconds of long work: it lets other jobs and a cancellation in, and throws once cancelled. */
export async function checkpoint(task: Task, fraction: number, message?: string): Promise<void> {
  task.report({ fraction, message });
  await setImmediate();
  task.signal.throwIfAborted();
}

/** A `checkpoint` that is cheap enough to call for each of thousands of files. */
export type Pace = (fraction: number, message?: string) => Promise<void> | undefined;

export function paceOf(task: Task, sliceMs = SLICE_MS): Pace {
  let resumedAt = performance.now();
  return (fraction, message) => {
    if (performance.now() - resumedAt < sliceMs) return undefined;
    return checkpoint(task, fraction, message).then(() => {
      resumedAt = performance.now();
    });
  };
}
