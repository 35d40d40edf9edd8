import type { ArchiveHostCalls, ArchiveJobs } from '../../src/protocol/archive';
import { viewerCaller } from '../shell/host';

export const call = viewerCaller<ArchiveJobs & ArchiveHostCalls>();
