// PLACEHOLDER
import type { Method } from '../rpc/peer';

/** Answered on the worker. */
export interface ModelJobs {
  example: Method<void, number>;
}
