// PLACEHOLDER
import type { Method } from '../rpc/peer';

/** Answered on the worker. */
export interface HexJobs {
  example: Method<void, number>;
}
