// The objects in a decompressed Granny file. One table of layouts serves the decoder and the record tree. A file also
// describes its own types, but some real files leave that empty.
import { formatCount } from '../../asset/description';
import { AssetError } from '../../asset/diagnostics';
import { dataView } from '../../io/byteSource';
import { decodeText } from '../../io/text';
import { type Container, damaged, OLD_LAYOUT, readPointers } from './container';

/** Pointers may share a target, so a small file can stand for a great deal. Real files share next to nothing. */
const MAX_READ_PER_BYTE = 8;
/** Real files have up to about 1,000 bones and tracks. */
const MAX_OBJECTS = 200_000;

export interface Layout<Value = unknown> {
  type: string;
  size: number;
  /** Of a structure: each one's offset and layout. */
  fields?: Record<string, [number, Layout]>;
  /** @param label Says what the value is a part of. */
  read(file: ObjectReader, at: number, label: string): Value;
}

/** Values of one layout, end to end, that a pointer led to. */
export interface Run {
  offset: number;
  label: string;
  layout: Layout;
  values: ArrayLike<unknown>;
}

class ObjectReader {
  readonly view: DataView;
  readonly runs: Run[] = [];
  private bytesLeft: number;
  private objectsLeft = MAX_OBJECTS;

  constructor(
    readonly bytes: Uint8Array,
    readonly pointers: Map<number, number>,
  ) {
    this.view = dataView(bytes);
    this.bytesLeft = bytes.length * MAX_READ_PER_BYTE;
  }

  /** Where the pointer at `field` leads, once it is sure that `count` values fit there. */
  follow(field: number, count: number, size: number, label: string): number {
    const offset = this.pointers.get(field) ?? (count === 0 ? 0 : undefined);
    if (offset === undefined) throw damaged(`The pointer to the ${label} is null`, field);
    if (count < 0 || offset + count * size > this.bytes.length)
      throw damaged(`The ${label} cannot have ${formatCount(count)} entries, which would not fit in the file`, field);
    if ((this.bytesLeft -= count * size) < 0)
      throw damaged('Its pointers lead to the same data again and again', field);
    return offset;
  }

  values<Value>(field: number, count: number, layout: Layout<Value>, label: string): Value[] {
    const offset = this.follow(field, count, layout.size, label);
    if ((this.objectsLeft -= count) < 0)
      throw new AssetError(`The file has more than ${formatCount(MAX_OBJECTS)} objects, which is the limit.`, {
        offset: field,
      });
    const values = Array.from({ length: count }, (_, index) => layout.read(this, offset + index * layout.size, label));
    this.runs.push({ offset, label, layout, values });
    return values;
  }
}

const i32: Layout<number> = { type: 'i32', size: 4, read: ({ view }, at) => view.getInt32(at, true) };

const f32: Layout<number> = {
  type: 'f32',
  size: 4,
  read({ view }, at, label) {
    const value = view.getFloat32(at, true);
    if (Number.isFinite(value)) return value;
    throw damaged(`A number in the ${label} is ${value}`, at);
  },
};

const floats = <Values extends number[]>(length: number): Layout<Values> => ({
  type: `f32[${length}]`,
  size: 4 * length,
  read: (file, at, label) => Array.from({ length }, (_, index) => f32.read(file, at + index * 4, label)) as Values,
});

const floatArray: Layout<Float32Array> = {
  type: 'array of f32',
  size: 8,
  read(file, at, label) {
    const count = i32.read(file, at, label);
    const offset = file.follow(at + 4, count, 4, label);
    const values = new Float32Array(count);
    for (let index = 0; index < count; index++) values[index] = f32.read(file, offset + index * 4, label);
    file.runs.push({ offset, label, layout: f32, values });
    return values;
  },
};

const text: Layout<string> = {
  type: 'string',
  size: 4,
  read(file, at, label) {
    const offset = file.pointers.get(at);
    if (offset === undefined) return '';
    const size = file.bytes.indexOf(0, offset) + 1 - offset;
    if (size <= 0) throw damaged(`The ${label} has no end`, at);
    const value = decodeText(file.bytes.subarray(file.follow(at, size, 1, label), offset + size - 1));
    file.runs.push({ offset, label: 'text', layout: { ...text, size }, values: [value] });
    return value;
  },
};

const arrayOf = <Value>(element: Layout<Value>): Layout<Value[]> => ({
  type: `array of ${element.type}`,
  size: 8,
  read: (file, at, label) => file.values(at + 4, i32.read(file, at, label), element, label),
});

/** An array of pointers. */
const listOf = <Value>(element: Layout<Value>): Layout<Value[]> =>
  arrayOf({
    type: `pointer to ${element.type}`,
    size: 4,
    read: (file, at, label) => file.values(at, 1, element, label)[0],
  });

/** A value also has its offset, as `at`. Its name comes first, so that it can label the other fields. */
function structure<Value>(
  type: string,
  size: number,
  fields: { [Name in keyof Value]: [number, Layout<Value[Name]>] },
): Layout<Value & { at: number }> {
  const entries = Object.entries<[number, Layout]>(fields);
  const read = (file: ObjectReader, at: number, outer: string): Value & { at: number } => {
    const value: Record<string, unknown> = { at };
    for (const [field, [offset, layout]] of entries) {
      const owner = typeof value.name === 'string' ? `${type} ${value.name.slice(-80)}` : outer;
      value[field] = layout.read(file, at + offset, `${field} of ${owner}`);
    }
    return value as Value & { at: number };
  };
  return { type, size, fields, read };
}

const BONE = structure('bone', 156, {
  name: [0, text],
  parent: [4, i32],
  position: [12, floats<[number, number, number]>(3)],
  rotation: [24, floats<[number, number, number, number]>(4)],
  scale: [40, floats(9)],
  inverseBind: [76, floats(16)],
});
const SKELETON = structure('skeleton', 12, { name: [0, text], bones: [4, arrayOf(BONE)] });
const CURVE = structure('curve', 20, { degree: [0, i32], knots: [4, floatArray], controls: [12, floatArray] });
const TRACK = structure('track', 64, {
  name: [0, text],
  position: [4, CURVE],
  rotation: [24, CURVE],
  scale: [44, CURVE],
});
const MARK = structure('mark', 8, { time: [0, f32], text: [4, text] });
const TEXT_TRACK = structure('text track', 12, { name: [0, text], marks: [4, arrayOf(MARK)] });

// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- The layouts are the type.
function rootLayout(isOld: boolean) {
  const group = structure('track group', isOld ? 128 : 136, {
    name: [0, text],
    tracks: [12, arrayOf(TRACK)],
    textTracks: [isOld ? 20 : 28, arrayOf(TEXT_TRACK)],
  });
  const animation = structure('animation', isOld ? 20 : 24, {
    name: [0, text],
    duration: [4, f32],
    timeStep: [8, f32],
    groups: [isOld ? 12 : 16, listOf(group)],
  });
  return structure('root', 92, {
    source: [8, text],
    skeletons: [28, listOf(SKELETON)],
    animations: [76, listOf(animation)],
  });
}

export type GrannyRoot = ReturnType<ReturnType<typeof rootLayout>['read']>;
export type GrannyCurve = ReturnType<typeof CURVE.read>;

/** @param runs Gets what was read, also where a fault stops the reading. */
export function readObjects(container: Container, runs?: Run[]): GrannyRoot {
  const { root, pointers } = readPointers(container);
  // The root's pointer is in the header, where no fix-up can be.
  const file = new ObjectReader(container.bytes, pointers.set(0, root));
  try {
    return file.values(0, 1, rootLayout(container.layout === OLD_LAYOUT), 'file')[0];
  } finally {
    for (const run of runs ? file.runs : []) runs?.push(run);
  }
}
