import fs, { readFileSync, rmSync } from 'node:fs';
import { join } from 'pathe';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { ROOT } from '../../../scripts/project';
import { globTest, parseConfig } from '../../../src/cook/config/projects';
import { listAssets } from '../../../src/cook/listing';
import { UNWATCHED_TASK } from '../../../src/io/task';
import { openPath } from '../../support/assets';
import { filesIn, metaOf, ppm, TETRAHEDRON, texturedTriangle } from '../../support/cooking';
import { tempFolder, writeFiles } from '../../support/files';
import { cook, stateOf } from './cook';

const images = (...names) => Object.fromEntries(names.map((name, index) => [name, ppm(index)]));

describe('a folder cook', () => {
  const tree = () =>
    tempFolder({
      '.git/info/exclude': 'private/\n',
      '.gitignore': 'build/\r\n*.pgm\r\n/game/old\r\n',
      'game/art/.gitignore': '!kept.pgm\ndraft*\n',
      'game/terrain.json': '{}',
      'game/planes/terrain.json': '{}',
      'game/planes/original.bin': '',
      'game/main.obj': new Uint8Array([0x64, 0x86, 3, 0, 0, 0]),
      'game/Rock.OBJ': TETRAHEDRON,
      ...images(
        ...['a.ppm', 'x.pgm', 'art/kept.pgm', 'art/draft1.ppm', 'art/old/b.ppm', 'old/c.ppm', 'build/d.ppm'].map(
          (name) => `game/${name}`,
        ),
        ...[
          '.cache/e.ppm',
          '._a.ppm',
          'node_modules/f.ppm',
          'planes/height.png',
          'planes/more/h.ppm',
          'private/g.ppm',
        ].map((name) => `game/${name}`),
      ),
    });

  test('skips what is ignored, hidden, installed, exported or compiled', async () => {
    const { outcomes, leftOut } = await cook(tree(), { paths: ['game'] });
    expect(Object.keys(outcomes)).toEqual([
      'game/Rock.OBJ',
      'game/a.ppm',
      'game/art/kept.pgm',
      'game/art/old/b.ppm',
      'game/planes/more/h.ppm',
    ]);
    expect(leftOut).toMatchObject({ ignored: 2, working: 1 });
  });

  test('takes an ignored folder or file that is named, and names what it cannot take', async () => {
    const paths = ['game/build', 'game/x.pgm', 'game/main.obj', '.gitignore', 'nothing.ppm'];
    const { outcomes, results, diagnostics } = await cook(tree(), { paths });
    expect(outcomes).toEqual({ 'game/build/d.ppm': 'cooked', 'game/main.obj': 'failed', 'game/x.pgm': 'cooked' });
    expect(results[1].diagnostics[0].message).toContain('compiler');
    expect(diagnostics.map(({ message }) => message)).toEqual([
      expect.stringContaining('No importer claims'),
      'There is no such file or folder.',
    ]);
  });

  test.for([
    [['art'], ['a.htex', 'ui/b.htex']],
    [['art/ui/b.ppm'], ['b.htex']],
    [
      ['art/ui', 'more/a.ppm'],
      ['art/ui/b.htex', 'more/a.htex'],
    ],
  ])('--out mirrors %j', async ([paths, outputs]) => {
    const [folder, out] = [tempFolder(images('art/a.ppm', 'art/ui/b.ppm', 'more/a.ppm')), tempFolder()];
    await cook(folder, { paths, out });
    expect(filesIn(out).filter((name) => name.endsWith('.htex'))).toEqual(outputs);
    expect(await stateOf(out, outputs[0])).toBe('Up to date');
  });

  test('lists the worst texture first', async () => {
    const folder = tempFolder({ 'a.ppm': ppm(1), 'b.ppm': ppm(1, 8, 120), 'c.obj': TETRAHEDRON });
    await cook(folder, { flags: { format: 'bc1' } });
    writeFiles(folder, { 'd.ppm': ppm() });
    const { assets, total, tally } = await listAssets({ paths: [folder], order: 'psnr', limit: 2 }, UNWATCHED_TASK);
    expect(assets.map(({ source }) => source)).toEqual([join(folder, 'b.ppm'), join(folder, 'a.ppm')]);
    expect([total, tally]).toEqual([4, '1 not cooked · 3 up to date']);
  });
});

describe('helio.json', () => {
  test('changing one rule cooks only what it matches and affects', async () => {
    const config = (mips) => JSON.stringify({ out: 'out', rules: [{ match: 'ui/**', mips }] });
    const folder = tempFolder({ ...images('a.ppm', 'ui/b.ppm'), 'ui/c.obj': TETRAHEDRON, 'helio.json': config(true) });
    await cook(folder);
    writeFiles(folder, { 'helio.json': config(false) });
    expect((await cook(folder)).outcomes).toEqual({
      'a.ppm': 'unchanged',
      'ui/b.ppm': 'cooked',
      'ui/c.obj': 'unchanged',
    });
    expect(metaOf(folder, 'out/ui/b.htex').meta.mipCount).toBe(1);
  });

  test('later rules win over earlier ones, and flags over all', async () => {
    const rules = [
      { match: '*.ppm', target: 'mobile', mips: false },
      { match: 'a.*', mips: true, compress: true },
    ];
    const folder = tempFolder({ ...images('a.ppm'), 'helio.json': JSON.stringify({ quality: 'best', rules }) });
    await cook(folder, { flags: { compress: false } });
    expect(metaOf(folder, 'a.htex').options).toMatchObject({
      quality: 'best',
      target: 'mobile',
      mips: true,
      compress: false,
    });
  });

  test.for([
    ['*.png', 'a/b/C.PNG', true],
    ['ui', 'game/ui/a.png', true],
    ['ui/*.png', 'game/ui/a.png', false],
    ['./ui/', 'ui/deep/a.png', true],
    ['ui\\*.{png,tga}', 'ui/a.tga', true],
    ['**/*_n.*', 'a_n.png', true],
    [['ui/**', '!logo.png'], 'ui/logo.png', false],
    ['!logo.png', 'a.png', true],
    [[], 'a.png', false],
  ])('%j on %s is %s', ([globs, route, matches]) => {
    expect(globTest(globs)(route)).toBe(matches);
  });

  const text = '// Ours\n{\n\t"out": "gekochtÄ", /* here */\n}\n';
  test.for([
    Buffer.from(text),
    Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`),
    Buffer.from(`\ufeff${text}`, 'utf16le'),
    Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
  ])('reads as editors save it (%#)', async (bytes) => {
    const folder = tempFolder({ ...images('a.ppm'), 'helio.json': bytes });
    expect((await cook(folder)).results[0].output).toBe(join(folder, 'gekochtÄ/a.htex'));
  });

  test.for([
    ['{\n"rules": [\n{ "match": "*",\n"compres": false }]}', 4, 'Unknown key "compres". Did you mean "compress"?'],
    ['{\r"colourspace": "srgb"}', 2, 'Did you mean "colorSpace"?'],
    ['{\r\n\r\n"zzz": 1}', 3, 'The keys here are out, exclude, target'],
    ['{\n"target": "phone"}', 2, '"desktop"|"mobile"'],
    ['{"rules": [\n\n{}]}', 3, '"match" is missing: Expected a glob'],
    ['{"mips":\n"true"}', 2, 'Found "true".'],
    ['{"creaseAngle": NaN}', 1, 'invalid symbol at NaN'],
    ['{"out": "art\\textures"}', 1, 'forward slashes'],
    ['{"out": "art\\models"}', 1, 'forward slashes'],
    ['{"exclude": ["art\\new"]}', 1, 'forward slashes'],
    ['{"exclude": "art\\new"}', 1, 'forward slashes'],
    ['{"mipmaps": true}', 1, 'Did you mean "mips"?'],
    ['{"mips": true,\n"mips": false}', 2, 'given twice'],
    ['{"mips": true\n"out": "x"}', 2, 'comma expected'],
    ['{\n"creaseAngle": 200}', 2, '180'],
    ['{"out": "file:///x"}', 1, 'not a URL'],
    ['[]', 1, 'object'],
    ['['.repeat(100_000), 1, 'nested too deeply'],
  ])('a fault is an error at its line (%#)', ([source, line, message]) => {
    expect(parseConfig(source, '/helio.json').diagnostics).toEqual([
      { severity: 'error', file: '/helio.json', line, message: expect.stringContaining(message) },
    ]);
  });

  test('an error stops its own project alone, and is told once', async () => {
    const folder = tempFolder({ ...images('bad/a.ppm', 'bad/b.ppm', 'c.ppm'), 'bad/helio.json': '{"mip":1}' });
    const { outcomes, diagnostics } = await cook(folder);
    expect(outcomes).toEqual({ 'bad/a.ppm': 'failed', 'bad/b.ppm': 'failed', 'c.ppm': 'cooked' });
    expect(diagnostics).toHaveLength(1);
  });

  test('the built schema describes every key and allows no other', () => {
    const schema = JSON.parse(readFileSync(join(ROOT, 'dist/helio.schema.json'), 'utf8'));
    const rule = schema.properties.rules.items;
    expect([schema.additionalProperties, rule.additionalProperties, rule.required]).toEqual([false, false, ['match']]);
    expect(Object.values(rule.properties).filter(({ description }) => !description)).toEqual([]);
  });
});

describe('a model’s textures', () => {
  const model = (extra = {}) =>
    tempFolder({
      'models/m.obj': texturedTriangle('m.mtl'),
      'models/m.mtl':
        'newmtl skin\nmap_Kd ..\\Maps\\Color.ppm\nbump -bm 2 ../maps/height.ppm\nnorm ../maps/normal.ppm\n',
      ...images('maps/color.ppm', 'maps/height.ppm', 'maps/normal.ppm', 'maps/unused.ppm'),
      ...extra,
    });
  const flagsOf = (folder, ...names) => names.map((name) => readFileSync(join(folder, `maps/${name}.htex`))[10]);

  test('are cooked with it, and its output leads to theirs', async () => {
    const folder = model({ 'helio.json': '{"out":"out"}' });
    const { outcomes, diagnostics } = await cook(folder, { paths: ['models/m.obj', 'models/m.mtl'] });
    expect(diagnostics).toEqual([]);
    expect(Object.keys(outcomes)).toEqual(['maps/color.ppm', 'maps/height.ppm', 'maps/normal.ppm', 'models/m.obj']);
    const { asset } = await openPath(join(folder, 'out/models/m.hmesh'));
    expect(asset.materials[0].maps.diffuse.path).toBe(join(folder, 'out/maps/color.htex'));
  });

  test.for(['.', 'maps'])('are linear as bump or normal maps when %s is cooked', async (path) => {
    const folder = model();
    await cook(folder, { paths: [path] });
    expect(flagsOf(folder, 'color', 'height', 'normal')).toEqual([0, 1, 1]);
    expect(metaOf(folder, 'maps/normal.htex').options.normalMap).toBe(true);
  });

  test('keep their edits when only the model is forced', async () => {
    const folder = model({ 'maps/color.htex': 'mine' });
    const { outcomes } = await cook(folder, { paths: ['models/m.obj'], force: true });
    expect(outcomes).toMatchObject({ 'maps/color.ppm': 'refused', 'models/m.obj': 'cooked' });
  });

  test('follow a rule before their role', async () => {
    const folder = model({ 'helio.json': '{"rules":[{"match":"maps/**","colorSpace":"srgb"}]}' });
    await cook(folder);
    expect(flagsOf(folder, 'height', 'normal')).toEqual([0, 0]);
  });

  test('keep the role that a distant library gave them, for as long as it does', async () => {
    const folder = tempFolder({ 'x/y/z/m.mtl': 'newmtl a\nbump ../../../maps/h.ppm\n', ...images('maps/h.ppm') });
    await cook(folder);
    expect((await cook(folder, { paths: ['maps/h.ppm'] })).outcomes).toEqual({ 'maps/h.ppm': 'unchanged' });
    rmSync(join(folder, 'x'), { recursive: true });
    expect(await stateOf(folder, 'maps/h.ppm')).toBe('Stale: its use in a material changed');
  });

  test('stay uncooked outside a project with an output folder, unless a project of their own governs them', async () => {
    const folder = model({ 'models/helio.json': '{"out":"build"}' });
    const before = filesIn(join(folder, 'maps'));
    const { results } = await cook(folder, { paths: ['models'] });
    expect(results[0].diagnostics[0].message).toContain('outside the project');
    expect(filesIn(join(folder, 'maps'))).toEqual(before);
    expect(await stateOf(folder, 'models/m.obj')).toBe('Up to date');
    writeFiles(folder, { 'maps/helio.json': '{}' });
    expect((await cook(folder, { paths: ['models'] })).outcomes['maps/color.ppm']).toBe('cooked');
  });

  test('are known by any spelling on a disk that ignores letter case', async () => {
    const folder = model({
      'models/m.obj': texturedTriangle('M.mtl'),
      'models/m.mtl': 'newmtl skin\nnorm ../Maps/Normal.ppm\n',
    });
    for (const call of ['statSync', 'openSync', 'readdirSync'] as const) {
      const real = fs[call];
      const fold = (path) => (path.startsWith(folder) ? folder + path.slice(folder.length).toLowerCase() : path);
      const spy = vi.spyOn(fs, call).mockImplementation((path, ...rest) => real(fold(String(path)), ...rest));
      onTestFinished(() => spy.mockRestore());
    }
    await cook(folder);
    expect(await stateOf(folder, 'models/m.obj')).toBe('Up to date');
    expect(metaOf(folder, 'maps/normal.htex').options.normalMap).toBe(true);
  });

  test('stay uncooked, with a warning, outside the tree that --out mirrors', async () => {
    const folder = model();
    const { results } = await cook(folder, { paths: ['models'], out: join(folder, 'out') });
    expect(results.map(({ outcome }) => outcome)).toEqual(['cooked']);
    expect(results[0].diagnostics[0].message).toContain('outside the folder that --out mirrors');
  });
});
