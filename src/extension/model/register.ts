// PLACEHOLDER
import type { Services } from '../services';

export function registerModelTools(_services: Services): void {}
