import { appendFileSync, cpSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'pathe';
import { expect, test } from 'vitest';
import { ROOT } from '../../scripts/project';
import { OpenDocument } from '../../src/catalog/job';
import { encodePng } from '../../src/formats/png/writer';
import { jobs as mapJobs } from '../../src/homm5/viewer/jobs';
import { cachedByVersion, versionOf } from '../../src/io/versions';
import { AssetCache, weightOf } from '../../src/worker/assetCache';
import { openBytes, testContext } from '../support/assets';
import { tempFolder, writeFiles } from '../support/files';

const TRIANGLE = 'mtllib a.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n';

test('jobs share one decode until the file or a dependency changes', async () => {
  const folder = tempFolder({ 'a.obj': TRIANGLE });
  const cache = new AssetCache();
  const open = () => cache.open(`${folder}/a.obj`, testContext());
  const [first, second] = await Promise.all([open(), open()]);
  expect(second).toBe(first);
  expect(await open()).toBe(first);

  writeFiles(folder, { 'a.mtl': 'newmtl red\nKd 1 0 0\n' });
  const withMaterial = await open();
  expect(await open()).toBe(withMaterial);
  expect(withMaterial.asset.materials[0].diffuse).toEqual([1, 0, 0]);

  writeFiles(folder, { 'a.obj': TRIANGLE });
  expect(await open()).not.toBe(withMaterial);
});

test('one job’s cancellation leaves the decode running for another', async () => {
  const folder = tempFolder({ 'a.obj': TRIANGLE.repeat(50_000) });
  const cache = new AssetCache();
  const controller = new AbortController();
  const cancelled = cache.open(`${folder}/a.obj`, testContext({ task: { signal: controller.signal, report() {} } }));
  const kept = cache.open(`${folder}/a.obj`, testContext());
  setImmediate(() => controller.abort());
  await Promise.allSettled([cancelled]);
  expect((await kept).asset.triangles.length).toBe(150_000);
});

test('a small file that decodes to much weighs what it decodes to', async () => {
  const png = encodePng({ width: 512, height: 512, data: new Uint8Array(512 * 512 * 4) });
  expect(png.length).toBeLessThan(10_000);
  expect(weightOf(await openBytes('flat.png', png))).toBeGreaterThan(512 * 512 * 4);
});

function editorOf(path) {
  const [cache, base] = [new AssetCache(), testContext()];
  const context = { ...base, open: (file) => cache.open(file, base) };
  const document = new OpenDocument(path);
  return { document, context: { ...context, document, shown: () => document.shown(context) } };
}

test('a call made while the file is being opened gets the new version, or the last good one', async () => {
  const folder = tempFolder({ 'a.ppm': 'P3 1 1 255 0 0 0\n' });
  const { document, context } = editorOf(`${folder}/a.ppm`);
  await document.open(context);
  for (const content of ['P3 2 1 255 0 0 0 0 0 0\n', 'no picture']) {
    writeFiles(folder, { 'a.ppm': content });
    void document.open(context);
    expect((await context.shown()).asset.width).toBe(2);
  }
});

test('a version changes with every write, even one at once that keeps the size and the time stamp', async () => {
  const [{ files }, path] = [testContext(), `${tempFolder({})}/a.bin`];
  const versions = [await versionOf(files, [path])];
  for (const content of 'abc') {
    writeFileSync(path, content);
    utimesSync(path, 1e9, 1e9);
    versions.push(await versionOf(files, [path]));
  }
  expect(new Set(versions).size).toBe(4);
  expect(await versionOf(files, [path])).toBe(versions[3]);
  expect(await versionOf(files, [path], Date.now() - 60_000), 'written after the reading began').not.toBe(versions[3]);
  rmSync(path);
  expect(await versionOf(files, [path])).toBe(versions[0]);
});

test('a value is kept for its version, but not a failure, nor a file that is new on a clock of whole seconds', async () => {
  const store = new Map();
  let count = 0;
  const get = (modifiedMs, make = async () => ++count) =>
    cachedByVersion(store, '/a', { type: 'file', size: 1, modifiedMs }, make);
  await expect(get(1, () => Promise.reject(new Error('locked')))).rejects.toThrow('locked');
  const second = 1000 * Math.ceil(Date.now() / 1000);
  expect([await get(1), await get(1), await get(2), await get(second), await get(second)]).toEqual([1, 1, 2, 3, 4]);
});

test('a map’s changed model is still reported after a reply that the page dropped', async () => {
  const folder = tempFolder({});
  cpSync(join(ROOT, 'samples/homm5'), folder, { recursive: true });
  const { context } = editorOf(`${folder}/Maps/SingleMissions/Island/GroundTerrain.bin`);
  const { content } = await mapJobs.map({}, context);
  const paths = content.shared.flatMap(({ modelPath }) => modelPath ?? []).slice(0, 1);
  const support = { blockFormats: [], maxSide: 64 };
  const { watch, version } = await mapJobs.models({ paths, knownTextures: [], support }, context);
  expect(await mapJobs.versionOf(watch, context)).toBe(version);
  appendFileSync(paths[0], '\n');
  await mapJobs.versionOf(watch, context);
  expect(await mapJobs.versionOf(watch, context)).not.toBe(version);
});
