// A binary header's layout is written once, and gives both its values and its records.
import { parent, type RecordNode } from '../asset/records';
import { endsEarly } from './imageFaults';

const SIZES = { u8: 1, u16: 2, u16be: 2, u24: 3, i32: 4, u32: 4, u32be: 4, u64: 8 };

/** Its fields in file order, named in camel case. */
export type Struct = Readonly<Record<string, keyof typeof SIZES>>;

export function sizeOf(struct: Struct): number {
  return Object.values(struct).reduce((size, type) => size + SIZES[type], 0);
}

function readField(file: Buffer, at: number, type: Struct[string]): number {
  if (type === 'u64') return Number(file.readBigUInt64LE(at));
  if (type === 'i32') return file.readInt32LE(at);
  return type.endsWith('be') ? file.readUIntBE(at, SIZES[type]) : file.readUIntLE(at, SIZES[type]);
}

export function readStruct<Fields extends Struct>(
  file: Buffer,
  offset: number,
  struct: Fields,
  where = 'inside its header',
): Record<keyof Fields, number> {
  const values: Record<string, number> = {};
  for (const [name, type] of Object.entries(struct)) {
    if (offset + SIZES[type] > file.length) throw endsEarly(file, where);
    values[name] = readField(file, offset, type);
    offset += SIZES[type];
  }
  return values as Record<keyof Fields, number>;
}

export function leaf(name: string, offset: number, size: number, value?: string, type = 'bytes'): RecordNode {
  return { tag: name.toLowerCase().replace(/[^a-z\d]+/g, '-') || '-', name, type, offset, size, value };
}

/** `notes` say what some of the numbers mean. */
export function fieldRecords<Fields extends Struct>(
  file: Buffer,
  offset: number,
  struct: Fields,
  notes: Partial<Record<keyof Fields, string>> = {},
): RecordNode[] {
  return Object.entries(readStruct(file, offset, struct)).map(([key, value]) => {
    const name = key[0].toUpperCase() + key.slice(1).replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
    const size = SIZES[struct[key]];
    offset += size;
    return leaf(name, offset - size, size, notes[key] ? `${value} (${notes[key]})` : String(value), struct[key]);
  });
}

export function structRecord(name: string, ...fields: Parameters<typeof fieldRecords>): RecordNode {
  return parent(leaf(name, fields[1], sizeOf(fields[2]), undefined, 'struct'), fieldRecords(...fields));
}

/** The start of some text in a file, on one line. */
export function textPreview(bytes: Buffer): string {
  return bytes
    .toString('utf8', 0, 200)
    .replace(/\p{Cc}+/gu, ' ')
    .trim();
}
