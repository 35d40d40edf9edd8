// PLACEHOLDER
import type { Services } from '../services';

/** The part of the extension's API that cooking gives. */
export type CookingApi = object;

export function registerCooking(_services: Services): CookingApi {
  return {};
}
