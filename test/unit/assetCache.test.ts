import { appendFileSync, cpSync } from 'node:fs';
import { join } from 'pathe';
import { expect, test } from 'vitest';
import { ROOT } from '../../scripts/project';
import { encodePng } from '../../src/formats/png/writer';
import { MapSession } from '../../src/homm5/viewer/mapSession';
import { AssetCache, weightOf } from '../../src/worker/assetCache';
import { EditorDocument } from '../../src/worker/document';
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
  expect(await cache.isOutdated(first, testContext().files)).toBe(true);
  const withMaterial = await open();
  expect(await cache.isOutdated(withMaterial, testContext().files)).toBe(false);
  expect(withMaterial.asset.materials[0].diffuse).toEqual([1, 0, 0]);

  cache.forget(`${folder}/a.obj`);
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
  const document = new EditorDocument(path, cache, base.files);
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

test('an editor is outdated once a file that its page reads has changed', async () => {
  const folder = tempFolder({ 'a.bin': 'a' });
  const { document } = editorOf(`${folder}/a.bin`);
  document.notePageFiles([`${folder}/a.bin`, `${folder}/b.bin`]);
  expect(await document.isOutdated()).toBe(false);
  writeFiles(folder, { 'b.bin': 'b' });
  expect(await document.isOutdated()).toBe(true);
});

test('a map’s changed model is still reported after a reply that the page dropped', async () => {
  const folder = tempFolder({});
  cpSync(join(ROOT, 'samples/homm5'), folder, { recursive: true });
  const { context } = editorOf(`${folder}/Maps/SingleMissions/Island/GroundTerrain.bin`);
  const session = new MapSession();
  const first = await session.map({}, context);
  const paths = first.content.shared.flatMap(({ modelPath }) => modelPath ?? []).slice(0, 1);
  await session.models({ paths, knownTextures: [], support: { blockFormats: [], maxSide: 64 } }, context);
  expect((await session.map({}, context)).modelGeneration).toBe(first.modelGeneration);
  appendFileSync(paths[0], '\n');
  await session.map({}, context);
  expect((await session.map({}, context)).modelGeneration).not.toBe(first.modelGeneration);
});
