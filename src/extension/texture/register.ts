// PLACEHOLDER
import type { Services } from '../services';

export function registerTextureTools(_services: Services): void {}
