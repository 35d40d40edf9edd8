// PLACEHOLDER
import type { Method } from '../rpc/peer';

/** Answered on the worker. */
export interface TerrainJobs {
  example: Method<void, number>;
}
