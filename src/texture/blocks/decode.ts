import type { BlockFormat, RgbaImage, Surface } from '../../asset/texture';
import { dataView } from '../../io/byteSource';
import { CODECS } from '../codecs';
import { blankImage, packedTexels } from '../rgba';
import { Part } from './part';
import { colourPalette } from './s3tc';

const FIRST = new Part();
const SECOND = new Part();

/** How many blocks cover a side. */
export function blocksAlong(side: number): number {
  return Math.ceil(side / 4);
}

/** Most cooked textures are BC1, and it decodes faster without the stop at a Part. */
function decodeBc1Row(view: DataView, count: number, strip: Int32Array, stride: number): void {
  const { palette } = FIRST;
  for (let block = 0; block < count; block++) {
    colourPalette(view.getInt32(8 * block, true), true, palette);
    let bits = view.getInt32(8 * block + 4, true);
    for (let y = 0, to = 4 * block; y < 4; y++, to += stride, bits >>= 8) {
      strip[to] = palette[bits & 3];
      strip[to + 1] = palette[(bits >> 2) & 3];
      strip[to + 2] = palette[(bits >> 4) & 3];
      strip[to + 3] = palette[(bits >> 6) & 3];
    }
  }
}

/** Decodes a row of blocks into four rows of packed texels that lie `stride` texels apart. */
export function decodeBlockRow(format: BlockFormat, blocks: Uint8Array, strip: Int32Array, stride: number): void {
  const view = dataView(blocks);
  const { blockBytes: size, decode: unpack } = CODECS[format];
  const count = Math.floor(blocks.length / size);
  if (format === 'bc1') return decodeBc1Row(view, count, strip, stride);
  const { palette, rows } = FIRST;
  const { palette: extra, rows: extraRows } = SECOND;
  for (let block = 0; block < count; block++) {
    const extraMask = unpack(view, block * size, FIRST, SECOND) === 2 ? -1 : 0;
    for (let y = 0, to = 4 * block; y < 4; y++, to += stride) {
      const row = rows[y];
      const extraRow = extraRows[y];
      strip[to] = palette[row & 255] | (extra[extraRow & 255] & extraMask);
      strip[to + 1] = palette[(row >> 8) & 255] | (extra[(extraRow >> 8) & 255] & extraMask);
      strip[to + 2] = palette[(row >> 16) & 255] | (extra[(extraRow >> 16) & 255] & extraMask);
      strip[to + 3] = palette[row >> 24] | (extra[extraRow >> 24] & extraMask);
    }
  }
}

/** The same for BC6H, with four floats for each texel. */
export function decodeFloatBlockRow(
  format: BlockFormat,
  blocks: Uint8Array,
  strip: Float32Array,
  stride: number,
): void {
  const { blockBytes, decode } = CODECS[format];
  const { floats, indices } = FIRST;
  const view = dataView(blocks);
  for (let at = 0, left = 0; at + blockBytes <= blocks.length; at += blockBytes, left += 4) {
    decode(view, at, FIRST, SECOND);
    for (let texel = 0; texel < 16; texel++) {
      const to = 4 * ((texel >> 2) * stride + left + (texel & 3));
      const entry = 3 * indices[texel];
      strip[to] = floats[entry];
      strip[to + 1] = floats[entry + 1];
      strip[to + 2] = floats[entry + 2];
      strip[to + 3] = 1;
    }
  }
}

function decodeInto<Texels extends Int32Array | Float32Array>(
  texels: Texels,
  strip: Texels,
  decodeRow: (format: BlockFormat, blocks: Uint8Array, strip: Texels, stride: number) => void,
  format: BlockFormat,
  { width, height, data }: Surface,
): void {
  const stride = 4 * blocksAlong(width);
  const size = strip.length / (4 * stride);
  const rowBytes = blocksAlong(width) * CODECS[format].blockBytes;
  for (let top = 0, at = 0; top < height; top += 4, at += rowBytes) {
    decodeRow(format, data.subarray(at, at + rowBytes) as Uint8Array, strip, stride);
    for (let y = 0; y < Math.min(4, height - top); y++)
      texels.set(strip.subarray(size * y * stride, size * (y * stride + width)), size * (top + y) * width);
  }
}

export function decodeBlocks(format: BlockFormat, data: Uint8Array, width: number, height: number): RgbaImage {
  const image = blankImage(width, height);
  decodeInto(packedTexels(image), new Int32Array(16 * blocksAlong(width)), decodeBlockRow, format, {
    width,
    height,
    data,
  });
  return image;
}

/** For BC6H. */
export function decodeFloatBlocks(format: BlockFormat, data: Uint8Array, width: number, height: number): Surface {
  const floats = new Float32Array(4 * width * height);
  decodeInto(floats, new Float32Array(64 * blocksAlong(width)), decodeFloatBlockRow, format, { width, height, data });
  return { width, height, data: floats };
}
