// PLACEHOLDER
import type { Services } from '../services';

export function registerMapMaking(_services: Services): void {}
