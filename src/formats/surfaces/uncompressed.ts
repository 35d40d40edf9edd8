// Uncompressed pixels, as bit fields in a word of up to 32 bits or as a row of 16- or 32-bit numbers.
import { halfToFloat } from '../../asset/numbers';
import type { Texture } from '../../asset/texture';
import { shiftOf, unpackMasks } from '../unpack';
import type { Storage } from './layout';

/** A channel that the pixel lacks has the mask 0. */
export type Masks = [red: number, green: number, blue: number, alpha: number];

const widthOf = (mask: number): number => 32 - Math.clz32(mask) - shiftOf(mask);

/** "B5G6R5" lists the fields from the lowest bit up. X is unused and L is luminance. */
function masksOfName(name: string): { masks: Masks; bitCount: number } {
  const masks: Masks = [0, 0, 0, 0];
  let bitCount = 0;
  for (const [, channel, width] of name.matchAll(/([A-Z])(\d+)/g)) {
    if (channel !== 'X') masks[Math.max(0, 'RGBA'.indexOf(channel))] = (2 ** Number(width) - 1) << bitCount;
    bitCount += Number(width);
  }
  return { masks, bitCount };
}

/** The reverse. Undefined unless each mask is one run of at most 16 bits inside the pixel. */
export function nameOfMasks(masks: Masks, bitCount: number): string | undefined {
  const used = masks.flatMap((mask, channel) => (mask === 0 ? [] : [{ mask, letter: 'RGBA'[channel] }]));
  let name = '';
  let at = 0;
  for (const { mask, letter } of used.sort((a, b) => shiftOf(a.mask) - shiftOf(b.mask))) {
    const [shift, width] = [shiftOf(mask), widthOf(mask)];
    if (shift < at || width > 16 || mask >>> shift !== 2 ** width - 1) return undefined;
    name += `${shift > at ? `X${shift - at}` : ''}${letter}${width}`;
    at = shift + width;
  }
  if (at === 0 || at > bitCount) return undefined;
  return at < bitCount ? `${name}X${bitCount - at}` : name;
}

function fieldConverter(masks: Masks, unitBytes: number, maxValue: number, signedCount: number): Storage['convert'] {
  const unpack = unpackMasks(unitBytes, masks, maxValue, signedCount);
  return (bytes) => {
    const count = bytes.length / unitBytes;
    const data = maxValue > 255 ? new Uint16Array(4 * count) : unitBytes === 4 ? bytes : new Uint8Array(4 * count);
    unpack(bytes, new Int32Array(data.buffer, data.byteOffset, data.byteLength / 4), count);
    return data;
  };
}

function channelsOf(hasGreen: boolean, hasBlue: boolean, hasAlpha: boolean): Texture['channels'] {
  if (!hasGreen && !hasBlue) return hasAlpha ? 'la' : 'l';
  return hasAlpha ? 'rgba' : hasBlue ? 'rgb' : 'rg';
}

/** A lone red channel is shown as grey. The first `signedCount` of red, green, blue and alpha are signed. */
export function fieldStorage(layout: string, signedCount = 0): Storage {
  const { masks, bitCount } = masksOfName(layout);
  const [red, green, blue, alpha] = masks;
  const channels = channelsOf(green !== 0, blue !== 0, alpha !== 0);
  const maxValue = 2 ** Math.max(8, ...masks.map(widthOf)) - 1;
  const unitBytes = bitCount / 8;
  const pixelFormat = maxValue > 255 ? 'rgba16' : 'rgba8';
  const storage: Storage = {
    pixelFormat,
    storedAs: layout,
    channels,
    maxValue,
    linear: channels === 'rg' || signedCount > 0,
    unitBytes,
  };
  if (signedCount === 0 && layout === 'R8G8B8A8') return storage;
  return {
    ...storage,
    convert: fieldConverter(channels[0] === 'l' ? [red, red, red, alpha] : masks, unitBytes, maxValue, signedCount),
  };
}

/** `channelCount` numbers of `bits` bits each. A lone channel is shown as grey. */
export function numberStorage(channelCount: number, bits: 16 | 32, isFloat: boolean): Omit<Storage, 'storedAs'> {
  const maxValue = isFloat ? 1 : 65_535;
  return {
    pixelFormat: isFloat ? 'rgba32f' : 'rgba16',
    channels: channelsOf(channelCount > 1, channelCount > 2, channelCount > 3),
    maxValue,
    linear: isFloat,
    unitBytes: (channelCount * bits) / 8,
    convert({ buffer, byteOffset, length }) {
      const stored = new (bits === 32 ? Float32Array : Uint16Array)(buffer, byteOffset, (length * 8) / bits);
      const isHalf = isFloat && bits === 16;
      if (channelCount === 4 && !isHalf) return stored;
      const data = new (isFloat ? Float32Array : Uint16Array)((stored.length / channelCount) * 4);
      for (let from = 0, to = 0; to < data.length; to += 4) {
        data[to + 3] = maxValue;
        for (let channel = 0; channel < channelCount; channel++, from++) {
          data[to + channel] = isHalf ? halfToFloat(stored[from]) : stored[from];
        }
        if (channelCount === 1) data[to + 1] = data[to + 2] = data[to];
      }
      return data;
    },
  };
}

/** Three unsigned floats in 32 bits. */
function packedFloats(channelOf: (word: number, channel: number) => number): Omit<Storage, 'storedAs'> {
  const convert: Storage['convert'] = ({ buffer, byteOffset, length }) => {
    const words = new Int32Array(buffer, byteOffset, length / 4);
    const data = new Float32Array(length);
    for (let at = 0; at < length; at++) data[at] = (at & 3) === 3 ? 1 : channelOf(words[at >> 2], at & 3);
    return data;
  };
  return { pixelFormat: 'rgba32f', channels: 'rgb', maxValue: 1, linear: true, unitBytes: 4, convert };
}

/** Each field is a half float without its sign and last bits. */
export const R11G11B10 = packedFloats((word, channel) =>
  halfToFloat(channel === 2 ? (word >>> 22) << 5 : ((word >> (11 * channel)) & 0x7ff) << 4),
);

export const SHARED_EXPONENT = packedFloats(
  (word, channel) => (((word >> (9 * channel)) & 511) * ((1 << (word >>> 27)) >>> 0)) / 2 ** 24,
);

/** Each pixel is an index into 256 RGBA entries, and with `hasAlphaByte` an alpha of its own after it. */
export function paletteStorage(palette: Uint8Array, hasAlphaByte: boolean, usesEntryAlpha: boolean): Storage {
  const unitBytes = hasAlphaByte ? 2 : 1;
  const convert: Storage['convert'] = (bytes) => {
    const data = new Uint8Array((4 * bytes.length) / unitBytes);
    for (let from = 0, to = 0; to < data.length; from += unitBytes, to += 4) {
      for (let channel = 0; channel < 3; channel++) data[to + channel] = palette[4 * bytes[from] + channel];
      data[to + 3] = hasAlphaByte ? bytes[from + 1] : usesEntryAlpha ? palette[4 * bytes[from] + 3] : 255;
    }
    return data;
  };
  const channels = hasAlphaByte || usesEntryAlpha ? 'rgba' : 'rgb';
  return {
    pixelFormat: 'rgba8',
    storedAs: hasAlphaByte ? 'P8A8' : 'P8',
    channels,
    maxValue: 255,
    linear: false,
    unitBytes,
    convert,
  };
}
