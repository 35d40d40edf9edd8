import { expect, test } from 'vitest';
import { AssetCache } from '../../src/worker/assetCache';
import { testContext } from '../support/assets';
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
