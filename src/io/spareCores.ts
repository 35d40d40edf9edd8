// How many further threads the work on this one may start. None, unless the program that owns the thread says so.
import { availableParallelism } from 'node:os';

let spare = 0;

export function spareCores(): number {
  return spare;
}

/** `cores` include this thread's own. */
export function useCores(cores = availableParallelism()): void {
  spare = cores - 1;
}
