import type { Diagnostic } from '../../src/asset/diagnostics';
import { HEAD_BYTES } from '../../src/asset/format';
import type { Texture } from '../../src/asset/texture';
import { identify } from '../../src/catalog/identify';

const dependencies = { find: () => undefined, read: () => undefined };

/** Decodes an image in memory, through the table of formats. */
export function decodeImage(bytes: Uint8Array, path: string, diagnostics: Diagnostic[] = []) {
  const reader = identify(bytes.subarray(0, HEAD_BYTES), path).reader();
  return reader.decodeBytes!(bytes, { path, diagnostics, dependencies }) as Texture;
}
