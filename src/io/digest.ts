import { createHash } from 'node:crypto';

export interface Digest {
  bytes: number;
  sha256: string;
}

export function digestOf(content: Uint8Array): Digest {
  const hash = createHash('sha256');
  // One call takes less than 2 GiB.
  for (let at = 0; at < content.length; at += 1 << 30) hash.update(content.subarray(at, at + (1 << 30)));
  return { bytes: content.length, sha256: hash.digest('hex') };
}
