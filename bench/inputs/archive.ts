// A ZIP writer as plain as the one that made the game's data.pak: its member count wraps, and it has no ZIP64 record.
import { crc32, deflateRawSync } from 'node:zlib';

export interface PlainMember {
  name: string;
  content: string | Uint8Array;
  isStored?: boolean;
  /** Local time, to two seconds. */
  modified?: Date;
}

function dosStamp(time: Date): number {
  const day = ((time.getFullYear() - 1980) << 9) | ((time.getMonth() + 1) << 5) | time.getDate();
  return day * 0x10000 + ((time.getHours() << 11) | (time.getMinutes() << 5) | (time.getSeconds() >> 1));
}

function* pieces(members: Iterable<PlainMember>): Generator<Buffer> {
  const directory: Buffer[] = [];
  let offset = 0;
  for (const { name, content, isStored, modified = new Date(2007, 9, 5, 12) } of members) {
    const [bytes, nameBytes] = [Buffer.from(content), Buffer.from(name)];
    const packed = isStored ? bytes : deflateRawSync(bytes);
    const shared = Buffer.alloc(26);
    shared.writeUInt16LE(20, 0);
    shared.writeUInt16LE(0x800, 2);
    shared.writeUInt16LE(isStored ? 0 : 8, 4);
    [dosStamp(modified), crc32(bytes), packed.length, bytes.length].forEach((value, at) =>
      shared.writeUInt32LE(value, 6 + at * 4),
    );
    shared.writeUInt16LE(nameBytes.length, 22);
    const place = Buffer.alloc(14);
    place.writeUInt32LE(offset, 10);
    directory.push(Buffer.concat([Buffer.from('PK\x01\x02\x14\0'), shared, place, nameBytes]));
    const local = Buffer.concat([Buffer.from('PK\x03\x04'), shared, nameBytes, packed]);
    yield local;
    offset += local.length;
  }
  const listing = Buffer.concat(directory);
  const end = Buffer.concat([Buffer.from('PK\x05\x06'), Buffer.alloc(18)]);
  for (const field of [8, 10]) end.writeUInt16LE(directory.length & 0xffff, field);
  end.writeUInt32LE(listing.length, 12);
  end.writeUInt32LE(offset, 16);
  yield* [listing, end];
}

export function plainZip(members: Iterable<PlainMember>): Buffer {
  return Buffer.concat([...pieces(members)]);
}
