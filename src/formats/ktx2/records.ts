import { markedBytes, parent, type RecordNode } from '../../asset/records';
import { faceName } from '../../asset/texture';
import { memorySource } from '../../io/byteSource';
import { fieldRecords, leaf, readStruct, sizeOf, structRecord } from '../struct';
import { mipRecord } from '../surfaces/records';
import {
  DESCRIPTOR,
  HEADER,
  isStoredPlainly,
  keysOf,
  type Ktx2Header,
  LEVEL,
  LEVELS_OFFSET,
  MAGIC_BYTES,
  readHeader,
  SUPERCOMPRESSIONS,
  surfacesIn,
} from './header';
import { VK_FORMATS } from './vkFormats';

function levelRecord(file: Buffer, header: Ktx2Header, mip: number): RecordNode {
  const { offset, size } = header.levels[mip];
  const surfaces = mip < header.mipCount ? surfacesIn(header, mip) : [];
  const level: RecordNode = {
    ...leaf(`Mip ${mip}`, offset, size, surfaces[0] && `${surfaces[0].width} × ${surfaces[0].height}`),
    tag: `mip${mip}`,
    region: surfaces[0] && { kind: 'surface', face: 0, mip },
  };
  if (!isStoredPlainly(header) || size !== header.faces * surfaces[0]?.size || offset + size > file.length)
    return level;
  const faces = surfaces.map((surface) => mipRecord(header.storage, surface, memorySource(file)));
  if (faces.length === 1) return faces[0];
  const shape = { isCube: header.fields.faceCount === 6, faceCount: header.faces };
  return parent(
    level,
    faces.map((record, face) => ({ ...record, tag: `face${face}`, name: faceName(shape, face) })),
  );
}

/** What the header points to. */
function sectionsOf(file: Buffer, header: Ktx2Header): RecordNode[] {
  const { descriptorOffset, descriptorSize, keysOffset, keysSize, globalDataOffset, globalDataSize } = header.fields;
  const samples = leaf(
    'Samples',
    descriptorOffset + sizeOf(DESCRIPTOR),
    Math.max(0, descriptorSize - sizeOf(DESCRIPTOR)),
  );
  const keys = Array.from(keysOf(file, header.fields), ({ key, value, offset, size }) =>
    leaf(key, offset, size, value, 'text'),
  );
  return [
    parent(leaf('Format descriptor', descriptorOffset, descriptorSize), [
      ...fieldRecords(file, descriptorOffset, DESCRIPTOR),
      samples,
    ]),
    parent(leaf('Keys and values', keysOffset, keysSize), keys),
    leaf('Codebooks', globalDataOffset, globalDataSize),
    ...header.levels.map((_, mip) => levelRecord(file, header, mip)),
  ];
}

export function* records(file: Buffer): Generator<RecordNode> {
  yield leaf('Magic', 0, MAGIC_BYTES, 'KTX 20');
  const { vkFormat, supercompression } = readStruct(file, MAGIC_BYTES, HEADER);
  const notes = { vkFormat: VK_FORMATS.at(vkFormat), supercompression: SUPERCOMPRESSIONS.at(supercompression) };
  yield structRecord('Header', file, MAGIC_BYTES, HEADER, notes);
  const header = readHeader(file);
  const index = header.levels.map((_, mip) =>
    structRecord(`Mip ${mip}`, file, LEVELS_OFFSET + mip * sizeOf(LEVEL), LEVEL),
  );
  let at = LEVELS_OFFSET + index.length * sizeOf(LEVEL);
  yield parent(leaf('Mip index', LEVELS_OFFSET, at - LEVELS_OFFSET), index);
  for (const section of sectionsOf(file, header).sort((a, b) => a.offset - b.offset)) {
    if (section.size === 0) continue;
    if (section.offset > at && section.offset <= file.length) yield markedBytes('padding', at, section.offset - at);
    yield section;
    at = section.offset + section.size;
  }
}
