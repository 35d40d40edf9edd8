import { statOnDisk } from '../../io/disk';
import { enclosingArchiveNames } from './archiveNames';

/** The file on disk that `path` leads into as an archive, if it does. */
export function enclosingArchiveOnDisk(path: string): string | undefined {
  return enclosingArchiveNames(path).find((name) => statOnDisk(name)?.type === 'file');
}
