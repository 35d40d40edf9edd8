import { createHash } from 'node:crypto';
import { bytesOf, mapDeep } from '../../io/rpc/arrays';

/** Equal for equal content. `value` is JSON with typed arrays in it. */
export function versionOf(value: unknown): string {
  const hash = createHash('sha256');
  const outline = mapDeep(value, (part) => {
    if (!ArrayBuffer.isView(part)) return undefined;
    hash.update(bytesOf(part));
    return [part.byteLength];
  });
  return hash.update(JSON.stringify(outline)).digest('hex');
}
