import { readdirSync, readFileSync, statSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import {
  TextReader,
  Uint8ArrayReader,
  Uint8ArrayWriter,
  ZipWriter,
  type ZipWriterConstructorOptions,
} from '@zip.js/zip.js';
import fc from 'fast-check';
import { join } from 'pathe';
import { describe, expect, test } from 'vitest';
import { plainZip } from '../../../bench/inputs/archive';
import { withArchives } from '../../../src/formats/zip/archiveFileSystem';
import { openArchive, selectMembers } from '../../../src/formats/zip/archiveIndex';
import { extractMembers } from '../../../src/formats/zip/extract';
import { toDiagnostic, UNEXPECTED } from '../../../src/asset/diagnostics';
import { readRange } from '../../../src/io/byteSource';
import { disk } from '../../../src/io/disk';
import { type FileSystem, readFile, withSource } from '../../../src/io/fileSystem';
import { UNWATCHED_TASK } from '../../../src/io/task';
import { memoryFiles, openBytes, openPath } from '../../support/assets';
import { cases } from '../../support/corpus';
import { helio, tempFolder } from '../../support/files';
import { zipOf } from '../../support/homm5';

const text = async (files: FileSystem, path: string) => Buffer.from(await readFile(files, path)).toString();
const failureOf = (zip: Uint8Array, name: string) =>
  readFile(memoryFiles({ '/a.pak': zip }), `/a.pak/${name}`).then(
    () => 'no failure',
    (error) => toDiagnostic(error).message,
  );
const entryOffset = (zip: Buffer) => zip.indexOf('PK\x01\x02');

describe('reading', () => {
  test('gives back what another library wrote, with any of its options', async () => {
    const name = fc.stringMatching(/^[a-z][a-zя (]{0,6}[a-z](\/[a-zé]{1,4})?\.bin$/);
    const members = fc.dictionary(name, fc.uint8Array({ maxLength: 300 }), { maxKeys: 4 });
    const options = fc.record({
      level: fc.constantFrom(0, 6),
      zip64: fc.boolean(),
      dataDescriptor: fc.boolean(),
      extendedTimestamp: fc.boolean(),
    });
    const lastModDate = new Date(2011, 10, 30, 23, 59, 58);
    const property = fc.asyncProperty(members, options, async (contents, chosen) => {
      const writer = new ZipWriter(new Uint8ArrayWriter(), { ...chosen, lastModDate, useWebWorkers: false });
      for (const [path, bytes] of Object.entries(contents)) await writer.add(path, new Uint8ArrayReader(bytes));
      const files = memoryFiles({ '/a.h5u': await writer.close(Buffer.from('a comment')) });
      const { directory } = await openArchive(files, '/a.h5u');
      expect(directory.members.map((member) => member.name)).toEqual(Object.keys(contents));
      for (const [path, bytes] of Object.entries(contents)) {
        expect(await readFile(files, `/a.h5u/${path}`)).toEqual(bytes);
        expect((await files.stat(`/a.h5u/${path}`))?.modifiedMs).toBe(lastModDate.getTime());
      }
    });
    await fc.assert(property, { numRuns: 25 });
  });

  test('lists all 84,312 members when the 16-bit count has wrapped', async () => {
    const zip = plainZip(
      Array.from({ length: 84_312 }, (_, at) => ({ name: `d${at % 9}/${at}`, content: `${at}`, isStored: true })),
    );
    expect(zip.readUInt16LE(zip.length - 12)).toBe(18_776);
    const files = memoryFiles({ '/data.pak': zip });
    const { directory } = await openArchive(files, '/data.pak');
    expect([directory.members.length, directory.fault]).toEqual([84_312, undefined]);
    expect(await text(files, '/data.pak/d8/84311')).toBe('84311');
  });

  test('is a tree of folders, with letter case ignored, backslashes as slashes, and archives in archives', async () => {
    const inner = zipOf({ 'deep/x.txt': 'deep' });
    const files = memoryFiles({
      '/mods.zip/m.h5u': zipOf({ 'Bin\\a': '1', 'bin/b': '2', 'bin/B': '3', 'in.pak': inner }),
    });
    expect(await files.list('/mods.zip/m.h5u')).toEqual([
      { name: 'Bin', type: 'directory' },
      { name: 'in.pak', type: 'file' },
    ]);
    const read = (name: string) => text(files, `/mods.zip/m.h5u/${name}`);
    expect(await Promise.all(['BIN/A', 'bin/b', 'bin/B', 'in.pak/deep/x.txt'].map(read))).toEqual([
      '1',
      '2',
      '3',
      'deep',
    ]);
    expect(await files.stat('/mods.zip/m.h5u/bin/c')).toBeUndefined();
    await expect(read('bin')).rejects.toMatchObject({ code: 'EISDIR' });
  });

  test.for([
    ['from Windows', 0, 0],
    ['from Unix', 3, 0],
    ['marked as Unicode', 0, 0x800],
  ] as const)('reads a name %s that is no UTF-8 as Cyrillic', async ([, system, flags]) => {
    const zip = zipOf({ 'abc.txt': '' });
    zip[entryOffset(zip) + 5] = system;
    zip.writeUInt16LE(flags, entryOffset(zip) + 8);
    zip.set([0x8c, 0xa8, 0xe0], entryOffset(zip) + 46);
    expect(await memoryFiles({ '/a.pak': zip }).list('/a.pak')).toEqual([{ name: 'Мир.txt', type: 'file' }]);
  });

  test.for([
    ['a.txt', 'é.txt'],
    ['before.txt', 'a.txt'],
  ])('takes a Unicode name that was made for %s only if the member still has that name', async ([madeFor, name]) => {
    const field = Buffer.concat([Buffer.of(1, 0, 0, 0, 0), Buffer.from('é.txt')]);
    field.writeUInt32LE(crc32(madeFor), 1);
    const zip = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false });
    await zip.add('a.txt', new TextReader(''), { extraField: new Map([[0x7075, field]]) });
    expect(await memoryFiles({ '/a.pak': await zip.close() }).list('/a.pak')).toEqual([{ name, type: 'file' }]);
  });

  test('reads by position, keeps no file open, and lists again only when the archive changes', async () => {
    const large = { name: 'large', content: new Uint8Array(4_000_000).fill(7), isStored: true };
    const path = join(tempFolder({ 'a.pak': plainZip([large]) }), 'a.pak');
    const seen = { bytes: 0, open: 0 };
    const files = withArchives({
      ...disk,
      async open(name) {
        const source = await disk.open(name);
        seen.open++;
        return {
          size: source.size,
          readInto: (target, offset) => ((seen.bytes += target.length), source.readInto(target, offset)),
          close: () => (seen.open--, source.close()),
        };
      },
    });
    const index = await openArchive(files, path);
    const tail = await withSource(files, `${path}/large`, (source) => readRange(source, 3_999_998, 10));
    expect([...tail]).toEqual([7, 7]);
    expect(seen.bytes).toBeLessThan(70_000);
    expect(seen.open).toBe(0);
    expect(await openArchive(files, path)).toBe(index);
    writeFileSync(path, zipOf({ other: 'new' }));
    expect(await text(files, `${path}/other`)).toBe('new');
  });
});

describe('a bad archive', () => {
  const content = 'some text that deflates '.repeat(9);

  test.each([true, false])('names a CRC fault (stored: %s)', async (isStored) => {
    const zip = plainZip([{ name: 'a.txt', content, isStored }]);
    zip[entryOffset(zip) + 16] ^= 1;
    expect(await failureOf(zip, 'a.txt')).toContain('a.txt is damaged: its CRC does not match');
  });

  test.each([
    [24, 3_000_000_000, 'above the limit of 1 GB'],
    [24, 900_000_000, 'cannot unpack to 900 MB'],
    [24, 10, 'does not inflate to the 10 bytes'],
    [20, 1_000_000, 'runs past the end'],
    [10, 14, 'compressed with LZMA'],
    [42, 3, 'its header is not where'],
  ])('with field %i set to %i says: %s', async (field, value, message) => {
    const zip = zipOf({ 'a.txt': content });
    zip.writeUInt32LE(value, entryOffset(zip) + field);
    expect(await failureOf(zip, 'a.txt')).toContain(message);
  });

  test.each<ZipWriterConstructorOptions>([{ zipCrypto: true }, {}])(
    'that is encrypted lists, and says so (%o)',
    async (options) => {
      const writer = new ZipWriter(new Uint8ArrayWriter(), { ...options, password: 'x', useWebWorkers: false });
      await writer.add('a.txt', new TextReader(content));
      const zip = await writer.close();
      expect((await openBytes('a.pak', zip)).diagnostics[0].message).toContain('the archive is encrypted');
      expect(await failureOf(zip, 'a.txt')).toContain('a.txt is encrypted');
    },
  );

  test('keeps the members in front of a fault in its directory', async () => {
    const zip = zipOf({ a: '1', b: '2' });
    const second = zip.lastIndexOf('PK\x01\x02');
    zip[second] = 0;
    expect(await openBytes('a.pak', zip)).toMatchObject({
      asset: { members: [{ name: 'a' }] },
      diagnostics: [{ severity: 'error', offset: second }],
    });
  });

  test('is explained at every truncation and for every changed byte', async () => {
    const zip = plainZip([
      { name: 'd/a', content },
      { name: 'b', content: 'stored', isStored: true },
    ]);
    for (let at = 0; at < zip.length; at++) {
      expect((await openBytes('a.pak', zip.subarray(0, at))).diagnostics[0].message).not.toContain(UNEXPECTED);
      const changed = Buffer.from(zip).fill(zip[at] ^ 0xff, at, at + 1);
      const messages = [await failureOf(changed, 'd/a'), await failureOf(changed, 'b')];
      expect(JSON.stringify([messages, (await openBytes('a.pak', changed)).diagnostics])).not.toContain(UNEXPECTED);
    }
  });
});

describe('extraction', () => {
  const extract = async (folder: string, force = false) =>
    extractMembers(await selectMembers(withArchives(disk), join(folder, 'a.h5m')), join(folder, 'out'), {
      files: disk,
      force,
      task: UNWATCHED_TASK,
    });
  const tree = (folder: string) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .map((name) => join(name))
      .sort();

  test.for([
    [false, ['UI/a', 'ui/a']],
    [true, ['ui/a', 'UI/a']],
  ] as const)('lets the newest of two spellings win where they are one file (force: %s)', async ([force, names]) => {
    const writer = new ZipWriter(new Uint8ArrayWriter());
    for (const name of names)
      await writer.add(name, new TextReader(name), { lastModDate: new Date(name === 'ui/a' ? 2020 : 2010, 0) });
    const folder = tempFolder({ 'a.h5m': await writer.close(), 'out/UI/other': '' });
    // A link stands in for a disk that ignores letter case.
    if (!statSync(join(folder, 'out/ui'), { throwIfNoEntry: false }))
      symlinkSync(join(folder, 'out/UI'), join(folder, 'out/ui'), 'junction');
    expect(await extract(folder, force)).toMatchObject({ written: 1, diagnostics: [{ severity: 'warning' }] });
    expect(readFileSync(join(folder, 'out/UI/a'), 'utf8')).toBe('ui/a');
  });

  test('names the members that it cannot write: an older one of the same name, and a nameless one', async () => {
    const member = (name: string, year: number) => ({ name, content: String(year), modified: new Date(year, 0) });
    const folder = tempFolder({ 'a.h5m': plainZip([member('d/a', 2020), member('d\\a', 2010), member('/', 2010)]) });
    expect((await extract(folder)).diagnostics).toMatchObject([
      { severity: 'error' },
      { severity: 'warning', message: expect.stringContaining('d/a is in the archive more than once') },
    ]);
    expect(readFileSync(join(folder, 'out/d/a'), 'utf8')).toBe('2020');
  });

  test('writes nothing outside its folder', async () => {
    const names = ['../up', 'a/../../up', '..\\up', 'a\\..\\..\\up', 'C:/up', 'C:up', '.. /up', 'a:stream'];
    const folder = tempFolder({
      'a.h5m': zipOf(Object.fromEntries([...names, '/rooted', 'ok'].map((name) => [name, 'x']))),
    });
    const { written, diagnostics } = await extract(folder, true);
    expect([written, diagnostics.length]).toEqual([2, names.length]);
    expect(tree(folder)).toEqual(['a.h5m', 'out', 'out/ok', 'out/rooted']);
  });

  test.skipIf(process.platform === 'win32')('does not write through links, even when forced', async () => {
    const zip = zipOf({ 'link/new': 'x', 'link/deeper/new': 'x', 'dangling/new': 'x', file: 'x', 'inner/new': 'x' });
    const folder = tempFolder({ 'a.h5m': zip, 'elsewhere/precious': 'mine', 'out/real/keep': '' });
    const links = { link: '../elsewhere', dangling: '../nowhere', file: '../elsewhere/precious', inner: 'real' };
    for (const [name, target] of Object.entries(links)) symlinkSync(target, join(folder, 'out', name));
    expect(await extract(folder)).toMatchObject({ written: 1, kept: ['file'], diagnostics: { length: 3 } });
    await extract(folder, true);
    expect(readdirSync(folder).sort()).toEqual(['a.h5m', 'elsewhere', 'out']);
    expect(tree(join(folder, 'elsewhere'))).toEqual(['precious']);
    expect(readFileSync(join(folder, 'elsewhere/precious'), 'utf8')).toBe('mine');
  });

  test('leaves no file of a damaged member, and writes the others', async () => {
    const zip = plainZip([
      { name: 'bad', content: 'abc', isStored: true },
      { name: 'good', content: '' },
    ]);
    zip[zip.indexOf('abc')] ^= 1;
    const folder = tempFolder({ 'a.h5m': zip });
    expect((await extract(folder)).diagnostics[0].message).toContain('bad is damaged');
    expect(tree(join(folder, 'out'))).toEqual(['good']);
  });

  test('refuses members that share their bytes', async () => {
    const zip = zipOf({ a: 'x', b: 'y' });
    for (const entry of [entryOffset(zip), zip.lastIndexOf('PK\x01\x02')])
      zip.writeUInt32LE(zip.length - 40, entry + 20);
    await expect(extract(tempFolder({ 'a.h5m': zip }))).rejects.toThrow('ZIP bomb');
  });
});

describe('the command line', () => {
  const modified = new Date(2006, 4, 16, 10, 30);
  const zip = zipOf({ 'Maps/A/name.txt': 'new', 'Maps/AB/\x1b[2J': '', 'top.txt': 'top' }, modified);

  test('lists an archive or a folder in it, with control characters spelt out', () => {
    const cwd = tempFolder({ 'a.h5m': zip, 'quake.pak': 'PACK1234' });
    expect(helio(['ls', 'a.h5m'], { cwd }).stdout).toBe('Maps/A/name.txt\nMaps/AB/\\x1b[2J\ntop.txt\n');
    expect(helio(['ls', '-l', 'a.h5m/maps/a'], { cwd }).stdout).toBe('         3  2006-05-16 10:30  Maps/A/name.txt\n');
    expect(helio(['ls', 'quake.pak'], { cwd })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('a Quake archive'),
    });
  });

  test('extracts with the members’ times, and over existing files only with --force', () => {
    const cwd = tempFolder({ 'a.h5m': zipOf({ 'A/name.txt': 'new', top: 'top' }, modified), 'out/A/name.txt': 'mine' });
    const name = join(cwd, 'out/A/name.txt');
    utimesSync(name, 1, 1);
    expect(helio(['extract', 'a.h5m', 'out'], { cwd })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('--force'),
    });
    expect([readFileSync(name, 'utf8'), readFileSync(join(cwd, 'out/top'), 'utf8')]).toEqual(['mine', 'top']);
    expect(helio(['extract', 'a.h5m', 'out', '--force'], { cwd }).status).toBe(0);
    expect([readFileSync(name, 'utf8'), statSync(name).mtimeMs]).toEqual(['new', modified.getTime()]);
  });
});

cases.describe('names in another code page', () => {
  test.each([
    ['names-utf8-unmarked.h5u', 'utf-8', 'Остров'],
    ['names-437.h5u', '437', 'Drachenhöhle'],
    ['names-gbk.h5u', 'gbk', '地形'],
  ])('%s names the assumption, and reads as %s when told', (name, codePage, folder) => {
    expect(helio(['ls', cases.path(name)]).stderr).toMatch(/866.*--code-page/);
    const told = helio(['ls', cases.path(name), '--code-page', codePage]);
    expect(told).toEqual({ status: 0, stdout: `Maps/${folder}/name.txt\n`, stderr: '' });
  });
});

test('a small archive whose document has millions of elements is refused at the limit', async () => {
  const files = memoryFiles({ '/a.h5m': zipOf({ 'map.xdb': `<A>${'<a/>'.repeat(2_000_001)}</A>` }) });
  expect((await openPath('/a.h5m/map.xdb', { files })).diagnostics[0].message).toContain('limit of 2,000,000 elements');
});
