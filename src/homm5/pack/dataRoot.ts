import { basename, dirname, join } from 'pathe';
import type { FileSystem } from '../../io/fileSystem';
import { subfolders } from '../resolver/dataRoots';
import { hasPlanes } from './mapMembers';
import { modeOfFolder } from './modes';

export interface DataRoot {
  path: string;
  /** Its folders beside `Maps`, which may hold what the map needs. */
  otherFolders: string[];
}

/** The root that a folder lies in as `Maps/<mode>/<name>`, as it does when its archive was extracted. */
export async function dataRootOf(mapFolder: string, { files }: { files: FileSystem }): Promise<DataRoot | undefined> {
  const maps = dirname(dirname(mapFolder));
  if (modeOfFolder(mapFolder) === undefined || !/^maps$/i.test(basename(maps))) return undefined;
  const root: DataRoot = { path: dirname(maps), otherFolders: [] };
  for (const name of (await subfolders(files, root.path)).sort()) {
    const entries = await files.list(join(root.path, name));
    if (!/^(\.|maps$)/i.test(name) && !hasPlanes(entries)) root.otherFolders.push(name);
  }
  return root;
}
