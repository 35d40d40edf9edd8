import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, copyFileSync, readFileSync, rmSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'pathe';
import { describe, expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../../../scripts/project';
import { contentsOf, filesIn, lutImporter, metaOf, ppm, TETRAHEDRON, texturedTriangle } from '../../support/cooking';
import { corpusPath, describeCorpus } from '../../support/corpus';
import { helio, tempFolder, writeFiles } from '../../support/files';

const cook = (cwd, ...parameters) => helio(['cook', ...parameters], { cwd });
const jsonLines = ({ stdout }) =>
  stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

describe('helio cook', () => {
  test('gives the same bytes in any folder and with any number of threads', () => {
    const sources = {
      'helio.json': '{"out":"out"}',
      'm/m.obj': texturedTriangle('m.mtl'),
      'm/m.mtl': 'newmtl skin\nmap_Kd ../0.ppm\nbump C:\\art\\missing.ppm\nnorm ../1.ppm\n',
      ...Object.fromEntries([0, 1, 2, 3, 4, 5].map((seed) => [`${seed}.ppm`, ppm(seed, 5 + seed * 3, 60)])),
    };
    const [first, second] = [tempFolder(sources), join(tempFolder(), 'deeper/still')];
    writeFiles(second, sources);
    expect(cook(first, '.').status).toBe(0);
    expect(cook(join(second, 'm'), '..', '--jobs', '3').stderr).toContain('7 cooked, 1 warning.');
    expect(contentsOf(second)).toEqual(contentsOf(first));
  });

  test('a check repeats the warnings of the cook, and --strict fails on them and on an orphan', () => {
    const folder = tempFolder({
      'helio.json': '{"out":"out"}',
      'art/m.obj': texturedTriangle('m.mtl'),
      'art/m.mtl': 'newmtl skin\nmap_Kd gone.ppm\n',
      'art/a.ppm': ppm(),
    });
    const warning = /^art\/m\.mtl:2: warning: .*gone\.ppm.*/m.exec(cook(folder, '.').stderr)[0];
    expect(cook(folder, '.', '--check')).toMatchObject({ status: 0, stderr: expect.stringContaining(warning) });
    expect(cook(folder, '.', '--strict')).toMatchObject({ status: 1, stderr: expect.stringContaining(warning) });
    writeFiles(folder, { 'art/gone.ppm': ppm() });
    expect(cook(folder, '.', '--strict').status).toBe(0);
    rmSync(join(folder, 'art/a.ppm'));
    expect([cook(folder, '.', '--check').status, cook(folder, '.', '--check', '--strict').status]).toEqual([0, 1]);
  });

  test.for([
    [{ 'a.txt': '' }, 'Name a folder'],
    [{ '.git/HEAD': '', '.gitignore': 'art', 'art/a.ppm': ppm() }, 'no source'],
  ])('a check that finds no source fails', ([files, cure]) => {
    const folder = tempFolder(files);
    expect(cook(folder, '.', '--check')).toMatchObject({ status: 1, stderr: expect.stringContaining(cure) });
    expect(cook(folder, '.').status).toBe(0);
  });

  test('exits 1 for a stale, poor, foreign or bad asset, each named with its reason', () => {
    const folder = tempFolder({ 'a.ppm': ppm(1), 'rough.ppm': ppm(1, 8, 120), 'helio.json': '{"format":"bc1"}' });
    expect(cook(folder, '.', '--check')).toMatchObject({
      status: 1,
      stdout: 'a.ppm: Not cooked\nrough.ppm: Not cooked\n',
    });
    expect(cook(folder, '.').stdout).toMatch(/^a\.ppm → a\.htex \(\d\d\.\d\d dB, BC1, 203 bytes → 88 bytes\)\n/);
    expect(cook(folder, '.', '--check')).toEqual({ status: 0, stdout: '', stderr: '2 up to date.\n' });

    const poor = cook(folder, '.', '--check', '--min-psnr', '33', '--json');
    expect(poor.status).toBe(1);
    expect(jsonLines(poor)).toMatchObject([
      { source: 'a.ppm', output: 'a.htex', outcome: 'unchanged' },
      { source: 'rough.ppm', outcome: 'failed' },
    ]);

    writeFiles(folder, { 'a.htex': 'mine', 'b.obj': 'v 0 0 0\nf 1 2 3\n' });
    const { status, stderr } = cook(folder, '.');
    expect(status).toBe(1);
    expect(stderr).toContain('a.ppm: error: a.htex was changed after it was cooked, so it is kept.');
    expect(stderr).toContain('b.obj:2: error:');
    expect(cook(folder, 'a.htex', '--force').status).toBe(0);
  });

  test.for([
    [],
    ['.', '--target', 'phone'],
    ['.', '--format', 'bc1,dxt5'],
    ['.', '--min-psnr', 'x'],
    ['.', '--watch', '--force'],
  ])('exits 2 for wrong usage (%#)', (parameters) => {
    expect(cook(tempFolder(), ...parameters).status).toBe(2);
  });

  test('takes every option of helio.json', () => {
    const folder = tempFolder({ 'a.ppm': ppm(1, 20) });
    const flags = '--role data --format bc1,rgba8 --container dds --max-size 8 --no-mips --premultiply --json'.split(
      ' ',
    );
    expect(jsonLines(cook(folder, '.', ...flags))).toMatchObject([
      {
        output: 'a.dds',
        role: 'data',
        roleReason: 'an option sets it',
        options: { format: ['bc1', 'rgba8'], premultiply: true },
      },
    ]);
    expect(metaOf(folder, 'a.dds').meta).toMatchObject({ width: 8, mipCount: 1 });
  });

  test('finishes its work and keeps its status when nobody reads what it prints', async () => {
    const statusOf = async (sources) => {
      const cwd = tempFolder(sources);
      const child = spawn(process.execPath, [join(ROOT, 'dist/cli.js'), 'cook', '.'], { cwd });
      for (const pipe of [child.stdout, child.stderr]) pipe.destroy();
      const [status] = await once(child, 'exit');
      expect(filesIn(cwd)).toContain('a.htex');
      return status;
    };
    expect([await statusOf({ 'a.ppm': ppm() }), await statusOf({ 'a.ppm': ppm(), 'b.ppm': 'P6' })]).toEqual([0, 1]);
  });

  test('an output whose importer is not loaded is no orphan, and --strict does not pass it', () => {
    const folder = tempFolder({ 'lut.cjs': lutImporter(), 'a.lut': 'abc', 'b.ppm': ppm() });
    cook(folder, '.', '--importer', 'lut.cjs');
    const stderr = expect.stringMatching(/^a\.hlut: warning: .* the importer of a\.lut, .*, is not loaded/);
    expect(cook(folder, '.', '--check')).toMatchObject({ status: 0, stdout: '', stderr });
    expect(cook(folder, '.', '--check', '--strict')).toMatchObject({ status: 1, stderr });
  });

  test('runs another module’s importer, and a thread that dies fails its one job', () => {
    const folder = tempFolder({
      'lut.cjs': lutImporter(),
      'a.lut': 'abc',
      'b.lut': 'exit',
      'c.lut': 'throw',
      'd.lut': 'd',
    });
    const run = (...paths) => jsonLines(cook(folder, ...paths, '--importer', 'lut.cjs', '--jobs', '1', '--json'));
    expect(run('.')).toMatchObject([
      { outcome: 'cooked', output: 'a.hlut' },
      { outcome: 'failed', diagnostics: [{ message: expect.stringContaining('worker thread stopped') }] },
      { outcome: 'failed', diagnostics: [{ message: expect.stringContaining('no good') }] },
      { outcome: 'cooked' },
    ]);
    expect(run('a.lut')).toMatchObject([{ outcome: 'unchanged' }]);
    writeFiles(folder, { 'extra.txt': 'x' });
    expect(run('a.hlut')).toMatchObject([{ outcome: 'cooked', reason: 'extra.txt has appeared' }]);
    expect(contentsOf(folder)['a.hlut']).toBe('xcba');
  });

  test('--watch cooks changes and new folders, and keeps an edited output', async () => {
    const folder = tempFolder({ 'a.ppm': ppm(1), 'b.ppm': ppm(2) });
    const child = spawn(process.execPath, [join(ROOT, 'dist/cli.js'), 'cook', '.', '--watch'], { cwd: folder });
    const exited = once(child, 'exit');
    onTestFinished(() => void child.kill());
    let printed = '';
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (printed += chunk));
    const hears = (text) => expect.poll(() => printed, { timeout: 60_000 }).toContain(text);
    await hears('Watching');
    appendFileSync(join(folder, 'b.htex'), 'mine');
    writeFiles(folder, { 'a.ppm': ppm(3), 'b.ppm': ppm(4), 'new/c.obj': TETRAHEDRON });
    for (const text of ['the source changed', 'new/c.hmesh', 'b.htex was changed']) await hears(text);
    writeFiles(folder, { 'helio.json': '{"mips":false}' });
    await hears('mips changed');
    child.kill();
    await exited;
    expect(metaOf(folder, 'a.htex').meta.mipCount).toBe(1);
    expect(contentsOf(folder)['b.htex']).toMatch(/mine$/);
    expect(printed.match(/b\.htex was changed/g)).toHaveLength(1);
  });
});

describe('the library', () => {
  const library = () => createRequire(import.meta.url)(join(ROOT, 'dist/index.js'));
  const context = { target: 'desktop', compress: true };

  test('cooks bytes synchronously, by extension in any case', () => {
    const registry = library().defaultRegistry();
    expect(registry.run('A.PPM', ppm(), context)).toMatchObject({ importerId: 'helio.texture', runtimeExt: '.htex' });
    expect(registry.run('a.obj', Buffer.from(TETRAHEDRON), context).payload).toHaveLength(132);
    expect(() => registry.resolve('dir.ppm/notes')).toThrow('dir.ppm/notes');
  });

  test('refuses an option that it does not know the value of', () => {
    expect(() =>
      library()
        .defaultRegistry()
        .run('a.ppm', ppm(), { ...context, target: 'Mobile' }),
    ).toThrow('target must be desktop or mobile, not "Mobile".');
  });

  test('lets an importer have an extension that is not reserved', () => {
    const registry = library().defaultRegistry();
    registry.register({ id: 'mine', version: 1, extensions: ['.dds'] });
    expect(registry.resolve('a.dds').id).toBe('mine');
  });

  test('refuses a taken extension, naming both importers, and changes nothing', () => {
    const registry = library().defaultRegistry();
    expect(() => registry.register({ id: 'mine', version: 1, extensions: ['.lut', '.OBJ'] })).toThrow(
      /mine.*helio\.mesh/,
    );
    expect(() => registry.resolve('a.lut')).toThrow();
  });
});

describeCorpus('the reference importer’s sources', () => {
  test('cook to the sizes of its outputs, which are replaced only by force', () => {
    const folder = tempFolder();
    for (const name of ['glow.ppm', 'rock.obj', 'rock.hmesh'])
      copyFileSync(corpusPath('cooked', name), join(folder, name));
    const sizeOf = (name) => statSync(join(folder, name)).size;
    expect(cook(folder, '.').status).toBe(1);
    expect(readFileSync(join(folder, 'rock.hmesh'))).toEqual(readFileSync(corpusPath('cooked/rock.hmesh')));
    expect(sizeOf('glow.htex')).toBe(43_756);
    expect(cook(folder, '.', '--force', '--no-compress').status).toBe(0);
    expect([sizeOf('glow.htex'), sizeOf('rock.hmesh'), filesIn(folder).length]).toEqual([349_576, 132, 6]);
  });
});
