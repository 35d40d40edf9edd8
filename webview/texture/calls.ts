import type { TextureHostCalls, TextureJobs } from '../../src/viewers/texture/messages';
import { viewerCaller } from '../shell/host';

export const call = viewerCaller<TextureJobs & TextureHostCalls>();
