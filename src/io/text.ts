import { getBOMEncoding, legacyHookDecode, TextDecoder } from '@exodus/bytes/encoding-lite.js';

/** UTF-8, unless a byte-order mark says otherwise. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, 'utf-8');
}

export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be';

/** For a file that is read in pieces: its encoding, and where its text starts. */
export function textLayout(head: Uint8Array): { encoding: Encoding; start: number } {
  const encoding = getBOMEncoding(head);
  return { encoding: encoding ?? 'utf-8', start: encoding === null ? 0 : encoding === 'utf-8' ? 3 : 2 };
}

/** Decodes the text after the mark, in pieces that may end inside a character. */
export function pieceDecoder(encoding: Encoding): (piece: Uint8Array) => string {
  const decoder = new TextDecoder(encoding, { ignoreBOM: true });
  return (piece) => decoder.decode(piece, { stream: true });
}
