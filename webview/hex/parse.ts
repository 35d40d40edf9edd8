// What users type into the hex view's two boxes.
import { AssetError } from '../../src/asset/diagnostics';
import { offsetText } from '../../src/asset/records';

/** "4096", "0x1000", "1F40", "+16", "-0x10", "50%" or "end". Digits alone are decimal, unless a zero leads them. */
export function parseOffset(input: string, cursor: number, size: number): number {
  const text = input.replace(/[\s,_]/g, '').toLowerCase();
  if (text === 'end') return size - 1;
  if (/^\d+(\.\d+)?%$/.test(text)) return Math.min(size - 1, Math.floor((size * parseFloat(text)) / 100));
  const [, sign, digits] = /^([+-]?)((?:0x)?[\da-f]+h?)$/.exec(text) ?? [];
  if (digits === undefined) throw new AssetError('Type an offset (4096, 0x1000, +16, 50%) or a record path (/1/1/5).');
  const amount = parseInt(digits, /^[1-9]\d*$/.test(digits) ? 10 : 16);
  const offset = sign === '' ? amount : cursor + (sign === '+' ? amount : -amount);
  if (offset < 0 || offset >= size) throw new AssetError(`The file runs from 0 to ${offsetText(size - 1)}.`);
  return offset;
}

/** "DE AD BE EF", "deadbeef" or "0xDE, 0xA". A lone digit is a byte of its own. */
export function parseHex(input: string): Uint8Array {
  const words = input.split(/0x|\\x|[\s,]/i).filter(Boolean);
  if (!words.every((word) => /^(?:[\da-f]|(?:[\da-f]{2})+)$/i.test(word)))
    throw new AssetError('Type pairs of hex digits, such as 04 08 FF.');
  return Uint8Array.from(
    words.flatMap((word) => word.match(/..?/g) ?? []),
    (digits) => parseInt(digits, 16),
  );
}
