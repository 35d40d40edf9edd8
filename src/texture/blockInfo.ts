import { type BlockFormat, isFloatFormat } from '../asset/texture';
import { formatNumber } from '../asset/description';
import { dataView } from '../io/byteSource';
import { blocksAlong, decodeBlockRow } from './blocks/decode';
import { Part, type PartChannels } from './blocks/part';
import { CODECS } from './codecs';
import { clampByte, OPAQUE, type Rgba, unpackRgba } from './rgba';

/** Some of a block's channels. Its colours are ready to show: opaque without alpha, and grey for a single channel. */
export interface BlockPart {
  channels: PartChannels;
  /** "4 colours", "mode 6", "planar". */
  mode: string;
  endpoints: Rgba[];
  palette: Rgba[];
  /** Sixteen places in `palette`, in rows from the top. */
  indices: number[];
  /** Where a block has two or three subsets: its partition's number, and each texel's subset. Subset n has endpoints 2n and 2n + 1. */
  partition?: { number: number; subsets: number[] };
  /** BC6H's endpoints as red, green and blue. Its colours are those clamped to 0 to 1. */
  endpointValues?: number[][];
}

export interface BlockInfo {
  /** Colour first, then alpha or a second channel where the format keeps it apart. */
  parts: BlockPart[];
  /** The sixteen decoded texels, in rows from the top. */
  texels: Rgba[];
}

function partitionOf({ partition, endpointCount, paletteSize, indices }: Part): BlockPart['partition'] {
  const subsetOf = (index: number): number => Math.floor((index * endpointCount) / (2 * paletteSize));
  return partition === undefined ? undefined : { number: partition, subsets: Array.from(indices, subsetOf) };
}

function explainFloats(part: Part): BlockInfo {
  const { channels, mode, endpointCount, paletteSize, floats } = part;
  const values = Array.from({ length: paletteSize }, (_, entry) => [...floats.subarray(3 * entry, 3 * entry + 3)]);
  const shown = (colour: number[]): Rgba => [...colour, 1].map((value) => clampByte(Math.round(255 * value))) as Rgba;
  const perSubset = (2 * paletteSize) / endpointCount;
  const endpointValues = values.filter((_, entry) => endpointCount > 0 && (entry + 1) % perSubset < 2);
  const colours = { endpoints: endpointValues.map(shown), palette: values.map(shown), endpointValues };
  const indices = [...part.indices];
  const parts = [{ channels, mode, ...colours, indices, partition: partitionOf(part) }];
  return { parts, texels: indices.map((index) => colours.palette[index]) };
}

function explainPart(part: Part): BlockPart {
  const { channels, mode, endpoints, endpointCount, palette, paletteSize, indices } = part;
  const shown = (colour: number): Rgba => {
    if (channels.length > 1) return unpackRgba(channels.includes('a') ? colour : colour | OPAQUE);
    const value = unpackRgba(colour)['rgba'.indexOf(channels)];
    return [value, value, value, 255];
  };
  return {
    channels,
    mode,
    endpoints: Array.from(endpoints.subarray(0, endpointCount), shown),
    palette: Array.from(palette.subarray(0, paletteSize), shown),
    indices: [...indices],
    partition: partitionOf(part),
  };
}

/** Takes apart the block at the start of `bytes`. */
export function explainBlock(format: BlockFormat, bytes: Uint8Array): BlockInfo {
  const parts = [new Part(), new Part()];
  const partCount = CODECS[format].decode(dataView(bytes), 0, parts[0], parts[1]);
  if (isFloatFormat(format)) return explainFloats(parts[0]);
  const texels = new Int32Array(16);
  decodeBlockRow(format, bytes.subarray(0, CODECS[format].blockBytes), texels, 4);
  return { parts: parts.slice(0, partCount).map(explainPart), texels: Array.from(texels, unpackRgba) };
}

/** Where the block that holds a pixel starts, in the data of a surface `width` pixels wide. */
export function blockOffset(format: BlockFormat, width: number, x: number, y: number): number {
  return ((y >> 2) * blocksAlong(width) + (x >> 2)) * CODECS[format].blockBytes;
}

/** One of a part's colours as text: "#FF8000", with alpha "#FF800080", and for a single channel "128". */
export function partColourText({ channels }: BlockPart, colour: Rgba): string {
  if (channels.length === 1) return String(colour[0]);
  const digits = colour.slice(0, channels.includes('a') ? 4 : 3).map((value) => value.toString(16).padStart(2, '0'));
  return `#${digits.join('').toUpperCase()}`;
}

/** A part's endpoints as text: its colours, or for BC6H "(1.5, 0.25, 0)". */
export function endpointTexts(part: BlockPart): string[] {
  const values = part.endpointValues?.map((colour) => `(${colour.map((value) => formatNumber(value)).join(', ')})`);
  return values ?? part.endpoints.map((colour) => partColourText(part, colour));
}
