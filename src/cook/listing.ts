// The rows of the Assets view.
import { formatCount } from '../asset/description';
import type { Task } from '../io/task';
import { plan } from './plan';
import { type CookState, type Failures, pathOf, type State, STATE_LABELS, withFailure } from './status';
import type { SnapshotSettings } from './snapshot';

const URGENCY: State[] = ['failed', 'blocked', 'edited', 'foreign', 'stale', 'orphan', 'uncooked', 'fresh'];

const urgencyOf = ({ state }: CookState): number => URGENCY.indexOf(state);

/** These come first in every order. */
const hasFailed = ({ state }: CookState): boolean => state === 'failed' || state === 'blocked';

/** Ties keep the order of the paths. */
const ORDERS = {
  psnr: (a, b) => (a.psnr ?? Number.MAX_VALUE) - (b.psnr ?? Number.MAX_VALUE) || urgencyOf(a) - urgencyOf(b),
  state: (a, b) => urgencyOf(a) - urgencyOf(b),
  size: (a, b) => (b.outputBytes ?? -1) - (a.outputBytes ?? -1),
  path: (a, b) => pathOf(a).localeCompare(pathOf(b)),
} satisfies Record<string, (a: CookState, b: CookState) => number>;

export type AssetOrder = keyof typeof ORDERS;

export interface ListingRequest extends SnapshotSettings {
  paths: string[];
  order: AssetOrder;
  limit: number;
  failures?: Failures;
}

export interface Listing {
  /** The first `limit` of them. */
  assets: CookState[];
  total: number;
  /** "2 stale · 40 up to date". */
  tally: string;
}

export async function listAssets(
  { order, limit, failures = {}, ...settings }: ListingRequest,
  task: Task,
): Promise<Listing> {
  const report = (await plan({ ...settings, keeps: 'flags', trustsVersions: true }, task)).report();
  const results = report.results.map((result) => withFailure(result, failures));
  const tally = URGENCY.map((state) => ({ state, count: results.filter((result) => result.state === state).length }))
    .filter(({ count }) => count > 0)
    .map(({ state, count }) => `${formatCount(count)} ${STATE_LABELS[state].toLowerCase()}`);
  return {
    assets: results.sort((a, b) => +hasFailed(b) - +hasFailed(a) || ORDERS[order](a, b)).slice(0, limit),
    total: results.length,
    tally: tally.join(' · '),
  };
}
