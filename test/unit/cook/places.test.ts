import fs from 'node:fs';
import { join } from 'pathe';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { ROOT } from '../../../scripts/project';
import { jobs } from '../../../src/cook/jobs';
import { disk } from '../../../src/io/disk';
import { listAssets } from '../../../src/cook/listing';
import { MemoryBudget } from '../../../src/cook/memory';
import { readMeta } from '../../../src/cook/meta';
import { summaryText, tallyOf } from '../../../src/cook/summary';
import { encodePng } from '../../../src/formats/png/writer';
import { UNWATCHED_TASK } from '../../../src/io/task';
import { toRgba8 } from '../../../src/texture/pixels';
import { openPath } from '../../support/assets';
import { contentsOf, filesIn, metaOf, pam, ppm, TETRAHEDRON, texturedTriangle } from '../../support/cooking';
import { tempFolder, writeFiles } from '../../support/files';
import { cook, stateOf } from './cook';

const model = (texture) => ({ 'm.obj': texturedTriangle('m.mtl'), 'm.mtl': `newmtl skin\nmap_Kd ${texture}\n` });
const outputsIn = (folder) => filesIn(folder).flatMap((name) => (name.endsWith('.meta') ? name.slice(0, -5) : []));
const list = async (folder, failures?) =>
  (await listAssets({ paths: [folder], order: 'psnr', limit: 9, failures }, UNWATCHED_TASK)).assets;

async function dds() {
  const folder = tempFolder({ 'a.ppm': ppm(1) });
  await cook(folder, { flags: { container: 'dds' } });
  return fs.readFileSync(join(folder, 'a.dds'));
}

describe.for(['dds', 'ktx2'])('the container %s', (container) => {
  test('from the command line is an output, which a model leads to and the editor keeps', async () => {
    const folder = tempFolder({ ...model('a.ppm'), 'a.ppm': ppm(1) });
    const flags = { container };
    await cook(folder, { flags });
    expect((await cook(folder, { flags })).outcomes).toEqual({ 'a.ppm': 'unchanged', 'm.obj': 'unchanged' });
    const { asset } = await openPath(join(folder, 'm.hmesh'));
    expect(asset.materials[0].maps.diffuse.path).toBe(join(folder, `a.${container}`));
    expect((await list(folder)).map(({ state }) => state)).toEqual(['fresh', 'fresh']);
    writeFiles(folder, { 'a.ppm': ppm(2) });
    for (const name of ['a.ppm', `a.${container}`])
      expect(await stateOf(folder, name)).toBe('Stale: the source changed');
    await cook(folder, { keeps: 'flags', skipsNew: true });
    expect([outputsIn(folder), await stateOf(folder, 'a.ppm')]).toEqual([[`a.${container}`, 'm.hmesh'], 'Up to date']);
  });

  test('from a rule leaves the earlier output an orphan', async () => {
    const folder = tempFolder({ 'a.ppm': ppm(1) });
    await cook(folder);
    writeFiles(folder, { 'helio.json': JSON.stringify({ rules: [{ match: 'a.*', container }] }) });
    expect((await cook(folder)).outcomes).toEqual({ 'a.ppm': 'cooked', 'a.htex': 'listed' });
  });

  test('holds six faces as one cube map, which goes stale with any of them', async () => {
    const words = ['right', 'left', 'top', 'bottom', 'front', 'back'];
    const folder = tempFolder(
      Object.fromEntries(words.map((word, face) => [`sky_${word}.pam`, pam(() => [face * 40, 0, 0], 8)])),
    );
    const flags = { container, cube: true, compress: false };
    expect((await cook(folder, { flags })).outcomes).toEqual({ 'sky_right.pam': 'cooked' });
    const { asset } = await openPath(join(folder, `sky.${container}`));
    expect([asset.isCube, ...words.map((_, face) => toRgba8(asset, face).data[0])]).toEqual([
      true,
      0,
      40,
      80,
      120,
      160,
      200,
    ]);
    writeFiles(folder, { 'sky_top.pam': pam(() => [9, 9, 9], 8) });
    expect(await stateOf(folder, 'sky_back.pam')).toBe('Stale: sky_top.pam changed');
    fs.rmSync(join(folder, 'sky_back.pam'));
    expect((await cook(folder, { flags })).results[0].diagnostics[0].message).toBe('The cube map lacks sky_back.pam.');
  });
});

describe('a DDS with no .meta', () => {
  test('is a source, unless it has a namesake or would replace itself', async () => {
    const bytes = await dds();
    const folder = tempFolder({ 'a.dds': bytes, 'b.dds': bytes, 'b.ppm': ppm(2) });
    const report = await cook(folder);
    expect(report.outcomes).toEqual({ 'a.dds': 'cooked', 'b.ppm': 'cooked' });
    expect(summaryText(tallyOf(report))).toContain('Left 1 GPU-ready texture');
    const flags = { container: 'dds' };
    expect((await cook(folder, { flags })).outcomes).toEqual({ 'b.ppm': 'refused' });
    expect((await cook(folder, { flags, paths: ['a.dds'], force: true })).outcomes).toEqual({ 'a.dds': 'failed' });
    await cook(folder, { flags, paths: ['a.htex'], force: true });
    expect(['a.dds', 'b.dds'].map((name) => fs.readFileSync(join(folder, name)))).toEqual([bytes, bytes]);
  });
});

test('a source whose blocks the container cannot hold is compressed anew', async () => {
  const folder = tempFolder({ 'a.ppm': ppm(1) });
  await cook(folder, { flags: { container: 'dds', format: 'bc2' } });
  for (const name of ['a.ppm', 'a.dds.meta']) fs.rmSync(join(folder, name));
  expect((await cook(folder)).results).toMatchObject([{ outcome: 'cooked', format: 'bc1' }]);
});

test('a model’s embedded images are cooked in their roles, follow it, and are orphans once it has none', async () => {
  const uri = (bytes) => `data:application/octet-stream;base64,${Buffer.from(bytes).toString('base64')}`;
  const png = (color) =>
    uri(encodePng({ width: 4, height: 4, data: new Uint8Array(64).map((_, at) => color[at % 4]) }));
  const gltf = (material, red = 200) =>
    JSON.stringify({
      asset: { version: '2.0' },
      scenes: [{ nodes: [0] }],
      nodes: [{ mesh: 0 }],
      meshes: [{ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, material: 0 }] }],
      accessors: ['VEC3', 'VEC2'].map((type) => ({ bufferView: 0, componentType: 5126, count: 3, type })),
      bufferViews: [{ buffer: 0, byteLength: 36 }],
      buffers: [{ byteLength: 36, uri: uri(Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0).buffer) }],
      materials: [material],
      textures: [{ source: 0 }, { source: 1 }],
      images: [{ uri: png([red, 0, 0, 255]) }, { uri: png([128, 128, 255, 255]) }],
    });
  const painted = { pbrMetallicRoughness: { baseColorTexture: { index: 0 } }, normalTexture: { index: 1 } };
  const folder = tempFolder({ 'm.gltf': gltf(painted), 'helio.json': '{"colorSpace":"srgb"}' });
  const { results } = await cook(folder);
  expect(results.flatMap(({ role }) => role ?? [])).toEqual(['color', 'normal']);
  const { asset } = await openPath(join(folder, 'm.hmesh'));
  const { diffuse, normal } = asset.materials[0].maps;
  expect([diffuse.path, normal.path]).toEqual(results.filter(({ role }) => role).map(({ output }) => output));
  expect(Object.values((await cook(folder, { check: true })).outcomes)).toEqual(Array(3).fill('unchanged'));
  writeFiles(folder, { 'm.gltf': gltf(painted, 16) });
  await cook(folder);
  expect(toRgba8((await openPath(diffuse.path)).asset).data[0]).toBe(16);
  writeFiles(folder, { 'm.gltf': gltf({}) });
  await cook(folder);
  expect((await list(folder)).map(({ state }) => state).sort()).toEqual(['fresh', 'orphan', 'orphan']);
});

test('a folder cook counts the art that it cannot read', async () => {
  const report = await cook(tempFolder({ 'a.ppm': ppm(), 'a.psd': '', 'b.FBX': '', 'c.fbx': '', 'd.txt': '' }));
  expect(summaryText(tallyOf(report))).toBe('1 cooked. Left out art that Helio cannot read: 2 .fbx, 1 .psd.');
});

describe('a source that has a .meta is judged', () => {
  test.for([
    ['git ignores it', { '.gitignore': '*.obj' }],
    ['git ignores its folder', { '.gitignore': 'art' }],
    ['git ignores it, and it has an output folder', { '.gitignore': 'art\nout', 'helio.json': '{"out":"out"}' }],
  ])('when %s', async ([, files]) => {
    const folder = tempFolder({ ...files, 'art/a.obj': TETRAHEDRON });
    await cook(folder, { paths: ['art/a.obj'] });
    writeFiles(folder, { 'art/a.obj': `${TETRAHEDRON}f 1 2 3\n` });
    const { outcomes, leftOut } = await cook(folder, { check: true });
    expect([outcomes, leftOut.ignored]).toEqual([{ 'art/a.obj': 'outdated' }, 0]);
  });

  test('but not when it is excluded', async () => {
    const folder = tempFolder({ 'a.ppm': ppm(1) });
    await cook(folder);
    writeFiles(folder, { 'a.ppm': ppm(2), 'helio.json': '{"exclude":"a.ppm"}' });
    expect([(await cook(folder)).outcomes, await stateOf(folder, 'a.ppm')]).toEqual([{}, 'Excluded in helio.json']);
  });
});

describe('a model’s texture stays uncooked, with a warning that a check repeats', () => {
  test.for([
    ['is excluded', 'a.ppm', { 'a/b/a.ppm': ppm(), 'helio.json': '{"exclude":"a.ppm"}' }],
    ['does not read', 'a.tif', { 'a/b/a.tif': 'II*' }],
    ['outside the project', '../../private/a.ppm', { 'private/a.ppm': ppm() }],
    ['outside the project', '../a.ppm', { 'a/a.ppm': ppm(), 'a/b/.git/HEAD': '' }],
  ])('when it %s (%#)', async ([cause, name, files]) => {
    const folder = tempFolder(files);
    writeFiles(join(folder, 'a/b'), model(name));
    await cook(folder, { paths: ['a/b'] });
    expect(outputsIn(folder)).toEqual(['a/b/m.hmesh']);
    expect((await cook(folder, { paths: ['a/b'], check: true })).results).toMatchObject([
      { outcome: 'unchanged', diagnostics: [{ severity: 'warning', message: expect.stringContaining(cause) }] },
    ]);
    expect(contentsOf(folder)['a/b/m.hmesh.meta']).not.toContain(folder);
  });
});

test('a model that would take content from outside its project fails', async () => {
  const folder = tempFolder({ 'a/b/m.obj': texturedTriangle('../../own.mtl'), 'own.mtl': 'newmtl skin\n' });
  expect((await cook(folder, { paths: ['a'] })).results).toMatchObject([
    { outcome: 'failed', diagnostics: [{ message: expect.stringContaining('outside the project') }] },
  ]);
  writeFiles(folder, { 'helio.json': '{}' });
  expect((await cook(folder, { paths: ['a'] })).outcomes).toEqual({ 'a/b/m.obj': 'cooked' });
});

test('an orphan that was edited is not deleted with the others', async () => {
  const folder = tempFolder({ 'a.ppm': ppm(1), 'b.ppm': ppm(2) });
  await cook(folder);
  for (const name of ['a.ppm', 'b.ppm']) fs.rmSync(join(folder, name));
  fs.appendFileSync(join(folder, 'a.htex'), 'mine');
  const outputs = ['a.htex', 'b.htex'].map((name) => join(folder, name));
  await expect(jobs.deleteOrphans({ outputs }, { files: disk })).rejects.toThrow('a.htex');
  expect(filesIn(folder)).toEqual(['a.htex', 'a.htex.meta']);
});

test('the folder in which a missing texture would appear is watched', async () => {
  const folder = tempFolder({ 'maps/other.txt': '' });
  writeFiles(join(folder, 'models'), model('../maps/new/a.ppm'));
  expect((await cook(folder, { paths: ['models'] })).folders).toContain(join(folder, 'maps'));
});

test.for([
  ['\n', '\r\n'],
  ['\r\n', '\n'],
])('text that git gave other line ends is up to date (%j to %j)', async ([before, after]) => {
  const texts = { ...model('a.ppm'), 'a.ppm': 'P3\n1 1\n255\n1 2 3\n' };
  const withEnds = (end) =>
    Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, text.replaceAll('\n', end)]));
  const folder = tempFolder(withEnds(before));
  await cook(folder);
  writeFiles(folder, withEnds(after));
  expect((await cook(folder, { check: true })).outcomes).toEqual({ 'a.ppm': 'unchanged', 'm.obj': 'unchanged' });
  writeFiles(folder, { 'a.ppm': withEnds(after)['a.ppm'].replace('3' + after + '1', '3' + after + '2') });
  expect(await stateOf(folder, 'a.ppm')).toBe('Stale: the source changed');
});

test('on a disk that ignores letter case, folders count by any spelling', async () => {
  const folder = tempFolder({ 'helio.json': '{"out":"build"}', 'Art/a.ppm': ppm(), 'Build/Art/.keep': '' });
  const real = fs.statSync;
  const spy = vi.spyOn(fs, 'statSync').mockImplementation((path, ...rest) =>
    real(
      String(path)
        .replace(/\/art\b/, '/Art')
        .replace(/\/build\b/, '/Build'),
      ...rest,
    ),
  );
  onTestFinished(() => spy.mockRestore());
  await cook(folder, { paths: ['art'] });
  expect(outputsIn(folder)).toEqual(['Build/Art/a.htex']);
  expect((await cook(folder)).outcomes).toEqual({ 'Art/a.ppm': 'unchanged' });
});

test('a .meta leads to a network share only if that was named', async () => {
  const folder = tempFolder({ 'a.ppm': ppm() });
  await cook(folder);
  const meta = metaOf(folder, 'a.htex');
  writeFiles(folder, {
    'a.htex.meta': JSON.stringify({ ...meta, source: { ...meta.source, path: '//NAS/art/a.ppm' } }),
  });
  expect(readMeta(join(folder, 'a.htex.meta'))).toEqual({ metaFault: 'remote' });
  expect(readMeta(join(folder, 'a.htex.meta'), ['//nas/art/']).meta).toBeDefined();
});

test('two new sources with one output are not listed as faults', async () => {
  const assets = await list(tempFolder({ 'a.ppm': ppm(1), 'a.pnm': ppm(2) }));
  expect(assets.map(({ state }) => state)).toEqual(['uncooked', 'uncooked']);
});

test('a source that failed is listed first, with its reason', async () => {
  const folder = tempFolder({ 'a.ppm': ppm(1), 'z.obj': 'f 1 2 3' });
  await cook(folder);
  const [first] = await list(folder, { [join(folder, 'z.obj')]: 'no good' });
  expect(first).toMatchObject({ source: join(folder, 'z.obj'), state: 'failed', reason: 'no good' });
});

test('jobs share a memory budget, and one that exceeds it runs alone', async () => {
  const budget = new MemoryBudget(10);
  const running = new Set<number>();
  const seen = [];
  const run = async (bytes) => {
    seen.push([...running.add(bytes)]);
    await new Promise(setImmediate);
    running.delete(bytes);
  };
  await Promise.all([4, 5, 30, 1, 2].map((bytes) => budget.spend(bytes, () => run(bytes))));
  expect(seen).toEqual([[4], [4, 5], [30], [1], [1, 2]]);
});

test('a document that describes a model is cooked when it is named, and judged from then on', async () => {
  const folder = tempFolder();
  fs.cpSync(join(ROOT, 'samples/homm5'), folder, { recursive: true });
  const name = filesIn(folder).find(
    (file) => file.endsWith('.xdb') && /<Model\b[^>]*>\s*<Materials/.test(fs.readFileSync(join(folder, file), 'utf8')),
  );
  expect((await cook(folder, { check: true })).outcomes[name]).toBeUndefined();
  expect((await cook(folder, { paths: [name] })).outcomes[name]).toBe('cooked');
  const [source, output] = await Promise.all(
    [name, name.replace('.xdb', '.hmesh')].map((file) => openPath(join(folder, file))),
  );
  expect(output.asset.triangles.length).toBe(source.asset.triangles.length);
  expect((await cook(folder, { check: true })).outcomes[name]).toBe('unchanged');
  fs.appendFileSync(join(folder, name), '<!-- -->');
  expect((await cook(folder, { check: true })).outcomes[name]).toBe('outdated');
});
