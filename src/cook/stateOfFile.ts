// The cook state of single files, for hovers, badges and viewers.
import { setTimeout as sleep } from 'node:timers/promises';
import { childOf } from '../io/paths';
import type { EncodeSettings } from '../texture/settings';
import { Folders } from './folders';
import { findCubeFaces } from './importers/cubeFaces';
import { encodeSettingsOf } from './importers/texture';
import { META_EXTENSION, readMeta, shareOf } from './meta';
import { layerOptions } from './options';
import { isLeftAsItIs } from './places';
import { judge, judgeLoneOutput, obstacleOf, stateFrom } from './staleness';
import { type CookState, inputOf } from './status';
import { Snapshot, type SnapshotSettings } from './snapshot';
import { asLastCooked, isTarget, recipeOf, targetOfFile } from './target';

/** How long a hover may wait for a hash. The hashing goes on, and its result is remembered. */
export const PATIENCE_MS = 150;

/** An option that came from the command line still counts, so that such an output is not stale in the editor. */
export async function stateIn(snapshot: Snapshot, path: string, patienceMs?: number): Promise<CookState | undefined> {
  const named = snapshot.folders.hasFile(path) ? targetOfFile(snapshot, snapshot.folders.spelt(path)) : undefined;
  if (!named || !isTarget(named)) return named && judgeLoneOutput(named);
  const found = asLastCooked(snapshot, named);
  if (found.project?.excludes(found.source)) return stateFrom(['excluded', ''], found, found.meta);
  if (isLeftAsItIs(snapshot, found, found.placement) && found.source === path) return undefined;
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
export function cookStateOf(path: string, settings: SnapshotSettings = {}): Promise<CookState | undefined> {
  return stateIn(new Snapshot({ ...settings, namedPaths: [path], trustsVersions: true }), path, PATIENCE_MS);
}

/** What a texture was cooked from and how, so that a viewer can make the mips that the encoder saw. */
export function cookedInputsOf({
  source,
  part,
  output,
}: CookState): { sources: string[]; settings: EncodeSettings } | undefined {
  if (source === undefined || output === undefined) return undefined;
  const { meta } = readMeta(output + META_EXTENSION, [shareOf(source) ?? '']);
  // Before 1.1, a .meta had no role but its options always gave one.
  const options = layerOptions(meta?.options);
  const role = meta?.role ?? { name: options.role === 'auto' ? 'color' : options.role, reason: '' };
  const folders = new Folders();
  const faces = options.cube && findCubeFaces(source, (folder, name) => folders.listedPath(childOf(folder, name)));
  const sources = faces ? faces.flatMap(({ file }) => file ?? []) : [inputOf({ source, part })];
  return { sources, settings: encodeSettingsOf(options, role) };
}
