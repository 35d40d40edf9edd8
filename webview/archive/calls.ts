import type { ArchiveHostCalls, ArchiveJobs } from '../../src/viewers/archive/messages';
import { viewerCaller } from '../shell/host';

export const call = viewerCaller<ArchiveJobs & ArchiveHostCalls>();
