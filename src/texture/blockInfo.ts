import { type BlockFormat } from '../asset/texture';
import { dataView } from '../io/byteSource';
import { blocksAlong, decodeBlockRow } from './blocks/decode';
import { Part, type PartChannels } from './blocks/part';
import { CODECS } from './codecs';
import { OPAQUE, type Rgba, unpackRgba } from './rgba';

/** Some of a block's channels. Its colours are ready to show: opaque without alpha, and grey for a single channel. */
export interface BlockPart {
  channels: PartChannels;
  /** "4 colours", "mode 6", "planar". */
  mode: string;
  endpoints: Rgba[];
  palette: Rgba[];
  /** Sixteen places in `palette`, in rows from the top. */
  indices: number[];
}

export interface BlockInfo {
  /** Colour first, then alpha or a second channel where the format keeps it apart. */
  parts: BlockPart[];
  /** The sixteen decoded texels, in rows from the top. */
  texels: Rgba[];
}

function explainPart({ channels, mode, endpoints, endpointCount, palette, paletteSize, indices }: Part): BlockPart {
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
  };
}

/** Takes apart the block at the start of `bytes`. */
export function explainBlock(format: BlockFormat, bytes: Uint8Array): BlockInfo {
  const parts = [new Part(), new Part()];
  const partCount = CODECS[format].decode(dataView(bytes), 0, parts[0], parts[1]);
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
