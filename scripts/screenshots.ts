// npm run screenshots: the pictures of the README and the walkthrough, taken of the samples in a real VS Code.
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import jpeg from 'jpeg-js';
import { join } from 'pathe';
import type { Frame } from 'playwright-core';
import { PNG } from 'pngjs';
import { Workbench } from '../test/editor/harness/workbench';
import { ROOT } from './project';

const ISLAND = 'homm5/Maps/SingleMissions/Island/GroundTerrain.bin';
const DRAKE = 'homm5/Characters/Creatures/Drake/Drake.(Character).xdb';

/** For textures and models that arrive after the first picture. */
const SETTLE_MS = 4000;

const settings = { 'helio.debug.webgl': false, 'breadcrumbs.enabled': false, 'workbench.hover.delay': 60_000 };
const parent = mkdtempSync(join(tmpdir(), 'helio-screenshots-'));
const folder = join(parent, 'samples');
cpSync(join(ROOT, 'samples'), folder, { recursive: true });

await Workbench.with({ folder, settings }, async (vs) => {
  await vs.page.setViewportSize({ width: 1200, height: 720 });
  const open = async (name: string, viewType?: string) => {
    await vs.reset();
    const page = await vs.open(join(folder, name), viewType);
    await sleep(SETTLE_MS);
    return page;
  };
  /** x and y are shares of the picture's size. */
  const pointAt = async (page: Frame, x: number, y: number) => {
    const box = (await page.locator('.stage').boundingBox())!;
    await vs.page.mouse.move(box.x + box.width * x, box.y + box.height * y);
  };
  const zoom = async (steps: number) => {
    for (let step = 0; step < steps; step++) await vs.page.mouse.wheel(0, -100).then(() => sleep(100));
  };
  const shoot = async (name: string) => {
    await sleep(SETTLE_MS);
    // As JPEG, since they ship in the package. jpeg-js keeps colour at full resolution, so text stays sharp.
    const { data } = jpeg.encode(PNG.sync.read(await vs.page.screenshot()), 72);
    writeFileSync(join(ROOT, 'media/screenshots', `${name}.jpg`), data);
  };

  await vs.command('workbench.action.closeSidebar');
  await pointAt(await open('pictures/spheres.ppm'), 0.5, 0.5);
  await zoom(2);
  await shoot('texture');

  await open('pbr/orb.obj');
  await shoot('model');

  const drake = await open(DRAKE, 'helio.document');
  await drake.getByLabel('Clip', { exact: true }).selectOption({ index: 1 });
  await shoot('creature');

  const island = await open(ISLAND);
  await pointAt(island, 0.48, 0.6);
  await zoom(6);
  await vs.command('helio.editMap', { file: join(folder, ISLAND) });
  const editor = await vs.viewer({ viewer: 'mapEditor' });
  await editor.locator('body').press('b');
  await pointAt(editor, 0.4, 0.5);
  await shoot('map');

  await vs.command('helio.assets.focus');
  const cooked = await open('pictures/spheres.htex');
  await cooked.locator('body').press('w');
  await shoot('damage');

  await open(ISLAND);
  await vs.command('helio.inspect');
  await vs.command('helio.revealPick', { file: join(folder, ISLAND) }, { kind: 'cell', plane: 'height', x: 31, y: 34 });
  await shoot('inspector');
});
rmSync(parent, { recursive: true });
