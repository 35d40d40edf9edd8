import { basename, dirname, join } from 'pathe';
import { hasPlanesOnDisk } from '../terrain/planeFolder';
import { listOnDisk } from '../../io/disk';
import { modeOfFolder } from '../planes/names';

export interface DataRoot {
  path: string;
  /** Its folders beside `Maps`, which may hold what the map needs. */
  otherFolders: string[];
}

/** The root that a folder lies in as `Maps/<mode>/<name>`, as it does when its archive was extracted. */
export function dataRootOf(mapFolder: string): DataRoot | undefined {
  const maps = dirname(dirname(mapFolder));
  if (modeOfFolder(mapFolder) === undefined || !/^maps$/i.test(basename(maps))) return undefined;
  const path = dirname(maps);
  const folders = listOnDisk(path).filter(
    ({ type, name }) => type === 'directory' && !/^(\.|maps$)/i.test(name) && !hasPlanesOnDisk(join(path, name)),
  );
  return { path, otherFolders: folders.map(({ name }) => name).sort() };
}
