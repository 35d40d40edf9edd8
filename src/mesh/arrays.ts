import { AssetError } from '../asset/diagnostics';

type NumberArray = Uint8Array | Uint16Array | Int32Array | Uint32Array | Float32Array | Float64Array;

/** Pages that are never written cost no memory, while every copy does, so arrays grow in few, large steps. */
const GROWTH = 4;

function allocateLike<T extends NumberArray>(array: T, length: number): T {
  try {
    return new (array.constructor as new (length: number) => T)(length);
  } catch {
    throw new AssetError('There is not enough memory for this model. Close other programs, or split the model.');
  }
}

/** A copy with room for at least `length` elements. */
export function grown<T extends NumberArray>(array: T, length: number): T {
  const larger = allocateLike(array, Math.max(length, array.length * GROWTH));
  larger.set(array);
  return larger;
}

/** The elements at `sources`, each `width` numbers wide. An inner loop would cost more than the copying. */
export function gather<T extends NumberArray>(array: T, width: 1 | 2 | 3 | 4, sources: Uint32Array): T {
  const gathered = allocateLike(array, sources.length * width);
  for (let index = 0, to = 0; index < sources.length; index++) {
    const from = sources[index] * width;
    gathered[to++] = array[from];
    if (width > 1) gathered[to++] = array[from + 1];
    if (width > 2) gathered[to++] = array[from + 2];
    if (width > 3) gathered[to++] = array[from + 3];
  }
  return gathered;
}

/** 0, 1, 2 and so on. */
export function sequence(length: number): Uint32Array {
  const numbers = new Uint32Array(length);
  for (let index = 0; index < length; index++) numbers[index] = index;
  return numbers;
}

/** A growing list of 32-bit integers. */
export class IntList {
  data = new Int32Array(64);
  length = 0;

  /** Adds `count` elements for the caller to fill, and gives the index of the first. It may replace `data`. */
  extend(count: number): number {
    const first = this.length;
    this.length = first + count;
    if (this.length > this.data.length) this.data = grown(this.data, this.length);
    return first;
  }

  push(value: number): void {
    const index = this.extend(1);
    this.data[index] = value;
  }

  /** A view, not a copy. */
  unsigned(): Uint32Array {
    return new Uint32Array(this.data.buffer, 0, this.length);
  }
}

/** The indices whose key is k are `members[starts[k]]` up to `members[starts[k + 1]]`, in rising order. */
export interface Buckets {
  starts: Uint32Array;
  members: Uint32Array;
}

export function bucketsByKey(keys: Uint32Array, keyCount: number): Buckets {
  const starts = new Uint32Array(keyCount + 1);
  for (let index = 0; index < keys.length; index++) starts[keys[index]]++;
  for (let key = 1; key <= keyCount; key++) starts[key] += starts[key - 1];
  const members = new Uint32Array(keys.length);
  for (let index = keys.length - 1; index >= 0; index--) members[--starts[keys[index]]] = index;
  return { starts, members };
}

/** Numbers the vertices of one range of indices from 0, in time that does not depend on how many others there are. */
export class LocalNumbers {
  /** One more than each vertex's number. Zero throughout between calls. */
  private numbers = new Uint32Array(0);
  private sources = new Uint32Array(0);

  /** Fills `target`, and gives the vertex that each number stands for, valid until the next call. */
  renumber(indices: Uint32Array, target: Uint32Array, vertexCount: number): Uint32Array {
    if (vertexCount > this.numbers.length)
      [this.numbers, this.sources] = [grown(this.numbers, vertexCount), grown(this.sources, vertexCount)];
    const { numbers, sources } = this;
    let count = 0;
    for (let at = 0; at < indices.length; at++) {
      const vertex = indices[at];
      if (numbers[vertex] === 0) sources[(numbers[vertex] = ++count) - 1] = vertex;
      target[at] = numbers[vertex] - 1;
    }
    for (let at = 0; at < count; at++) numbers[sources[at]] = 0;
    return sources.subarray(0, count);
  }
}
