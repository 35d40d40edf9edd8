// Byte-level reading of a statement. The bytes always end with a line break, so no loop checks for their end.
import { CR, HASH, LF, SPACE } from '../ascii';

export function isLineBreak(byte: number): boolean {
  return byte === LF || byte === CR;
}

/** Control characters count too: the padding and end-of-file marks of old tools. */
export function skipBlanks(bytes: Uint8Array, start: number): number {
  let at = start;
  for (let byte = bytes[at]; byte <= SPACE && !isLineBreak(byte);) byte = bytes[++at];
  return at;
}

export function endsStatement(byte: number): boolean {
  return byte === LF || byte === CR || byte === HASH;
}

export function skipWord(bytes: Uint8Array, start: number): number {
  let at = start;
  while (bytes[at] > SPACE && bytes[at] !== HASH) at++;
  return at;
}

export function lineEnd(bytes: Uint8Array, start: number): number {
  let at = start;
  while (!isLineBreak(bytes[at])) at++;
  return at;
}

export function nextLine(bytes: Uint8Array, start: number): number {
  const at = lineEnd(bytes, start);
  return bytes[at] === CR && at + 1 < bytes.length && bytes[at + 1] === LF ? at + 2 : at + 1;
}
