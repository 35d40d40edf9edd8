// PLACEHOLDER
import type { Method } from '../rpc/peer';

/** Answered on the worker. */
export interface ArchiveJobs {
  example: Method<void, number>;
}
