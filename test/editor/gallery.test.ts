import { join } from 'pathe';
import { expect } from 'vitest';
import { helio, writeFiles } from '../support/files';
import { modelFiles, under, zipOf } from '../support/homm5';
import { screenPixels } from './harness/pixels';
import { test } from './harness/test';

const flat = (colour: string) => `P3 4 4 255 ${`${colour} `.repeat(16)}\n`;

test('a folder’s gallery filters by name, kind and state, follows changes, and opens a file', async ({
  vs,
  folder,
}) => {
  writeFiles(folder, {
    'a.ppm': flat('255 0 0'),
    'bad.ppm': 'GIF89a',
    'sub/b.obj': 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n',
    'notes.txt': '',
  });
  expect(helio(['cook', join(folder, 'sub')]).status).toBe(0);
  await vs.command('helio.showGallery', { file: folder });
  const page = await vs.viewer({ viewer: 'gallery' });
  const names = () => page.locator('.name').allTextContents();
  const colour = async () => (await screenPixels(page.locator('.cell img').first())).at(0.5, 0.5);
  await expect.poll(names).toEqual(['a.ppm', 'bad.ppm', 'b.hmesh', 'b.obj']);
  await expect.poll(colour).toEqual([255, 0, 0]);
  await expect.poll(() => page.locator('.cell').nth(1).getAttribute('title')).toContain('a GIF image');

  await page.getByLabel('Cook state').selectOption('Up to date');
  await expect.poll(names).toEqual(['b.hmesh', 'b.obj']);
  await page.getByLabel('Sources or cooked files').selectOption('source');
  await expect.poll(names).toEqual(['b.obj']);
  await page.getByLabel('Cook state').selectOption('');
  await page.getByLabel('Kind').selectOption('texture');
  writeFiles(folder, { 'a.ppm': flat('0 0 255'), 'c.ppm': flat('0 255 0') });
  await expect.poll(names).toEqual(['a.ppm', 'bad.ppm', 'c.ppm']);
  await expect.poll(colour).toEqual([0, 0, 255]);

  await page.getByRole('searchbox').fill('C.');
  await expect.poll(names).toEqual(['c.ppm']);
  await page.locator('.cell').dblclick();
  await vs.viewer({ fileName: 'c.ppm' });
});

test.for(['mod', 'mod/Characters', 'mod.h5u'])(
  'the gallery of %s names a model by its document',
  async (root, { vs, folder }) => {
    writeFiles(folder, { ...under('mod', modelFiles()), 'mod.h5u': zipOf(modelFiles()) });
    await vs.command('helio.showGallery', { file: join(folder, root) });
    const page = await vs.viewer({ viewer: 'gallery' });
    await expect.poll(() => page.locator('.cell:has(img.mesh) .name').allTextContents()).toEqual(['Sign.xdb']);
    expect(await page.locator('.cell').count()).toBe(root === 'mod/Characters' ? 1 : 2);
    await page.locator('.cell', { hasText: 'Sign.xdb' }).dblclick();
    await vs.viewer({ viewer: 'model' });
  },
);

test('the gallery of an archive with 10,000 files draws only what is in sight', async ({ vs, folder }) => {
  const members = Array.from({ length: 10_000 }, (_, index) => [`art/${index}.ppm`, `P3 1 1 255 ${index % 256} 0 0\n`]);
  writeFiles(folder, { 'many.zip': zipOf(Object.fromEntries(members)) });
  await vs.command('helio.showGallery', { file: join(folder, 'many.zip') });
  const page = await vs.viewer({ viewer: 'gallery' });
  await page.getByRole('listbox').press('End');
  const last = page.locator('.cell', { hasText: '9999.ppm' }).locator('img');
  expect((await screenPixels(last)).at(0.5, 0.5)).toEqual([9999 % 256, 0, 0]);
  expect(await page.locator('.cell').count()).toBeLessThan(200);
});
