import { type FSWatcher, watch } from 'chokidar';
import { normalize } from 'pathe';
import { UNWATCHED_TASK } from '../io/task';
import { ChangeQueue } from './changeQueue';
import { forgetDigests } from './digests';
import type { CookReport, CookRequest } from './request';
import { runCook } from './run';

interface WatchListener {
  onReport(report: CookReport): Promise<void>;
  onError(error: unknown): void;
}

/**
 * Cooks again after each change in the folders that the last report names. It resolves once it is watching, and goes
 * on until the process ends.
 */
export async function watchCook(request: CookRequest, first: CookReport, listener: WatchListener): Promise<void> {
  let watcher: FSWatcher | undefined;
  let watched: string | undefined;

  const follow = async (folders: string[]): Promise<void> => {
    const key = folders.toSorted().join('\0');
    if (key === watched) return;
    watched = key;
    // Chokidar shares its handles between watchers, so the old one goes first. The pass below covers the gap.
    await watcher?.close();
    watcher = watch(folders, { depth: 0, ignoreInitial: true, ignored: /\.tmp$/ })
      .on('all', (event, path) => {
        // A folder that was replaced has its old name, but is no longer watched.
        if (event === 'addDir' || event === 'unlinkDir') watched = undefined;
        changes.add([normalize(path)]);
      })
      .on('error', listener.onError);
    await new Promise<void>((resolve) => watcher?.once('ready', resolve));
    changes.add();
  };

  const changes = new ChangeQueue(async (paths) => {
    forgetDigests(paths);
    const report = await runCook({ ...request, isUnattended: true, trustsTimeStamps: true }, UNWATCHED_TASK);
    await listener.onReport(report);
    await follow(report.folders);
  }, listener.onError);

  await follow(first.folders);
}
