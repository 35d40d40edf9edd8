// Writes an uncompressed Granny 2 file, with the fields that Helio reads and no description of its types.
import { crc32 } from 'node:zlib';
import type { Bone, Curve, Transform } from '../../src/asset/animation';

export interface AnimationDraft {
  duration: number;
  /** By the bone's name. The curves are B-splines, and one that is left out is the identity. */
  tracks: Record<string, Partial<Record<keyof Transform, Curve>>>;
  marks?: { time: number; name: string }[];
}

const MAGIC = Buffer.from('b867b0caf86db10f84728c7e5e19001e', 'hex');
const TABLE = 88;
const DATA = TABLE + 44;

/** Fills in the field at an offset. */
type Field = (at: number) => void;

export function grannyBytes(bones: Bone[], animation?: AnimationDraft): Uint8Array {
  const words: number[] = [];
  const fixups: number[] = [];
  const allocate = (size: number): number => (words.push(...Array(Math.ceil(size / 4)).fill(0)) - Math.ceil(size / 4)) * 4;
  const raw = (values: Uint32Array): Field => (at) => values.forEach((value, index) => (words[at / 4 + index] = value));
  const int = (value: number): Field => raw(Uint32Array.of(value));
  const floats = (values: ArrayLike<number>): Field => raw(new Uint32Array(Float32Array.from(values).buffer));
  const fields = (byOffset: Record<number, Field>): Field => (at) =>
    Object.entries(byOffset).forEach(([offset, field]) => field(at + Number(offset)));
  const pointer = (size: number, items: Field[]): Field => (at) => {
    const target = allocate(size * items.length);
    fixups.push(at, 0, target);
    items.forEach((item, index) => item(target + index * size));
  };
  const array = (size: number, items: Field[]): Field => fields({ 0: int(items.length), 4: pointer(size, items) });
  const list = (size: number, items: Field[]): Field => array(4, items.map((item) => pointer(size, [item])));
  const text = (value: string): Field => {
    const padded = new Uint32Array((value.length >> 2) + 1);
    Buffer.from(padded.buffer).write(value);
    return pointer(padded.byteLength, [raw(padded)]);
  };
  const numbers = (values: Float32Array): Field => array(4, Array.from(values, (value) => floats([value])));
  const curve = (one?: Curve): Field =>
    fields(one ? { 0: int(Number(one.interpolation)), 4: numbers(one.times), 12: numbers(one.values) } : {});

  const bone = ({ name, parent, position, rotation, scale: [x, y, z], inverseBind }: Bone): Field =>
    fields({ 0: text(name), 4: int(parent), 12: floats([...position, ...rotation, x, 0, 0, 0, y, 0, 0, 0, z, ...inverseBind]) });
  const clip = ({ duration, tracks, marks = [] }: AnimationDraft): Field => {
    const trackFields = Object.entries(tracks).map(([name, { position, rotation, scale }]) =>
      fields({ 0: text(name), 4: curve(position), 24: curve(rotation), 44: curve(scale) }),
    );
    const markFields = marks.map(({ time, name }) => fields({ 0: floats([time]), 4: text(name) }));
    const group = { 0: text(bones[0].name), 12: array(64, trackFields), 28: array(12, [fields({ 4: array(8, markFields) })]) };
    return fields({ 4: floats([duration, 1 / 30]), 16: list(136, [fields(group)]) });
  };
  fields({
    28: list(12, [fields({ 0: text(bones[0].name), 4: array(156, bones.map(bone)) })]),
    76: list(24, animation ? [clip(animation)] : []),
  })(allocate(92));

  const size = words.length * 4;
  const section = [0, DATA, size, size, 4, size, size, DATA + size, fixups.length / 3, 0, 0];
  const body = Buffer.from(Uint32Array.from([...section, ...words, ...fixups]).buffer);
  const header = [DATA, 0, 0, 0, 6, TABLE + body.length, crc32(body), TABLE - 32, 1, 0, 0, 0, 0, 0x80000013, 0, 0, 0, 0];
  return new Uint8Array(Buffer.concat([MAGIC, Buffer.from(Uint32Array.from(header).buffer), body]));
}
