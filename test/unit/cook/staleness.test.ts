import fs from 'node:fs';
import { join } from 'pathe';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { cookStateOf } from '../../../src/cook/stateOfFile';
import { contentsOf, filesIn, identitiesOf, metaOf, ppm, TETRAHEDRON, texturedTriangle } from '../../support/cooking';
import { tempFolder, writeFiles } from '../../support/files';
import { cook, stateOf } from './cook';

async function cookedFolder(extra = {}) {
  const folder = tempFolder({
    'a.ppm': ppm(1),
    'model.obj': texturedTriangle('model.mtl'),
    'model.mtl': 'newmtl skin\nmap_Kd a.ppm\nmap_Ks later.ppm\n',
    ...extra,
  });
  await cook(folder);
  return folder;
}

const editMeta = (folder, output, edit) => {
  const meta = metaOf(folder, output);
  edit(meta);
  writeFiles(folder, { [`${output}.meta`]: JSON.stringify(meta) });
};

describe('staleness', () => {
  test('a second cook writes nothing, even after every file was touched', async () => {
    const folder = await cookedFolder();
    for (const name of ['a.ppm', 'model.obj', 'model.mtl']) fs.utimesSync(join(folder, name), 2e9, 2e9);
    const before = identitiesOf(folder);
    expect((await cook(folder)).outcomes).toEqual({ 'a.ppm': 'unchanged', 'model.obj': 'unchanged' });
    expect(identitiesOf(folder)).toEqual(before);
  });

  test('a cook sees a change that keeps size and time stamp', async () => {
    const folder = await cookedFolder();
    fs.utimesSync(join(folder, 'a.ppm'), 1e9, 1e9);
    expect(await stateOf(folder, 'a.ppm')).toBe('Up to date');
    writeFiles(folder, { 'a.ppm': ppm(2) });
    fs.utimesSync(join(folder, 'a.ppm'), 1e9, 1e9);
    expect((await cook(folder)).outcomes).toEqual({ 'a.ppm': 'cooked', 'model.obj': 'unchanged' });
  });

  test.for([
    ['a.ppm', 'the source changed', (folder) => writeFiles(folder, { 'a.ppm': ppm(2) })],
    ['a.ppm', 'the output is missing', (folder) => fs.rmSync(join(folder, 'a.htex'))],
    ['a.htex', 'mips changed from true to false', (folder) => writeFiles(folder, { 'helio.json': '{"mips":false}' })],
    [
      'a.htex',
      'helio.texture changed from version 3',
      (folder) => editMeta(folder, 'a.htex', (meta) => (meta.importer.version = 3)),
    ],
    ['model.obj', 'model.mtl changed', (folder) => fs.appendFileSync(join(folder, 'model.mtl'), 'Kd 1 0 0\n')],
    ['model.hmesh', 'model.mtl is gone', (folder) => fs.rmSync(join(folder, 'model.mtl'))],
    ['model.obj', 'later.ppm has appeared', (folder) => writeFiles(folder, { 'later.ppm': ppm(3) })],
    [
      'model.obj',
      'a.ppm is cooked to another place',
      (folder) => writeFiles(folder, { 'helio.json': '{"exclude":"a.ppm"}' }),
    ],
  ])('%s is stale when %s, until it is cooked', async ([name, reason, change]) => {
    const folder = await cookedFolder();
    change(folder);
    expect(await stateOf(folder, name)).toContain(`Stale: ${reason}`);
    const before = identitiesOf(folder);
    expect(Object.values((await cook(folder, { check: true })).outcomes)).toContain('outdated');
    expect(identitiesOf(folder)).toEqual(before);
    await cook(folder);
    expect(await stateOf(folder, name)).toBe('Up to date');
  });

  test('either file tells of both, and other files of nothing', async () => {
    const folder = await cookedFolder();
    const state = await cookStateOf(join(folder, 'a.htex'));
    expect(state).toMatchObject({ source: join(folder, 'a.ppm'), output: join(folder, 'a.htex'), format: 'bc1' });
    expect(state?.psnr).toBeGreaterThan(30);
    expect(await cookStateOf(join(folder, 'a.ppm'))).toEqual(state);
    expect(await cookStateOf(join(folder, 'model.mtl'))).toBeUndefined();
  });

  test('a .meta that git gave CRLF line ends and an editor a byte-order mark still counts', async () => {
    const folder = await cookedFolder();
    writeFiles(folder, { 'a.htex.meta': `\ufeff${contentsOf(folder)['a.htex.meta'].replaceAll('\n', '\r\n')}` });
    expect(await stateOf(folder, 'a.ppm')).toBe('Up to date');
  });

  test('a renamed source takes over its renamed output', async () => {
    const folder = tempFolder({ 'a.ppm': ppm(1) });
    await cook(folder);
    for (const name of filesIn(folder)) fs.renameSync(join(folder, name), join(folder, `b${name.slice(1)}`));
    expect(await stateOf(folder, 'b.htex')).toBe('Stale: it was cooked from a.ppm');
    expect((await cook(folder)).outcomes).toEqual({ 'b.ppm': 'cooked' });
  });

  test('an orphan is listed and kept, also in a git-ignored output folder', async () => {
    const folder = tempFolder({ 'helio.json': '{"out":"out"}', '.gitignore': 'out/', 'art/a.ppm': ppm() });
    await cook(folder);
    fs.rmSync(join(folder, 'art/a.ppm'));
    expect((await cook(folder, { paths: ['art'], force: true })).outcomes).toEqual({ 'out/art/a.htex': 'listed' });
    expect(await stateOf(folder, 'out/art/a.htex')).toBe('Orphaned: its source ../../art/a.ppm is gone');
  });
});

describe('reimport', () => {
  test.for(['a.ppm', 'a.htex', 'a.htex.meta'])('from %s keeps the recorded options', async (name) => {
    const folder = tempFolder({ 'a.ppm': ppm(1) });
    await cook(folder, { flags: { compress: false } });
    expect(await stateOf(folder, 'a.ppm')).toBe('Up to date');
    writeFiles(folder, { 'a.ppm': ppm(2), 'helio.json': '{"mips":false}' });
    expect((await cook(folder, { keeps: 'options', paths: [name] })).outcomes).toEqual({ 'a.ppm': 'cooked' });
    expect(metaOf(folder, 'a.htex').meta).toMatchObject({ format: 'rgba8', mipCount: 4 });
    await cook(folder, { keeps: 'flags', skipsNew: true });
    expect(metaOf(folder, 'a.htex').meta).toMatchObject({ format: 'rgba8', mipCount: 1 });
  });

  test('a refresh cooks what has a record or a project, wherever --out put it', async () => {
    const folder = tempFolder({ 'a.ppm': ppm(1), 'logo.ppm': ppm(2), 'game/helio.json': '', 'game/b.ppm': ppm(3) });
    await cook(folder, { paths: ['a.ppm'], out: join(folder, 'build') });
    writeFiles(folder, { 'a.ppm': ppm(4) });
    expect((await cook(folder, { keeps: 'flags', skipsNew: true })).outcomes).toEqual({
      'a.ppm': 'cooked',
      'game/b.ppm': 'cooked',
    });
    expect(filesIn(folder).filter((name) => name.endsWith('.htex'))).toEqual(['build/a.htex', 'game/b.htex']);
  });
});

describe('nothing is lost', () => {
  test.for([
    ['Edited', (folder) => fs.appendFileSync(join(folder, 'a.htex'), '!')],
    ['Foreign', (folder) => fs.rmSync(join(folder, 'a.htex.meta'))],
    ['Foreign', (folder) => writeFiles(folder, { 'a.htex.meta': 'fileFormatVersion: 2' })],
    ['Foreign', (folder) => editMeta(folder, 'a.htex', (meta) => (meta.metaVersion = 2))],
    ['Foreign', (folder) => editMeta(folder, 'a.htex', (meta) => (meta.uses = [7]))],
  ])('an output that is %s is replaced only by force (%#)', async ([label, change]) => {
    const folder = await cookedFolder();
    change(folder);
    writeFiles(folder, { 'a.ppm': ppm(2) });
    expect(await stateOf(folder, 'a.ppm')).toContain(label);
    const before = contentsOf(folder);
    for (const request of [{}, { isUnattended: true }])
      expect((await cook(folder, request)).outcomes['a.ppm']).toBe('refused');
    expect((await cook(folder, { force: true, only: [join(folder, 'other.htex')] })).results).toEqual([]);
    expect(contentsOf(folder)).toEqual(before);
    expect((await cook(folder, { force: true })).outcomes['a.ppm']).toBe('cooked');
  });

  const spoil = async (edit, hasOutput) => {
    const folder = await cookedFolder();
    writeFiles(folder, { 'a.htex.meta': edit(contentsOf(folder)['a.htex.meta']) });
    if (!hasOutput) fs.rmSync(join(folder, 'a.htex'));
    return folder;
  };

  describe.for([true, false])('beside an output that is right or missing (there: %s)', (hasOutput) => {
    test.for([
      ['another program', () => 'fileFormatVersion: 2\nguid: 1234\n'],
      ['another program', () => '{"uuid": "1234"}'],
      ['a newer Helio', (text) => text.replace('"metaVersion": 1', '"metaVersion": 10')],
    ])('a .meta of %s is replaced only by force', async ([owner, edit]) => {
      const folder = await spoil(edit, hasOutput);
      const before = contentsOf(folder);
      expect((await cook(folder)).results[0]).toMatchObject({
        outcome: 'refused',
        reason: expect.stringContaining(owner),
      });
      expect(contentsOf(folder)).toEqual(before);
      expect((await cook(folder, { force: true, only: [join(folder, 'a.htex')] })).outcomes).toEqual({
        'a.ppm': 'cooked',
      });
    });

    test.for([() => '', (text) => text.slice(0, 9), (text) => `<<<<<<< HEAD\n${text}`])(
      'a damaged .meta of ours is repaired (%#)',
      async (edit) => {
        const folder = await spoil(edit, hasOutput);
        expect((await cook(folder)).outcomes['a.ppm']).toBe('cooked');
        expect(await stateOf(folder, 'a.ppm')).toBe('Up to date');
      },
    );
  });

  test('a foreign output that equals the result is adopted', async () => {
    const folder = await cookedFolder();
    const before = contentsOf(folder);
    fs.rmSync(join(folder, 'a.htex.meta'));
    expect((await cook(folder)).outcomes['a.ppm']).toBe('cooked');
    expect(contentsOf(folder)).toEqual(before);
  });

  test('bad sources fail and keep their outputs, while the rest cook', async () => {
    const folder = await cookedFolder({ 'b.ppm': ppm(2), 'c.obj': TETRAHEDRON });
    const before = contentsOf(folder);
    writeFiles(folder, {
      'a.ppm': ppm(1).subarray(0, 50),
      'b.ppm': 'P3 1 1 255 0 0 300\n',
      'c.obj': `${TETRAHEDRON}f 1 2 9\n`,
      'd.ppm': ppm(),
    });
    const { outcomes, results } = await cook(folder);
    expect(outcomes).toMatchObject({ 'a.ppm': 'failed', 'b.ppm': 'failed', 'c.obj': 'failed', 'd.ppm': 'cooked' });
    expect(JSON.stringify(results)).not.toContain('Unexpected');
    for (const name of ['a.htex', 'b.htex', 'c.hmesh', 'a.htex.meta'])
      expect(contentsOf(folder)[name]).toBe(before[name]);
  });

  test.for([1, 2])('a disk that fills at write %i leaves the old pair and no debris', async (failing) => {
    const folder = await cookedFolder();
    writeFiles(folder, { 'a.ppm': ppm(2) });
    const before = contentsOf(folder);
    const write = fs.writeFileSync;
    let count = 0;
    const spy = vi.spyOn(fs, 'writeFileSync').mockImplementation((...values) => {
      if (++count === failing) throw Object.assign(new Error(), { code: 'ENOSPC' });
      write(...values);
    });
    onTestFinished(() => spy.mockRestore());
    const { results } = await cook(folder);
    expect(results[0].diagnostics).toMatchObject([
      {
        file: join(folder, failing === 1 ? 'a.htex' : 'a.htex.meta'),
        message: 'It cannot be written. The disk is full.',
      },
    ]);
    expect(contentsOf(folder)).toEqual(before);
  });

  test.for([true, false])('a kill between the two renames is no edit (cooked before: %s)', async (wasCooked) => {
    const folder = tempFolder({ 'a.ppm': ppm(1) });
    if (wasCooked) await cook(folder);
    writeFiles(folder, { 'a.ppm': ppm(2) });
    const rename = fs.renameSync;
    const spy = vi
      .spyOn(fs, 'renameSync')
      .mockImplementation((from, to) => void (String(to).endsWith('.meta') || rename(from, to)));
    await cook(folder).finally(() => spy.mockRestore());
    writeFiles(folder, { 'a.ppm': ppm(3) });
    expect(await stateOf(folder, 'a.ppm')).toBe('Stale: its last cook was interrupted');
    expect((await cook(folder, { isUnattended: true })).outcomes).toEqual({ 'a.ppm': 'cooked' });
    expect(filesIn(folder)).toEqual(['a.htex', 'a.htex.meta', 'a.ppm']);
  });

  test('a .meta that cannot be replaced makes no edit of the new output', async () => {
    const folder = await cookedFolder();
    writeFiles(folder, { 'a.ppm': ppm(2) });
    const rename = fs.renameSync;
    const spy = vi.spyOn(fs, 'renameSync').mockImplementation((from, to) => {
      if (String(to).endsWith('.meta')) throw Object.assign(new Error(), { code: 'EROFS' });
      rename(from, to);
    });
    expect((await cook(folder).finally(() => spy.mockRestore())).outcomes['a.ppm']).toBe('failed');
    writeFiles(folder, { 'a.ppm': ppm(3) });
    expect((await cook(folder)).outcomes['a.ppm']).toBe('cooked');
    expect(filesIn(folder).filter((name) => name.endsWith('.tmp'))).toEqual([]);
  });

  test.for(['a.pnm', 'A.pnm'])('a.ppm and %s share an output, which is an error', async (twin) => {
    const folder = tempFolder({ 'a.ppm': ppm(1), [twin]: ppm(2), 'b.ppm': ppm(3) });
    expect((await cook(folder, { force: true })).outcomes).toEqual({
      'a.ppm': 'failed',
      [twin]: 'failed',
      'b.ppm': 'cooked',
    });
    expect((await cook(folder, { paths: ['a.ppm'] })).outcomes).toEqual({ 'a.ppm': 'cooked' });
    const [second] = (await cook(folder, { paths: [twin] })).results;
    expect(second.diagnostics[0].message).toContain('is the output of a.ppm');
  });

  test('in Restricted Mode, helio.json cannot lead a cook out of the workspace', async () => {
    const folder = tempFolder({ 'work/helio.json': '{"out":"../away"}', 'work/a.ppm': ppm() });
    const { outcomes } = await cook(folder, { paths: ['work'], confinedTo: [join(folder, 'work')] });
    expect(outcomes).toEqual({ 'work/a.ppm': 'failed' });
    expect(filesIn(folder)).toHaveLength(2);
  });
});
