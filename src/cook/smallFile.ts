import { readStartOnDisk } from '../io/disk';

export const SMALL_FILE_BYTES = 1 << 20;

const buffer = new Uint8Array(SMALL_FILE_BYTES);

/**
 * A regular file's bytes in a shared buffer, valid until the next call. Undefined for a larger file. A check reads
 * three files for each asset, and sizing and allocating for each would cost more than hashing them.
 */
export function peekSmallFile(path: string): Uint8Array | undefined {
  const length = readStartOnDisk(path, buffer);
  return length < buffer.length ? buffer.subarray(0, length) : undefined;
}
