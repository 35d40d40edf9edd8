import type { HexEvents, HexHostCalls, HexJobs } from '../../src/viewers/inspect/messages';
import { viewerCaller, viewerEventHook } from '../shell/host';

export const call = viewerCaller<HexJobs & HexHostCalls>();
export const useHexEvent = viewerEventHook<HexEvents>();
