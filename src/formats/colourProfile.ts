// Embedded ICC profiles, which Little CMS converts. A texture keeps its stored values, since paint programs tag normal
// maps and masks too, and only the caller knows whether the picture is colour.
import { LRUCache } from 'lru-cache';
import type { Fact } from '../asset/description';
import type { Diagnostic } from '../asset/diagnostics';
import type { ColourProfile, Texture } from '../asset/texture';
import { changedCopy } from '../texture/rgba';
import { WASM_BASE64 } from './generated/lcmsWasm';
import { textPreview } from './struct';
import { cLibrary } from './wasmLibrary';

const newLcms = cLibrary<'cmsOpenProfileFromMem' | 'cmsCreate_sRGBProfile' | 'cmsCreateTransform' | 'cmsDoTransform'>(
  () => WASM_BASE64,
);

const AT = { space: 16, tagCount: 128, tags: 132 };
const PIECE_BYTES = 1 << 18;

/** Little CMS's numbers for a pixel of four samples, less their size. Alpha is passed over, and inks are inverted. */
const LAYOUTS: Partial<Record<string, number>> = {
  GRAY: (3 << 16) | (3 << 7) | (1 << 3),
  'RGB ': (4 << 16) | (1 << 7) | (3 << 3),
  CMYK: (6 << 16) | (1 << 13) | (4 << 3),
};

/** Converts pixels in place. */
type Converter = (pixels: ArrayBufferView) => void;

/** A folder's pictures mostly share one profile, and making a converter takes longer than cooking a small one. */
let converters: LRUCache<string, Converter> | undefined;

function nameOf(profile: Buffer): string {
  const word = (at: number): number => (at + 4 <= profile.length ? profile.readUInt32BE(at) : 0);
  const entry = profile.subarray(0, AT.tags + 12 * word(AT.tagCount)).indexOf('desc', AT.tags);
  if (entry < 0) return 'Unnamed';
  const tag = word(entry + 4);
  const isWide = profile.toString('latin1', tag, tag + 4) === 'mluc';
  const [start, size] = isWide ? [tag + word(tag + 24), word(tag + 20)] : [tag + 12, word(tag + 8)];
  const text = profile.subarray(start, start + Math.min(size, 400));
  return textPreview(isWide ? Buffer.from(new TextDecoder('utf-16be').decode(text)) : text) || 'Unnamed';
}

export function profileFact(profile: Buffer): Fact {
  return { label: 'Colour profile', value: nameOf(profile) };
}

function newConverter(profile: Buffer, space: string, sampleBytes: number): Converter | undefined {
  const { functions: lcms, memory, allocate, put } = newLcms();
  const source = lcms.cmsOpenProfileFromMem(put(profile), profile.length);
  const [from, to] = [LAYOUTS[space]! | sampleBytes, LAYOUTS['RGB ']! | sampleBytes];
  const transform = source && lcms.cmsCreateTransform(source, from, lcms.cmsCreate_sRGBProfile(), to, 0, 0);
  if (!transform) return undefined;
  const address = allocate(PIECE_BYTES);
  return ({ buffer, byteOffset, byteLength }) => {
    for (let at = 0; at < byteLength; at += PIECE_BYTES) {
      const piece = new Uint8Array(buffer, byteOffset + at, Math.min(PIECE_BYTES, byteLength - at));
      memory().set(piece, address);
      lcms.cmsDoTransform(transform, address, address, piece.length / 4 / sampleBytes);
      piece.set(memory().subarray(address, address + piece.length));
    }
  };
}

/** Undefined for a profile that is damaged or not of one of `spaces`. */
export function converterToSrgb(
  profile: Buffer,
  spaces: readonly string[],
  sampleBytes: number,
): Converter | undefined {
  const space = profile.toString('latin1', AT.space, AT.space + 4);
  if (!spaces.includes(space)) return undefined;
  const key = sampleBytes + profile.toString('latin1');
  converters ??= new LRUCache({ max: 4 });
  if (!converters.has(key)) converters.set(key, newConverter(profile, space, sampleBytes));
  return converters.get(key);
}

/** Most profiles are sRGB under one of many names, and converting those would only add rounding. */
function changesColours(convert: Converter, { pixelFormat, maxValue, channels }: Texture): boolean {
  const probes = new (pixelFormat === 'rgba8' ? Uint8Array : Uint16Array)(4 * 6 ** 3).map((_, at) => {
    const level = Math.floor((at >> 2) / 6 ** (channels.startsWith('l') ? 0 : at & 3)) % 6;
    return (level * maxValue) / 5;
  });
  const converted = probes.slice();
  convert(converted);
  // Near black, sRGB's steep curve magnifies the rounding of a profile's own numbers.
  return probes.some((value, at) => Math.abs(value - converted[at]) > maxValue / 100);
}

function toSrgb(profile: Buffer, stored: Texture, diagnostics: Diagnostic[]): Texture {
  const texture = { ...stored, profile: undefined };
  const spaces = texture.channels.startsWith('l') ? ['GRAY', 'RGB '] : ['RGB '];
  const convert = converterToSrgb(profile, spaces, texture.pixelFormat === 'rgba8' ? 1 : 2);
  if (!convert) {
    const message = `The colour profile “${nameOf(profile)}” is damaged or does not fit the pixels, so they are taken as sRGB.`;
    diagnostics.push({ severity: 'warning', message });
  }
  if (!convert || !changesColours(convert, texture)) return texture;
  return { ...texture, surfaces: [[changedCopy(texture.surfaces[0][0], convert)]] };
}

export function profileOf(bytes: Buffer, texture: Texture): ColourProfile {
  return { bytes, toSrgb: (diagnostics) => toSrgb(bytes, texture, diagnostics) };
}
