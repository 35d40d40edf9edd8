// PLACEHOLDER
import type { Method } from '../rpc/peer';

/** Answered on the worker. */
export interface TextureJobs {
  example: Method<void, number>;
}
