import fc from 'fast-check';
import { expect, test } from 'vitest';
import { arrayDraft } from '../../scripts/samples/arrayDraft';
import { UNEXPECTED } from '../../src/asset/diagnostics';
import { containerKind } from '../../src/homm5/container/header';
import { readBody } from '../../src/homm5/container/read';
import { MAX_RECORD_DEPTH } from '../../src/homm5/container/recordTree';
import { fileDraft, listDraft, newFileDraft, RecordDraft, u32Draft } from '../../src/homm5/container/writer';
import { openBytes, openPath } from '../support/assets';
import { corpusFiles, describeCorpus, expected, readCorpus } from '../support/corpus';
import { checkRecords } from '../support/records';

const hex = (bytes: Uint8Array) => Buffer.from(bytes).toString('hex');

/** Looks inside every record, so that every length is written anew, also where a leaf only seems to hold records. */
function openAll(draft: RecordDraft, depth = 7): RecordDraft {
  if (depth > 0) for (const child of draft.children) openAll(child, depth - 1);
  return draft;
}

test('a new file has the bytes that the format prescribes', () => {
  const file = newFileDraft([listDraft(2, []), new RecordDraft(3, Uint8Array.of(1))]).serialise();
  expect(hex(file)).toBe('040804000000' + '0116' + '020c' + '020800000000' + '030201' + '000002000500');
  expect(containerKind(file)).toBe('geometry');
});

test.each([
  [127, '07fe'],
  [128, '0701010000'],
])('a payload of %i bytes gets the header %s', (size, header) => {
  const file = new RecordDraft(0, [new RecordDraft(7, new Uint8Array(size))]).serialise();
  expect(hex(file.subarray(0, -size))).toBe(header);
});

test('any bytes are written back as they were, however deep they are opened', () => {
  const nearlyRecords = fc.uint8Array({ max: 9, maxLength: 80, size: 'max' });
  fc.assert(
    fc.property(
      fc.oneof(nearlyRecords, fc.uint8Array()),
      (bytes) => hex(openAll(fileDraft(bytes)).serialise()) === hex(bytes),
    ),
  );
});

test('growing a record corrects every length around it and leaves its neighbours alone', () => {
  const original = newFileDraft([
    new RecordDraft(9, [arrayDraft(2, 1, Uint8Array.of(5)), u32Draft(3, 77)]),
  ]).serialise();
  const draft = fileDraft(original);
  draft
    .child(1)
    .child(9)
    .put(arrayDraft(2, 300, new Uint8Array(300).fill(6)));
  const record = readBody(draft.serialise()).child(9, 'record');
  expect(record.child(2, 'array').array(1).bytes).toEqual(new Uint8Array(300).fill(6));
  expect(record.child(3, 'number').u32()).toBe(77);
});

test('a file of an unknown kind opens, with its nesting marked as a guess', async () => {
  const file = newFileDraft([new RecordDraft(9, [u32Draft(2, 7)]), new RecordDraft(8, new Uint8Array(6))]).serialise();
  expect((await openBytes('effect', file)).asset?.kind).toBe('container');
  const marks = (await checkRecords('effect', file))
    .filter(({ mark }) => mark)
    .map(({ tag, mark }) => `${tag} ${mark}`);
  expect(marks).toEqual(['9 guess', '2 unknown', '8 unknown']);
});

test('guessing stops at the nesting limit', async () => {
  let record = u32Draft(9, 1);
  for (let depth = 0; depth < 200; depth++) record = new RecordDraft(9, [record]);
  const records = await checkRecords('deep', newFileDraft([record]).serialise());
  expect(records.filter(({ mark }) => mark === 'guess')).toHaveLength(MAX_RECORD_DEPTH - 2);
});

test('a few bytes that declare a gigabyte are refused with the place', async () => {
  const { asset, diagnostics } = await openBytes('huge', Uint8Array.of(4, 8, 4, 0, 0, 0, 1, 1, 0, 0, 0x80, 9, 0));
  expect(asset).toBeUndefined();
  expect(diagnostics).toMatchObject([{ offset: 6, message: expect.stringContaining('declares 1,073,741,824 bytes') }]);
  expect(diagnostics[0].message).not.toContain(UNEXPECTED);
});

describeCorpus('the container in real files', () => {
  const { terrains, geometries } = expected('homm5');
  const files = [
    ...Object.keys(terrains).map((path) => [path, 'terrain']),
    ...Object.keys(geometries).map((path) => [path, 'geometry']),
  ];

  test.each(files)('%s is known by its head and is written back byte for byte', (path, kind) => {
    const bytes = readCorpus('homm5', path);
    expect(containerKind(bytes.subarray(0, 4096))).toBe(kind);
    expect(Buffer.compare(openAll(fileDraft(bytes), kind === 'terrain' ? 4 : 6).serialise(), bytes)).toBe(0);
  });

  test('AI geometry is named', async () => {
    const [path] = corpusFiles('homm5/data/bin/AIGeometries');
    expect((await openPath(path)).asset?.kind).toBe('ai-geometry');
  });
});
