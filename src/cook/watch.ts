import { type FSWatcher, watch } from 'chokidar';
import { ChangeQueue } from './changeQueue';

/**
 * Calls `cook` after each change in the folders that it last gave. It resolves once it is watching, and goes on until
 * the process ends.
 */
export async function watchFolders(
  first: string[],
  cook: () => Promise<string[]>,
  onError: (error: unknown) => void,
): Promise<void> {
  let watcher: FSWatcher | undefined;
  let watched: string | undefined;

  const follow = async (folders: string[]): Promise<void> => {
    const key = folders.toSorted().join('\0');
    if (key === watched) return;
    watched = key;
    // Chokidar shares its handles between watchers, so the old one goes first. The pass below covers the gap.
    await watcher?.close();
    watcher = watch(folders, { depth: 0, ignoreInitial: true, ignored: /\.tmp$/ })
      .on('all', (event) => {
        // A folder that was replaced has its old name, but is no longer watched.
        if (event === 'addDir' || event === 'unlinkDir') watched = undefined;
        changes.add();
      })
      .on('error', onError);
    await new Promise<void>((resolve) => watcher?.once('ready', resolve));
    changes.add();
  };

  const changes = new ChangeQueue(async () => follow(await cook()), onError);
  await follow(first);
}
