// PLACEHOLDER
import type { Services } from '../services';

export function registerInspector(_services: Services): void {}
