import { createHash } from 'node:crypto';
import type { FileSystem } from '../../io/fileSystem';
import { bytesOf, mapDeep } from '../../rpc/arrays';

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

/** Changes when the file is written, made or removed. */
export async function stampOf(files: FileSystem, path: string): Promise<string> {
  return JSON.stringify((await files.stat(path).catch(() => undefined)) ?? null);
}
