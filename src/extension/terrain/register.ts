// PLACEHOLDER
import type { Services } from '../services';

export function registerTerrainTools(_services: Services): void {}
