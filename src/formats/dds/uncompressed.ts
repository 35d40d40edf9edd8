// Uncompressed DDS pixels, as bit fields in a word of up to 32 bits or as a row of 16- or 32-bit numbers.
import { halfToFloat } from '../../asset/numbers';
import type { Texture } from '../../asset/texture';
import { OPAQUE } from '../../texture/rgba';
import type { Storage } from '../surfaces/layout';

/** A channel that the pixel lacks has the mask 0. */
export type Masks = [red: number, green: number, blue: number, alpha: number];

const shiftOf = (mask: number): number => (mask === 0 ? 0 : 31 - Math.clz32(mask & -mask));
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

function swapRedAndBlue(bytes: Uint8Array<ArrayBuffer>, fill: number): Uint8Array {
  const words = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
  for (let at = 0; at < words.length; at++) {
    const word = words[at];
    words[at] = (word & 0xff00ff00) | ((word >> 16) & 255) | ((word & 255) << 16) | fill;
  }
  return bytes;
}

/** For each value of a field, that value scaled to `maxValue`. */
function scaleTable(mask: number, maxValue: number, whenAbsent: number): Uint16Array {
  const top = mask >>> shiftOf(mask);
  return new Uint16Array(top + 1).map((_, value) => (top === 0 ? whenAbsent : Math.round((value * maxValue) / top)));
}

function fieldConverter(masks: Masks, unitBytes: number, maxValue: number): Storage['convert'] {
  const [redShift, greenShift, blueShift, alphaShift] = masks.map(shiftOf);
  const [redMask, greenMask, blueMask, alphaMask] = masks;
  const [reds, greens, blues, alphas] = masks.map((mask, channel) =>
    scaleTable(mask, maxValue, channel === 3 ? maxValue : 0),
  );
  return (bytes) => {
    const data = new (maxValue > 255 ? Uint16Array : Uint8Array)((bytes.length / unitBytes) * 4);
    for (let from = 0, to = 0; to < data.length; to += 4) {
      let word = 0;
      for (let byte = 0; byte < unitBytes; byte++) word |= bytes[from++] << (8 * byte);
      data[to] = reds[(word & redMask) >>> redShift];
      data[to + 1] = greens[(word & greenMask) >>> greenShift];
      data[to + 2] = blues[(word & blueMask) >>> blueShift];
      data[to + 3] = alphas[(word & alphaMask) >>> alphaShift];
    }
    return data;
  };
}

function channelsOf(hasGreen: boolean, hasBlue: boolean, hasAlpha: boolean): Texture['channels'] {
  if (!hasGreen && !hasBlue) return hasAlpha ? 'la' : 'l';
  return hasAlpha ? 'rgba' : hasBlue ? 'rgb' : 'rg';
}

/** A lone red channel is shown as grey. */
export function fieldStorage(layout: string): Storage {
  const { masks, bitCount } = masksOfName(layout);
  const [red, green, blue, alpha] = masks;
  const channels = channelsOf(green !== 0, blue !== 0, alpha !== 0);
  const maxValue = 2 ** Math.max(8, ...masks.map(widthOf)) - 1;
  const unitBytes = bitCount / 8;
  const pixelFormat = maxValue > 255 ? 'rgba16' : 'rgba8';
  const storage: Storage = { pixelFormat, storedAs: layout, channels, maxValue, linear: channels === 'rg', unitBytes };
  if (layout === 'R8G8B8A8') return storage;
  if (/^B8G8R8[AX]8$/.test(layout))
    return { ...storage, convert: (bytes) => swapRedAndBlue(bytes, alpha ? 0 : OPAQUE) };
  return {
    ...storage,
    convert: fieldConverter(channels[0] === 'l' ? [red, red, red, alpha] : masks, unitBytes, maxValue),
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

/** Each field is a half float without its sign and last bits. */
export const PACKED_FLOATS: Omit<Storage, 'storedAs'> = {
  pixelFormat: 'rgba32f',
  channels: 'rgb',
  maxValue: 1,
  linear: true,
  unitBytes: 4,
  convert({ buffer, byteOffset, length }) {
    const data = new Float32Array(length);
    new Int32Array(buffer, byteOffset, length / 4).forEach((word, pixel) => {
      data[4 * pixel] = halfToFloat((word & 0x7ff) << 4);
      data[4 * pixel + 1] = halfToFloat(((word >> 11) & 0x7ff) << 4);
      data[4 * pixel + 2] = halfToFloat((word >>> 22) << 5);
      data[4 * pixel + 3] = 1;
    });
    return data;
  },
};
