// A render that is still being written is read again and again. The rows that it had the last time are not parsed anew.
import { crc32 } from 'node:zlib';
import type { Asset } from '../../asset/asset';
import { type Surface, type Texture, writtenSamples } from '../../asset/texture';

/** The whole rows of an unfinished file, and the index after them. */
export interface Progress {
  texture: Texture;
  rowCount: number;
  end: number;
  /** Of the bytes before `end`, since a renderer may have begun again. */
  checksum: number;
}

const PROGRESS = new WeakMap<Asset, Progress>();

export function rememberProgress(texture: Texture, bytes: Uint8Array, end: number, kept?: Progress): void {
  const checksum = crc32(bytes.subarray(kept?.end, end), kept?.checksum);
  PROGRESS.set(texture, { texture, rowCount: texture.finishedRows!.count, end, checksum });
}

/** What was read for `previous`, if the file still starts with it. */
export function keptProgress(previous: Asset | undefined, bytes: Uint8Array): Progress | undefined {
  const progress = previous && PROGRESS.get(previous);
  if (!progress || progress.end > bytes.length) return undefined;
  return crc32(bytes.subarray(0, progress.end)) === progress.checksum ? progress : undefined;
}

export function copyKeptRows({ texture }: Progress, target: Surface): void {
  const { start, data } = writtenSamples(texture, texture.surfaces[0][0]);
  target.data.set(data, start);
}
