import type { HexHostCalls, HexJobs } from '../../src/viewers/inspect/messages';
import { viewerCaller } from '../shell/host';

export const call = viewerCaller<HexJobs & HexHostCalls>();
