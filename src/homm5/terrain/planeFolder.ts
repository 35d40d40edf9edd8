import { join } from 'pathe';
import { statOnDisk } from '../../io/disk';
import { PLANE_FILES, terrainFormat } from './format';

export const isPlaneFolder = (holds: (name: string) => boolean): boolean =>
  terrainFormat.isWorkingFile!(PLANE_FILES.manifest, holds);
export const hasPlanesOnDisk = (folder: string): boolean =>
  isPlaneFolder((name) => statOnDisk(join(folder, name)) !== undefined);
export const isPlaneFile = (name: string): boolean => terrainFormat.isWorkingFile!(name, () => true);
