// A GLB being written. It is plain JSON and a few buffers, since a graph of objects takes 20 kB for each mesh.
import { formatBytes } from '../../asset/description';
import { AssetError } from '../../asset/diagnostics';
import { SPACE } from '../ascii';
import { roundUp } from '../../asset/numbers';
import { grown } from '../../mesh/arrays';
import {
  type AccessorType,
  CHUNK_HEADER_BYTES,
  COMPONENT_ARRAYS,
  type Components,
  GLB_HEADER_BYTES,
  WIDTHS,
} from './constants';
import type { ListName } from './schema';

const TARGETS = { vertices: 34962, indices: 34963, matrices: undefined, keys: undefined };
/** Its length is a 32-bit number. */
const MAX_GLB_BYTES = 2 ** 32 - 1;
const ITEMS_PER_PIECE = 4096;

const padded = (length: number): number => roundUp(length, 4);

interface View {
  json: { byteStride?: number; target?: number };
  bytes: Uint8Array;
  length: number;
}

function limitsOf(values: Components, width: number): { min: number[]; max: number[] } {
  const [min, max] = [Array.from(values.subarray(0, width)), Array.from(values.subarray(0, width))];
  for (let at = 0; at < values.length;) {
    for (let column = 0; column < width; column++, at++) {
      if (values[at] < min[column]) min[column] = values[at];
      if (values[at] > max[column]) max[column] = values[at];
    }
  }
  return { min, max };
}

export class GlbFile {
  readonly extensions = new Set<string>();
  private readonly lists = new Map<ListName, object[]>();
  private readonly views: View[] = [];
  /** Accessors of one use and element size share a view. */
  private readonly viewIndices = new Map<string, number>();

  /** Gives its index. */
  add(list: ListName, item: object): number {
    if (!this.lists.has(list)) this.lists.set(list, []);
    return (this.lists.get(list) as object[]).push(item) - 1;
  }

  /** glTF forbids numbers that are not finite, so they become zero, in place. */
  accessor(
    values: Components,
    type: AccessorType,
    use: keyof typeof TARGETS,
    options: { hasLimits?: boolean; normalized?: true } = {},
  ): number {
    for (let at = 0; values instanceof Float32Array && at < values.length; at++)
      if (!Number.isFinite(values[at])) values[at] = 0;
    const width = WIDTHS[type];
    const byteStride = use === 'vertices' ? width * values.BYTES_PER_ELEMENT : undefined;
    const bufferView =
      this.viewIndices.get(use + byteStride) ??
      this.views.push({ json: { byteStride, target: TARGETS[use] }, bytes: new Uint8Array(0), length: 0 }) - 1;
    this.viewIndices.set(use + byteStride, bufferView);
    const view = this.views[bufferView];
    const byteOffset = padded(view.length);
    view.length = byteOffset + values.byteLength;
    if (view.length > view.bytes.length) view.bytes = grown(view.bytes, view.length);
    view.bytes.set(new Uint8Array(values.buffer, values.byteOffset, values.byteLength), byteOffset);
    const componentType = Number(Object.entries(COMPONENT_ARRAYS).find(([, Values]) => values instanceof Values)?.[0]);
    const { hasLimits, normalized } = options;
    return this.add('accessors', {
      bufferView,
      byteOffset,
      componentType,
      count: values.length / width,
      type,
      normalized,
      ...(hasLimits && limitsOf(values, width)),
    });
  }

  /** A buffer view for a whole file, such as an image. */
  view(bytes: Uint8Array): number {
    return this.views.push({ json: {}, bytes, length: bytes.length }) - 1;
  }

  /** The file, in pieces. */
  finish(): Uint8Array[] {
    const bin: Uint8Array[] = [];
    let binLength = 0;
    for (const { json, bytes, length } of this.views) {
      this.add('bufferViews', { buffer: 0, byteOffset: binLength, byteLength: length, ...json });
      bin.push(bytes.subarray(0, length), new Uint8Array(padded(length) - length));
      binLength += padded(length);
    }
    this.add('buffers', { byteLength: binLength });
    const json = Array.from(this.jsonPieces(), (piece) => Buffer.from(piece));
    const textLength = json.reduce((sum, { length }) => sum + length, 0);
    const size = GLB_HEADER_BYTES + 2 * CHUNK_HEADER_BYTES + padded(textLength) + binLength;
    if (size > MAX_GLB_BYTES)
      throw new AssetError(
        `A GLB holds at most ${formatBytes(MAX_GLB_BYTES)}, and this model takes ${formatBytes(size)}. Export it as OBJ.`,
      );
    const u32 = (...values: number[]): Uint8Array => new Uint8Array(Uint32Array.from(values).buffer);
    const head = [Buffer.from('glTF'), u32(2, size, padded(textLength)), Buffer.from('JSON')];
    const between = [Buffer.alloc(padded(textLength) - textLength, SPACE), u32(binLength), Buffer.from('BIN\0')];
    return [Buffer.concat(head), ...json, Buffer.concat(between), ...bin];
  }

  /** One string of it all could pass the length that Node allows. */
  private *jsonPieces(): Generator<string> {
    const extensionsUsed = this.extensions.size > 0 ? [...this.extensions] : undefined;
    yield JSON.stringify({ asset: { version: '2.0', generator: 'Helio Assets' }, extensionsUsed, scene: 0 }).slice(
      0,
      -1,
    );
    for (const [name, items] of this.lists) {
      for (let first = 0; first < items.length; first += ITEMS_PER_PIECE)
        yield (
          (first === 0 ? `,"${name}":[` : ',') +
          JSON.stringify(items.slice(first, first + ITEMS_PER_PIECE)).slice(1, -1)
        );
      yield ']';
    }
    yield '}';
  }
}
