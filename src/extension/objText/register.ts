// PLACEHOLDER
import type { Services } from '../services';

export function registerObjText(_services: Services): void {}
