import type { TextureHostCalls, TextureJobs } from '../../src/protocol/texture';
import { viewerCaller } from '../shell/host';

export const call = viewerCaller<TextureJobs & TextureHostCalls>();
