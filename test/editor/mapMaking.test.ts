import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { join } from 'pathe';
import { expect } from 'vitest';
import { ROOT } from '../../scripts/project';
import { helio, writeFiles } from '../support/files';
import { paintPlane } from '../support/paint';
import { screenPixels } from './harness/pixels';
import { test } from './harness/test';

const ISLAND = join(ROOT, 'samples/homm5/Maps/SingleMissions/Island/GroundTerrain.bin');

test('export, paint, reimport and pack: the open viewer follows, and the archive opens', async ({ vs, folder }) => {
  const terrain = join(folder, 'Island/GroundTerrain.bin');
  const planes = join(folder, 'Island/GroundTerrain.planes');
  cpSync(ISLAND, terrain);
  const page = await vs.open(terrain);
  const green = async () => (await screenPixels(page.locator('.stage'))).share((r, g, b) => g > r + 10 && g > b + 25);
  const greenBefore = await green();
  const acceptInput = async (value: RegExp) => {
    await expect.poll(() => vs.page.locator('.quick-input-widget input[type=text]').inputValue()).toMatch(value);
    await vs.page.locator('.quick-input-widget input[type=text]').press('Enter');
  };

  await Promise.all([vs.command('helio.exportTerrainPlanes'), acceptInput(/GroundTerrain\.planes$/)]);
  const vertices = Array.from({ length: 73 * 73 }, (_, vertex) => [vertex % 73, Math.floor(vertex / 73), 255]);
  paintPlane(join(planes, 'layer-03-sand.png'), vertices);
  await vs.command('helio.reimportTerrain');
  await expect.poll(() => vs.notifications()).toMatch(/layer Sand: .* cells changed/);
  await vs.command('notifications.clearAll');
  await expect.poll(green).toBeLessThan(greenBefore / 4);
  expect(readFileSync(`${terrain}.1.bak`).equals(readFileSync(ISLAND))).toBe(true);

  const painted = readFileSync(terrain);
  writeFileSync(terrain, readFileSync(ISLAND.replace('Ground', 'Underground')));
  await Promise.all([
    vs.command('helio.reimportTerrain', { file: join(planes, 'terrain.json') }),
    vs.page.locator('.monaco-dialog-box').getByRole('button', { name: 'Replace' }).click(),
  ]);
  expect(readFileSync(terrain).equals(painted)).toBe(true);

  // These are the workspace's only planes, but they are not this terrain's.
  writeFiles(folder, { 'Other/GroundTerrain.bin': painted, 'Island/script.lua': '' });
  const asked = vs.command('helio.reimportTerrain', { file: join(folder, 'Other/GroundTerrain.bin') });
  await vs.page.getByText(/^Writes .*Island.GroundTerrain\.bin$/).waitFor();
  await vs.command('workbench.action.closeQuickOpen');
  await asked;

  await vs.typeInto(join(folder, 'Island/script.lua'), 'edited');
  await Promise.all([
    vs.command('helio.packMap', { file: terrain }),
    vs.pick('Multiplayer').then(() => acceptInput(/Island\.h5m$/)),
  ]);
  expect(readFileSync(join(folder, 'Island/script.lua'), 'utf8')).toBe('edited');
  expect(existsSync(join(folder, 'Island.h5m'))).toBe(true);
  const archive = await vs.open(join(folder, 'Island.h5m'));
  await archive.getByText('Maps/Multiplayer/Island').first().waitFor();

  const member = `helio-archive:${pathToFileURL(join(folder, 'Island.h5m/Maps/Multiplayer/Island/GroundTerrain.bin')).pathname}`;
  await Promise.all([
    vs.command('helio.exportTerrainPlanes', member),
    vs
      .pick('Extract the archive first')
      .then(() => vs.pick('Beside the archive'))
      .then(() => acceptInput(/\.planes$/)),
  ]);
  expect(existsSync(join(folder, 'Island/Maps/Multiplayer/Island/GroundTerrain.planes/height.png'))).toBe(true);

  await vs.viewer({ fileName: 'GroundTerrain.bin' });

  // The archive was extracted over the first map's folder.
  for (const path of [terrain, join(folder, 'Island/script.lua')]) rmSync(path);
  // As if the archive had come with a model of its own.
  writeFiles(folder, { 'Island/MapObjects/tower.xdb': '<Model/>' });
  await Promise.all([
    vs.command('helio.packMap', { file: join(folder, 'Island/Maps/Multiplayer/Island/GroundTerrain.bin') }),
    vs.page
      .getByText('With MapObjects', { exact: true })
      .waitFor()
      // As a viewer does when it has loaded.
      .then(() => vs.command('workbench.action.focusActiveEditorGroup'))
      .then(() => vs.pick('All of Island'))
      .then(() => acceptInput(/test-\w+.Island\.h5m$/))
      .then(() => vs.page.getByText(/already exists/).waitFor())
      .then(() => acceptInput(/Island\.h5m$/)),
  ]);
  expect(helio(['ls', join(folder, 'Island.h5m')]).stdout).toContain('MapObjects/tower.xdb');
});
