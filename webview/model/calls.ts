import type { ModelJobs } from '../../src/protocol/model';
import { viewerCaller } from '../shell/host';

export const call = viewerCaller<ModelJobs>();
