// A render that is still being written is read again and again. The rows that it had the last time are not parsed anew.
import type { Asset } from '../../asset/asset';
import { type Surface, type Texture, writtenSamples } from '../../asset/texture';

/** The whole rows of an unfinished file, and the file up to their end. */
export interface Progress {
  texture: Texture;
  rowCount: number;
  bytes: Uint8Array;
  /** In a text raster, that of its last byte. Counting lines takes about as long as parsing them. */
  line?: number;
}

const PROGRESS = new WeakMap<Asset, Progress>();

export function rememberProgress(texture: Texture, bytes: Uint8Array, line?: number): void {
  PROGRESS.set(texture, { texture, rowCount: texture.finishedRows!.count, bytes, line });
}

/** What was read for `previous`, if the file still starts with it. A renderer may have begun again. */
export function keptProgress(previous: Asset | undefined, file: Uint8Array): Progress | undefined {
  const progress = previous && PROGRESS.get(previous);
  return progress && Buffer.compare(progress.bytes, file.subarray(0, progress.bytes.length)) === 0
    ? progress
    : undefined;
}

export function copyKeptRows({ texture }: Progress, target: Surface): void {
  const { start, data } = writtenSamples(texture, texture.surfaces[0][0]);
  target.data.set(data, start);
}
