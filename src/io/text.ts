import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** UTF-8, unless a byte-order mark says otherwise. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, 'utf-8');
}
