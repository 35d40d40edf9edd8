// Reads buffers, buffer views and accessors. Every range is checked before anything is allocated for it.
import { countOf, formatBytes, formatCount } from '../../asset/description';
import type { DecodeContext } from '../../asset/format';
import { MAX_WHOLE_FILE_BYTES } from '../dependencies';
import { type AccessorType, COMPONENT_ARRAYS, type Components, type ComponentType, WIDTHS } from './constants';
import type { Gltf } from './document';
import { decodeMeshopt } from './meshoptViews';
import type { Item } from './schema';
import { dataOf, fileNameOf, findUri, isDataUri } from './uris';

/** Instances, compression and accessors without data let a few bytes ask for any amount of memory. */
const MIN_DECODED_BYTES = 800_000_000;
const DECODED_PER_STORED_BYTE = 32;

/** The value that stands for 1 in a normalised accessor. */
const ONES: Partial<Record<ComponentType, number>> = { 5120: 127, 5121: 255, 5122: 32_767, 5123: 65_535 };

type Place = { bufferView?: number; byteOffset: number };

/** The files of the buffers that are files of their own, by index. */
export function readBufferFiles({ json }: Gltf, context: DecodeContext): (Uint8Array | undefined)[] {
  const files = new Map<string, Uint8Array | undefined>();
  return json.buffers.map(({ uri }) => {
    const path = uri === undefined || isDataUri(uri) ? undefined : findUri(uri, context);
    if (path !== undefined && !files.has(path)) files.set(path, context.dependencies.read(path, MAX_WHOLE_FILE_BYTES));
    return path === undefined ? undefined : files.get(path);
  });
}

export function toFloats(values: Components, { componentType, normalized }: Item<'accessors'>): Float32Array {
  if (values instanceof Float32Array) return values;
  const floats = new Float32Array(values);
  const one = normalized && ONES[componentType];
  for (let at = 0; one && at < floats.length; at++) floats[at] = Math.max(floats[at] / one, -1);
  return floats;
}

/** What it gives may be a view of the file's bytes, or shared between callers: copy it before changing it. */
export class Accessors {
  private readonly views = new Map<number, Uint8Array>();
  private readonly floatsByIndex = new Map<number, Float32Array>();
  private readonly limit: number;
  private spent = 0;

  constructor(
    readonly gltf: Gltf,
    private readonly buffers: (Uint8Array | undefined)[],
    fileSize: number,
  ) {
    const stored = [...new Set(buffers)].reduce((sum, buffer) => sum + (buffer?.length ?? 0), fileSize);
    this.limit = Math.max(MIN_DECODED_BYTES, stored * DECODED_PER_STORED_BYTE);
  }

  /** Call before allocating as much as the file asks for. */
  spend(byteCount: number, owner: object): void {
    if ((this.spent += byteCount) <= this.limit) return;
    const cure = 'Export fewer objects or instances at a time.';
    this.gltf.fail(
      owner,
      `takes the decoded scene past ${formatBytes(this.limit)}, the limit for files of this size. ${cure}`,
    );
  }

  view(index: number, owner: object): Uint8Array {
    let bytes = this.views.get(index);
    if (bytes) return bytes;
    const view = this.gltf.item('bufferViews', index, owner);
    const packed = view.extensions?.KHR_meshopt_compression ?? view.extensions?.EXT_meshopt_compression;
    bytes = this.range(packed ?? view);
    if (packed) {
      this.spend(packed.count * packed.byteStride, view);
      bytes = decodeMeshopt(bytes, packed) ?? this.gltf.fail(view, 'has damaged meshopt data. Export the model again.');
    }
    this.views.set(index, bytes);
    return bytes;
  }

  /** The accessor, which must have one of these types. */
  accessor(index: number, owner: object, ...types: AccessorType[]): Item<'accessors'> {
    const accessor = this.gltf.item('accessors', index, owner);
    if (types.includes(accessor.type)) return accessor;
    return this.gltf.fail(owner, `needs ${types.join(' or ')} values, but accessors[${index}] has ${accessor.type}.`);
  }

  floats(index: number, owner: object, ...types: AccessorType[]): Float32Array {
    const accessor = this.accessor(index, owner, ...types);
    const floats = this.floatsByIndex.get(index) ?? toFloats(this.values(accessor), accessor);
    this.floatsByIndex.set(index, floats);
    return floats;
  }

  /** As `floats`, for values that no later step checks. */
  finite(index: number, owner: object, type: AccessorType): Float32Array {
    const floats = this.floats(index, owner, type);
    this.spend(floats.byteLength, owner);
    return floats.every(Number.isFinite)
      ? floats
      : this.gltf.fail(owner, `reads a value that is not a finite number from accessors[${index}].`);
  }

  values(accessor: Item<'accessors'>): Components {
    const { count, componentType, sparse } = accessor;
    const width = WIDTHS[accessor.type];
    const dense = this.elements(accessor, count, width, componentType);
    if (!sparse) return dense;
    const values = dense.slice();
    const indices = this.elements(sparse.indices, sparse.count, 1, sparse.indices.componentType);
    const changed = this.elements(sparse.values, sparse.count, width, componentType);
    indices.forEach((index, at) => {
      if (!(index >= 0 && index < count))
        this.gltf.fail(sparse, `changes element ${index} of an accessor that has ${formatCount(count)}.`);
      values.set(changed.subarray(at * width, (at + 1) * width), Math.floor(index) * width);
    });
    return values;
  }

  private range(owner: { buffer: number; byteOffset: number; byteLength: number }): Uint8Array {
    const { gltf } = this;
    const buffer = gltf.item('buffers', owner.buffer, owner);
    const { uri } = buffer;
    const bytes = (this.buffers[owner.buffer] ??=
      uri === undefined ? gltf.bin : isDataUri(uri) ? dataOf(uri) : undefined);
    if (!bytes && uri === undefined) gltf.fail(buffer, 'has no data: it names no file, and there is no binary chunk.');
    if (!bytes)
      return gltf.fail(
        buffer,
        `is the file “${fileNameOf(uri ?? '')}”, which was not found, cannot be read or is over 2 GiB. Put it beside the model.`,
      );
    const end = owner.byteOffset + owner.byteLength;
    if (end > bytes.length)
      gltf.fail(
        owner,
        `runs up to byte ${formatCount(end)} of a buffer that has ${countOf(bytes.length, 'byte')}. Is it cut short, or from another export?`,
      );
    return bytes.subarray(owner.byteOffset, end);
  }

  /** Packed tightly. Zeros where there is no buffer view. */
  private elements(place: Place, count: number, width: number, type: ComponentType): Components {
    const Values = COMPONENT_ARRAYS[type];
    const size = Values.BYTES_PER_ELEMENT;
    if (place.bufferView === undefined || count === 0) {
      this.spend(count * width * 4, place);
      return new Values(count * width);
    }
    const view = this.view(place.bufferView, place);
    const stride = this.gltf.json.bufferViews[place.bufferView].byteStride || width * size;
    const end = place.byteOffset + (count - 1) * stride + width * size;
    if (stride % size !== 0 || stride < width * size)
      this.gltf.fail(place, `has elements of ${width * size} bytes, which do not fit a stride of ${stride}.`);
    if (end > view.length)
      this.gltf.fail(
        place,
        `runs up to byte ${formatCount(end)} of a buffer view that has ${countOf(view.length, 'byte')}.`,
      );
    this.spend(count * width * 4, place);
    let bytes = view.subarray(place.byteOffset, end);
    if (bytes.byteOffset % size !== 0) bytes = new Uint8Array(bytes);
    const stored = new Values(bytes.buffer as ArrayBuffer, bytes.byteOffset, bytes.length / size);
    if (stride === width * size) return stored;
    const values = new Values(count * width);
    for (let to = 0, from = 0; to < values.length; from += stride / size)
      for (let column = 0; column < width; column++) values[to++] = stored[from + column];
    return values;
  }
}
