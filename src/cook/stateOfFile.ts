// The cook state of single files, for hovers, badges and viewers.
import { setTimeout as sleep } from 'node:timers/promises';
import { judge, judgeLoneOutput, obstacleOf, stateFrom } from './staleness';
import type { CookState } from './status';
import { Snapshot, type SnapshotSettings } from './snapshot';
import { isTarget, recipeOf, targetOfFile } from './target';

/** How long a hover may wait for a hash. The hashing goes on, and its result is remembered. */
export const PATIENCE_MS = 150;

/** An option that came from the command line still counts, so that such an output is not stale in the editor. */
export async function stateIn(snapshot: Snapshot, path: string, patienceMs?: number): Promise<CookState | undefined> {
  const found = snapshot.folders.hasFile(path) ? targetOfFile(snapshot, path) : undefined;
  if (!found || !isTarget(found)) return found && judgeLoneOutput(found);
  const { meta } = found;
  const judged = judge(
    snapshot,
    found,
    meta ? recipeOf(snapshot, found, meta.flags).options : {},
    obstacleOf(snapshot, found),
  );
  if (patienceMs === undefined) return judged;
  const waiting = stateFrom(['checking', 'a large file is being compared with its .meta'], found, meta);
  return Promise.race([judged, sleep(patienceMs, waiting, { ref: false })]);
}

/**
 * For a source, an output or a `.meta` on disk. Undefined when cooking does not apply. It answers at once however
 * large the files are: with the state `checking`, and every other field, while one is first being hashed.
 */
export function cookStateOf(path: string, { confinedTo }: SnapshotSettings = {}): Promise<CookState | undefined> {
  return stateIn(new Snapshot({ confinedTo, trustsVersions: true }), path, PATIENCE_MS);
}
