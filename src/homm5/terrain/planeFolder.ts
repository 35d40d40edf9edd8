// The files of a folder of exported terrain planes, which cooking and packing leave out.
import { join } from 'pathe';
import { statOnDisk } from '../../io/disk';

/** Describes the folder. */
export const MANIFEST_NAME = 'terrain.json';

/** The copy of the terrain that every reimport starts from. */
export const ORIGINAL_NAME = 'original.bin';

/** One hash a line: the terrains that reimports from this folder wrote, which a later one may replace. */
export const WRITTEN_NAME = 'reimported.sha256';

/** Other programs have files named terrain.json too. */
export function isPlaneFolder(holds: (name: string) => boolean): boolean {
  return holds(MANIFEST_NAME) && holds(ORIGINAL_NAME);
}

export function hasPlanesOnDisk(folder: string): boolean {
  return isPlaneFolder((name) => statOnDisk(join(folder, name)) !== undefined);
}

/** Within a plane folder. Any PNG counts, since an added layer's image may have any name. */
export function isPlaneFile(name: string): boolean {
  return [MANIFEST_NAME, ORIGINAL_NAME, WRITTEN_NAME].includes(name) || /\.png$/i.test(name);
}
