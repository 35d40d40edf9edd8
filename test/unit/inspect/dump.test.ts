import { join } from 'pathe';
import { expect, test } from 'vitest';
import { dump, type DumpOptions } from '../../../src/viewers/inspect/dump/dump';
import { DumpOutput } from '../../../src/viewers/inspect/dump/output';
import { memoryFiles, testContext } from '../../support/assets';
import { helio, tempFolder } from '../../support/files';
import { gradientPpm, terrainWithCells } from '../../support/inspected';

interface Dumped {
  hex: string;
  elided?: number;
  children?: Dumped[];
}

const flatten = (records: Dumped[]): Dumped[] =>
  records.flatMap((record) => [record, ...flatten(record.children ?? [])]);

async function dumped(name: string, bytes: Uint8Array, options: DumpOptions) {
  const pieces: Buffer[] = [];
  const terminal = { write: async (piece: Uint8Array) => void pieces.push(Buffer.from(piece)), escape: String };
  await dump(`/${name}`, options, testContext({ files: memoryFiles({ [`/${name}`]: bytes }) }), terminal);
  return Buffer.concat(pieces).toString();
}

const terrain = terrainWithCells(12, 9);

test.each([
  ['GroundTerrain.bin', {}, terrain],
  ['GroundTerrain.bin', { all: true }, terrain],
  ['GroundTerrain.bin', { depth: 2 }, terrain],
  ['cut.ppm', {}, gradientPpm().subarray(0, 500)],
  ['plain', {}, Uint8Array.from({ length: 1_200_001 }, (_, at) => at * 7)],
])('both hex dumps of %s with %j give the file back', async (name, options, bytes) => {
  const digits = Buffer.from(bytes).toString('hex');
  let read = '';
  const misplaced = (await dumped(name, bytes, { ...options, hex: true }))
    .trimEnd()
    .split('\n')
    .filter((row) => {
      const offset = read.length / 2;
      read += row.slice(10, 58).replaceAll(' ', '');
      return parseInt(row.slice(0, 8), 16) !== offset;
    });
  expect(misplaced).toEqual([]);
  expect(read.toLowerCase() === digits).toBe(true);

  const { records } = JSON.parse(await dumped(name, bytes, { ...options, hex: true, json: true }));
  expect(
    flatten(records)
      .map(({ hex }) => hex)
      .join('') === digits,
  ).toBe(true);
});

test('a row has the form that xxd’s users know, past 4 GB too', async () => {
  let text = '';
  const output = new DumpOutput(async (bytes) => void (text += Buffer.from(bytes)));
  output.hexRows(Buffer.from('0123456789abcdef\0\x7f~'), 0x12_ffff_fff8, 10);
  await output.flush();
  expect(text.split('\n')).toEqual([
    '12FFFFFFF8  30 31 32 33 34 35 36 37 38 39 61 62 63 64 65 66  0123456789abcdef',
    `1300000008  00 7F 7E${' '.repeat(41)}..~`,
    '',
  ]);
});

test('long lists are elided unless all is asked for', async () => {
  const cells = async (options: DumpOptions): Promise<Dumped[]> =>
    JSON.parse(await dumped('GroundTerrain.bin', terrain, { record: '/1/1/16', json: true, ...options })).records[0]
      .children;
  expect((await cells({})).map(({ elided }) => elided)).toEqual([undefined, undefined, undefined, 79, undefined]);
  expect(await cells({ all: true })).toHaveLength(83);
});

test('the command narrows to a record, and says what there is in place of a missing one', () => {
  const cwd = tempFolder({ 'GroundTerrain.bin': terrain });
  const found = helio(['dump', 'GroundTerrain.bin', '--record', '/1/1/2'], { cwd });
  expect(found.stdout.trimEnd().split('\n').slice(1)).toEqual([
    expect.stringMatching(/^00000010 +6 .* u32 +\/1\/1\/2 +12$/),
  ]);
  expect(found).toMatchObject({ status: 0, stderr: '' });
  const missing = helio(['dump', 'GroundTerrain.bin', '--record', '/1/1/6'], { cwd });
  expect(missing).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('/1/1 holds 2, 3, 5, 7, 16.'),
  });
  expect(helio(['dump', 'GroundTerrain.bin', '--depth', '0'], { cwd }).status).toBe(2);
});

test('a damaged file is dumped up to its fault and fails, and its text cannot steer the terminal', () => {
  const folder = tempFolder({ 'a.ppm': 'P6\n# \x1b]0;title\x07\n4 4\n255\nabc' });
  const { status, stdout, stderr } = helio(['dump', join(folder, 'a.ppm')]);
  expect(stdout).toMatch(/title[^]*\[fault\]/);
  expect(stdout).not.toContain('\x1b');
  expect(stderr).toContain('error');
  expect(status).toBe(1);
});
