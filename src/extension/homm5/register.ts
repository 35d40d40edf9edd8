// PLACEHOLDER
import type { Services } from '../services';

export function registerHomm5(_services: Services): void {}
