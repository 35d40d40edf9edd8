import { type MetaFile, readMeta } from './meta';

export { META_EXTENSION } from './meta';
export const readRecord = (path: string): MetaFile | string => readMeta(path).meta ?? '';
