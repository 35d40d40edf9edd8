import type { ModelJobs } from '../../src/viewers/model/messages';
import { viewerCaller } from '../shell/host';

export const call = viewerCaller<ModelJobs>();
