// One layer of an EXR as RGBA floats.
import { countOf } from '../../asset/description';
import type { Diagnostic } from '../../asset/diagnostics';
import { halfFloats } from '../../asset/numbers';
import { type BadSamples, mipSide, type Surface } from '../../asset/texture';
import { dataView } from '../../io/byteSource';
import type { Pixels } from '../imageCodec';
import { checkDecodedSize, damaged, endsAfterRows, endsEarly } from '../imageFaults';
import { type Block, blockOf } from './block';
import { checkCompression, unpackBlock } from './compression';
import { type Channel, type Chunk, chunksOf, type Contents, FLOAT, HALF } from './header';
import type { Layer } from './layers';

const HALVES = halfFloats();
/** Of red, green and blue in Rec. 709's luminance. */
const WEIGHTS = [0.2126, 0.7152, 0.0722];

/** Writes to every fourth float from `to` on. Gives whether all were finite. */
function copyLine(
  view: DataView,
  from: number,
  channel: Channel,
  data: Surface['data'],
  to: number,
  count: number,
): boolean {
  const { pixelType, xSampling } = channel;
  let zero = 0;
  for (let x = 0; x < count; x++, to += 4) {
    const sample = xSampling === 1 ? x : Math.floor(x / xSampling);
    const value =
      pixelType === HALF
        ? HALVES[view.getUint16(from + 2 * sample, true)]
        : pixelType === FLOAT
          ? view.getFloat32(from + 4 * sample, true)
          : view.getUint32(from + 4 * sample, true);
    data[to] = value;
    zero += value * 0;
  }
  return zero === 0;
}

function copyBlock(bytes: Uint8Array, block: Block, { x, y }: Chunk, { slots }: Layer, surface: Surface): boolean {
  const { width, height, data } = surface;
  const view = dataView(bytes);
  let isFinite = true;
  for (const { plane, y: line, offset } of block.lines) {
    const { channel } = plane;
    for (let slot = slots.indexOf(channel); slot >= 0; slot = slots.indexOf(channel, slot + 1))
      for (let row = y + line; row < Math.min(height, y + line + channel.ySampling); row++)
        isFinite = copyLine(view, offset, channel, data, 4 * (row * width + x) + slot, block.width) && isFinite;
  }
  for (let row = y; !slots[3] && row < y + block.height; row++)
    for (let at = 4 * (row * width + x) + 3, end = at + 4 * block.width; at < end; at += 4) data[at] = 1;
  return isFinite;
}

function chromaToRgb({ data }: Surface): void {
  for (let at = 0; at < data.length; at += 4) {
    const [luminance, red, blue] = [data[at], (data[at + 1] + 1) * data[at], (data[at + 2] + 1) * data[at]];
    data[at] = red;
    data[at + 1] = (luminance - red * WEIGHTS[0] - blue * WEIGHTS[2]) / WEIGHTS[1];
    data[at + 2] = blue;
  }
}

function findNonFinite(
  { width, height, data }: Surface,
  { channels }: Layer,
  diagnostics: Diagnostic[],
): BadSamples | undefined {
  const mask = new Uint8Array(width * height);
  const written = new Map<number, Float64Array>();
  let count = 0;
  for (let at = 0; at < data.length; at++) {
    if (Number.isFinite(data[at])) continue;
    mask[at >> 2] |= 1 << (at & 3);
    const sample = channels.indexOf((channels.startsWith('l') ? 'l--a' : 'rgba')[at & 3]);
    if (sample < 0) continue;
    const y = Math.floor(at / 4 / width);
    if (!written.has(y)) written.set(y, new Float64Array(width * channels.length));
    written.get(y)![((at >> 2) % width) * channels.length + sample] = data[at];
    count++;
  }
  if (count === 0) return undefined;
  const pixel = mask.findIndex(Boolean);
  const first = { x: pixel % width, y: Math.floor(pixel / width) };
  const message = `The picture has ${countOf(count, 'sample')} with no finite value, the first in pixel ${first.x}, ${first.y}.`;
  diagnostics.push({ severity: 'warning', message });
  return { count, mask, written, first };
}

export function readLayer(file: Buffer, contents: Contents, layer: Layer, diagnostics: Diagnostic[]): Pixels {
  const part = contents.parts[layer.part];
  const { chunkWidth, chunkHeight, mipCount } = part;
  checkCompression(part);
  checkDecodedSize(16 * part.width * part.height * (mipCount > 1 ? 4 / 3 : 1), file);
  // Every channel is unpacked, whichever is shown.
  checkDecodedSize((part.channels.length * part.width * part.height) / 2, file);
  const mips = Array.from({ length: mipCount }, (_, mip) => {
    const [width, height] = [mipSide(part.width, mip), mipSide(part.height, mip)];
    return { width, height, data: new Float32Array(4 * width * height) };
  });
  const seen = new Set<string>();
  let isFinite = true;
  let [top, bottom, pixelCount] = [part.height, 0, 0];
  for (const chunk of chunksOf(file, contents)) {
    const { mip, x, y, start, offset, size } = chunk;
    if (chunk.part !== layer.part || mip === undefined) continue;
    const { width, height } = mips[mip];
    const place = `${mip} ${x} ${y}`;
    if (x < 0 || y < 0 || x >= width || y >= height || y % chunkHeight !== 0 || seen.has(place))
      throw damaged('EXR', `a chunk has no place of its own at ${x}, ${y}`, start);
    seen.add(place);
    const block = blockOf(part, Math.min(chunkWidth, width - x), Math.min(chunkHeight, height - y), y);
    const bytes = unpackBlock(part, file.subarray(offset, offset + size), block, offset);
    isFinite = copyBlock(bytes, block, chunk, layer, mips[mip]) && isFinite;
    [top, bottom] = [Math.min(top, y), Math.max(bottom, y + block.height)];
    pixelCount += block.width * block.height;
  }
  if (layer.hasChroma) mips.forEach(chromaToRgb);

  const pixels: Pixels = { surfaces: [mips], isPremultiplied: (layer.rank < 2 && !!layer.slots[3]) || undefined };
  if (pixelCount < mips.reduce((sum, { width, height }) => sum + width * height, 0)) {
    if (mipCount > 1 || pixelCount !== (bottom - top) * part.width) throw endsEarly(file, 'before its last pixel');
    diagnostics.push(endsAfterRows(file, bottom - top, part.height));
    pixels.finishedRows = { first: top, count: bottom - top };
  }
  return { ...pixels, badSamples: isFinite ? undefined : findNonFinite(mips[0], layer, diagnostics) };
}
