import ignore, { type Ignore } from 'ignore';
import { readOnDisk, statOnDisk } from '../io/disk';
import { childOf, routeTo, upwardsFrom } from '../io/paths';
import { decodeText } from '../io/text';
import type { Folders } from './folders';

interface Layer {
  folder: string;
  patterns: Ignore;
}

function ignores({ folder, patterns }: Layer, path: string, isFolder: boolean): boolean | undefined {
  const { ignored, unignored } = patterns.test(routeTo(folder, path) + (isFolder ? '/' : ''));
  return ignored || (unignored ? false : undefined);
}

function layerFrom(folder: string, file: string): Layer[] {
  try {
    if (statOnDisk(file)?.type !== 'file') return [];
    // As git sets core.ignoreCase.
    const patterns = ignore({ ignoreCase: process.platform !== 'linux', allowRelativePaths: true });
    return [{ folder, patterns: patterns.add(decodeText(readOnDisk(file))) }];
  } catch {
    return []; // Git, too, carries on without a file that it may not read.
  }
}

/** The ignore files that apply in one folder, nearest first. */
export class GitIgnore {
  private constructor(
    private readonly folders: Folders,
    private readonly layers: readonly Layer[],
  ) {}

  /** With the files of the folders above, up to the repository's root. */
  static at(folders: Folders, folder: string): GitIgnore {
    return [...upwardsFrom(folder)].reduceRight((outer, inner) => outer.within(inner), new GitIgnore(folders, []));
  }

  ignores(path: string, isFolder: boolean): boolean {
    for (const layer of this.layers) {
      const verdict = ignores(layer, path, isFolder);
      if (verdict !== undefined) return verdict;
    }
    return false;
  }

  /** A folder that is entered all the same, having been named or included again, sheds the files that ignore it. */
  within(folder: string): GitIgnore {
    const entries = this.folders.entries(folder);
    const outer = entries.has('.git')
      ? layerFrom(folder, childOf(folder, '.git/info/exclude'))
      : this.layers.filter((layer) => !ignores(layer, folder, true));
    const ownFile = entries.get('.gitignore');
    // Git follows no link here either.
    const own = ownFile && !ownFile.isLink ? layerFrom(folder, childOf(folder, '.gitignore')) : [];
    return new GitIgnore(this.folders, [...own, ...outer]);
  }
}
