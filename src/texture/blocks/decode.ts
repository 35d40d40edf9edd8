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

export function decodeBlocks(format: BlockFormat, blocks: Uint8Array, width: number, height: number): RgbaImage {
  const image = blankImage(width, height);
  const texels = packedTexels(image);
  const stride = 4 * blocksAlong(width);
  const rowBytes = blocksAlong(width) * CODECS[format].blockBytes;
  const strip = new Int32Array(4 * stride);
  for (let top = 0, at = 0; top < height; top += 4, at += rowBytes) {
    decodeBlockRow(format, blocks.subarray(at, at + rowBytes), strip, stride);
    for (let y = 0; y < Math.min(4, height - top); y++) {
      texels.set(strip.subarray(y * stride, y * stride + width), (top + y) * width);
    }
  }
  return image;
}

/** For BC6H. */
export function decodeFloatBlocks(format: BlockFormat, blocks: Uint8Array, width: number, height: number): Surface {
  const { blockBytes, decode } = CODECS[format];
  const { floats, indices } = FIRST;
  const view = dataView(blocks);
  const data = new Float32Array(4 * width * height);
  for (let top = 0, at = 0; top < height; top += 4) {
    for (let left = 0; left < width; left += 4, at += blockBytes) {
      decode(view, at, FIRST, SECOND);
      for (let y = 0; y < Math.min(4, height - top); y++) {
        for (let x = 0, to = 4 * ((top + y) * width + left); x < Math.min(4, width - left); x++, to += 4) {
          const entry = 3 * indices[4 * y + x];
          data[to] = floats[entry];
          data[to + 1] = floats[entry + 1];
          data[to + 2] = floats[entry + 2];
          data[to + 3] = 1;
        }
      }
    }
  }
  return { width, height, data };
}
