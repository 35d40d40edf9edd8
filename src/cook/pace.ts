import { checkpoint, type Task } from '../io/task';

const PAUSE_INTERVAL_MS = 20;

/** A `checkpoint` that is cheap enough to call for each of thousands of files. */
export type Pace = (fraction: number, message: string) => Promise<void> | undefined;

export function paceOf(task: Task): Pace {
  let pausedAt = performance.now();
  return (fraction, message) => {
    if (performance.now() - pausedAt < PAUSE_INTERVAL_MS) return undefined;
    pausedAt = performance.now();
    return checkpoint(task, fraction, message);
  };
}
