import { cpSync, readFileSync } from 'node:fs';
import { join } from 'pathe';
import type { Frame } from 'playwright-core';
import { expect } from 'vitest';
import { ROOT } from '../../scripts/project';
import { writeTerrain } from '../../src/homm5/terrain/write';
import { writeFiles } from '../support/files';
import { makeTerrain } from '../support/terrains';
import { screenPixels } from './harness/pixels';
import { test } from './harness/test';
import type { Workbench } from './harness/workbench';

const TILES = 24;
const isLava = (x: number, y: number) => x > 16 && y < 7;
/** Grass in the north-west, sea in the north-east, lava in the south-east and a snowy plateau in the south-west. */
const quarters = makeTerrain({
  tilesX: TILES,
  flag: (x, y) => (x > 12 && y > 12 ? 0 : x < 9 && y < 9 ? 32 : 16),
  river: (x, y) => (isLava(x, y) ? 255 : 0),
  passability: (x, y) => (x < 8 && y > 16 ? 0 : 1),
  layers: {
    'Grass/Grass': () => 255,
    'Snow/Snow': (x, y) => (x < 9 && y < 9 ? 255 : 0),
    'Water/LavaFlow': (x, y) => (isLava(x, y) ? 255 : 0),
  },
});
const meadow = writeTerrain(makeTerrain({ tilesX: TILES }));

const monster = (name: string, x: number, y: number) =>
  `<Item href="#n:inline(AdvMapMonster)" id="${name}"><AdvMapMonster><Pos><x>${x}</x><y>${y}</y><z>0</z></Pos><Name>${name}</Name><Amount>77</Amount><CombatScript>CombatScript.xdb</CombatScript></AdvMapMonster></Item>`;
const descriptor = (...items: string[]) =>
  [
    '<AdvMapDesc>',
    '<GroundTerrainFileName href="GroundTerrain.bin"/>',
    '<objects>',
    ...items,
    '</objects>',
    '</AdvMapDesc>',
  ].join('\n');

function hueOf([red, green, blue]: number[]) {
  const [lowest, highest] = [Math.min(red, green, blue), Math.max(red, green, blue)];
  if (highest - lowest < 45) return lowest > 150 ? 'white' : 'grey';
  return highest === red ? 'red' : highest === green ? 'green' : 'blue';
}

const canvasOf = (page: Frame) => page.getByLabel('Terrain', { exact: true });

/** Opens the map once all of it has loaded, and looks at it from above. */
async function openFromAbove(vs: Workbench, path: string, viewType?: string) {
  const page = await vs.open(path, viewType);
  await page.locator('body[aria-busy=false]').waitFor();
  // A banner about the missing tile documents would cover the north.
  await page.evaluate(() => document.styleSheets[0].insertRule('.banner { visibility: hidden }'));
  await canvasOf(page).press('t');
  const { width, height } = (await canvasOf(page).boundingBox())!;
  const side = Math.min(width, height) / 1.15;
  const position = (x: number, y: number) => ({
    x: width / 2 + (x / TILES - 0.5) * side,
    y: height / 2 - (y / TILES - 0.5) * side,
  });
  const huesAt = async (...spots: number[][]) => {
    const pixels = await screenPixels(canvasOf(page));
    return spots.map(([x, y]) => hueOf(pixels.at(position(x, y).x / width, position(x, y).y / height)));
  };
  return { page, position, huesAt };
}

test('a terrain on its own is drawn north up, with its views, readout, bytes and other floor', async ({
  vs,
  folder,
}) => {
  const cave = makeTerrain({ tilesX: TILES, flag: (x) => (x < 12 ? 16 : 32), layers: { 'Grass/Grass': () => 255 } });
  writeFiles(folder, { 'GroundTerrain.bin': writeTerrain(quarters), 'UndergroundTerrain.bin': writeTerrain(cave) });
  const { page, position, huesAt } = await openFromAbove(vs, join(folder, 'GroundTerrain.bin'));
  const corners = () => huesAt([4.5, 20.5], [20, 20], [21, 3], [4, 4]);
  await expect.poll(corners).toEqual(['green', 'blue', 'red', 'white']);

  await canvasOf(page).hover({ position: position(6.3, 2.3) });
  await expect
    .poll(() => page.locator('.readout').textContent())
    .toMatch(/Tile 6, 2.*Height 4.*Flag 32 plateau 1.*Passable.*Snow 255.*Grass 255/);

  await canvasOf(page).press('p');
  await page.getByLabel('Legend: Passability').waitFor();
  await expect.poll(() => huesAt([4.5, 20.5], [10.5, 14.5])).toEqual(['red', 'green']);
  await canvasOf(page).press('p');
  await page.getByLabel('View', { exact: true }).selectOption('river');
  await expect.poll(() => huesAt([21, 3], [20, 20])).toEqual(['blue', 'grey']);
  await canvasOf(page).press('1');

  await page.getByRole('button', { name: 'Underground' }).click();
  await expect.poll(() => huesAt([4, 12], [20, 12])).toEqual(['green', 'grey']);
  await vs.page.locator('.statusbar-item', { hasText: ' tiles · ' }).hover();
  await vs.page.locator('.monaco-hover').getByText('Cave floor').waitFor();
  await page.getByRole('button', { name: 'Surface' }).click();
  await page.getByRole('button', { name: 'Surface', pressed: true }).waitFor();

  await canvasOf(page).dblclick({ position: position(5, 12) });
  const hex = await vs.viewer({ viewer: 'hex' });
  await expect.poll(() => hex.locator('body').textContent()).toContain('Cell 5, 12');
  await hex.locator('#bytes .digits > *').nth(40).click();
  await page.getByLabel('Legend: Height').waitFor();
  const isOutline = (red: number, green: number, blue: number) => red > 240 && Math.abs(green - 153) < 15 && blue < 50;
  await expect.poll(async () => (await screenPixels(canvasOf(page))).share(isOutline)).toBeGreaterThan(0);

  // The hex view has taken half of the width.
  const isWholeInView = async () => {
    const { at } = await screenPixels(canvasOf(page));
    return [0.02, 0.98].every((x) => String(at(x, 0.5)) === String(at(0.02, 0.02)));
  };
  await page.getByRole('button', { name: 'Side panel', pressed: false }).click();
  await page.locator('.panel').waitFor();
  await expect.poll(isWholeInView).toBe(true);
  // Once moved, the camera stays: the map would be whole if the slightly narrower stage had refitted it.
  await canvasOf(page).press('+');
  await page.locator('.stage').evaluate(({ style }) => (style.marginRight = '4px'));
  await expect.poll(isWholeInView).toBe(false);
});

test('a map follows its descriptor and terrain, and draws nothing for a rewrite of the same content', async ({
  vs,
  folder,
}) => {
  const first = descriptor(monster('Ogre', 5, 18), monster('Imp', 18, 18));
  writeFiles(folder, { 'GroundTerrain.bin': meadow, 'Duel.xdb': first });
  const { page, position, huesAt } = await openFromAbove(vs, join(folder, 'GroundTerrain.bin'));
  const ogrePlaces = () => huesAt([5.5, 18.5], [12.5, 6.5]);
  await expect.poll(ogrePlaces).toEqual(['red', 'green']);

  await page.evaluate(() => {
    const { dataset } = document.documentElement;
    const calls = WebGL2RenderingContext.prototype as unknown as Record<string, (...values: unknown[]) => void>;
    for (const name of ['drawElements', 'bufferData', 'texSubImage2D']) {
      const original = calls[name];
      calls[name] = function (...values) {
        dataset.glCall = name;
        original.apply(this, values);
      };
    }
    const noteReload = () => document.body.ariaBusy === 'false' && (dataset.reloaded = 'yes');
    new MutationObserver(noteReload).observe(document.body, { attributeFilter: ['aria-busy'] });
  });
  writeFiles(folder, { 'Duel.xdb': first });
  await page.locator('html[data-reloaded]').waitFor();
  expect(await page.getAttribute('html', 'data-gl-call')).toBeNull();

  writeFiles(folder, { 'Duel.xdb': descriptor(monster('Imp', 18, 18), monster('Ogre', 12, 6)) });
  await expect.poll(ogrePlaces).toEqual(['green', 'red']);
  expect(await page.getAttribute('html', 'data-gl-call')).not.toBeNull();
  writeFiles(folder, { 'GroundTerrain.bin': writeTerrain(quarters) });
  await expect.poll(() => huesAt([21, 21], [12.5, 6.5])).toEqual(['blue', 'red']);

  await canvasOf(page).click({ position: position(12.5, 6.5) });
  await expect
    .poll(() => page.getByRole('region', { name: 'Selected object' }).textContent())
    .toMatch(/Ogre.*AdvMapMonster.*12, 6, 0.*Amount77/);
  const shownLine = () =>
    vs.inHost((vscode) =>
      vscode.window.visibleTextEditors.map(({ document, selection }) => document.lineAt(selection.active).text).join(),
    );
  expect(await shownLine()).toBe('');
  await canvasOf(page).press('x');
  await expect.poll(shownLine).toContain('id="Ogre"');
  // The XML has halved the editor, so the panel has given way.
  await page.getByRole('button', { name: 'Side panel', pressed: false }).click();
  const script = page.locator('.panel').getByRole('region', { name: 'Selected object' }).getByText('CombatScript');
  await script.first().waitFor();
  expect(await script.evaluateAll((texts) => texts.map(({ clientHeight }) => clientHeight < 20))).toEqual([true, true]);
  expect(await page.locator('.stage .selection').count()).toBe(0);
  const outline = await page.locator('.heading .swatch').evaluate((swatch) => getComputedStyle(swatch).borderColor);
  // A middle grey shows in light and dark themes alike.
  expect(Math.abs(Number(/[\d.]+/.exec(outline)) - 0.5)).toBeLessThan(0.15);

  const search = page.getByLabel('Search objects');
  await search.fill('monster');
  await search.press('ArrowDown');
  await expect.poll(shownLine).toContain('id="Imp"');
  await vs.page.keyboard.press('ArrowDown');
  await expect.poll(shownLine).toContain('id="Ogre"');
  await search.press('Enter');
  await expect.poll(shownLine).toContain('id="Imp"');
  await page.getByRole('option', { name: 'Ogre' }).click();
  await expect.poll(shownLine).toContain('id="Ogre"');
  await expect.poll(() => vs.inHost((vscode) => vscode.window.activeTextEditor === undefined)).toBe(true);
  await expect.poll(async () => hueOf((await screenPixels(canvasOf(page))).at(0.5, 0.5))).toBe('red');
});

test('a broken descriptor leaves the terrain drawn, with a message', async ({ vs, folder }) => {
  writeFiles(folder, { 'GroundTerrain.bin': meadow, 'map.xdb': '<AdvMapDesc>\n<objects>\n<Item <<' });
  const { page, huesAt } = await openFromAbove(vs, join(folder, 'GroundTerrain.bin'));
  expect(await page.locator('.banner').textContent()).toContain('map.xdb, line 3');
  await expect.poll(() => huesAt([12, 12])).toEqual(['green']);
});

test('a missing texture’s link does not name the tile document, which is called the same', async ({ vs, folder }) => {
  const tile = 'MapObjects/_(AdvMapTile)/Grass/Grass.xdb';
  writeFiles(folder, {
    'Maps/Duel/GroundTerrain.bin': writeTerrain(makeTerrain({ tilesX: TILES, layers: { 'Grass/Grass': () => 255 } })),
    [tile]: '<AdvMapTile>\n<Texture href="/Textures/Grass.xdb#xpointer(/Texture)"/>\n</AdvMapTile>',
  });
  const page = await vs.open(join(folder, 'Maps/Duel/GroundTerrain.bin'));
  await page.getByRole('button', { name: 'Details' }).click();
  const link = page.locator('.message', { hasText: '/Textures/Grass.xdb was not found' }).getByRole('button');
  expect(await link.textContent()).toBe('Go to the first reference');
  expect(await link.getAttribute('title')).toContain(`${tile}, line 2`);
});

test('the sample’s descriptor shows models and tile textures, also after a lost context', async ({ vs, folder }) => {
  cpSync(join(ROOT, 'samples/homm5'), folder, { recursive: true });
  const tile = join(folder, 'MapObjects/_(AdvMapTile)/Grass/Grass.xdb');
  // Where this colour showed, the texture would not have been used.
  writeFiles('/', {
    [tile]: readFileSync(tile, 'utf8').replace(
      /<MinimapColor>.*<\/MinimapColor>/s,
      '<MinimapColor><x>1</x><y>0</y><z>1</z></MinimapColor>',
    ),
  });
  const page = await vs.open(join(folder, 'Maps/SingleMissions/Island/map.xdb'), 'helio.terrain');
  await page.locator('body[aria-busy=false]').waitFor();
  const findings = async () => {
    const { share } = await screenPixels(canvasOf(page));
    return {
      roofs: share((red, green) => red > 120 && red > 2 * green) > 0.0002,
      minimap: share((red, green, blue) => red > 120 && blue > 120 && green < 90) > 0.0002,
    };
  };
  await expect.poll(findings).toEqual({ roofs: true, minimap: false });
  await canvasOf(page).evaluate(async (canvas: HTMLCanvasElement) => {
    const loss = canvas.getContext('webgl2')!.getExtension('WEBGL_lose_context')!;
    canvas.addEventListener('webglcontextlost', () => setTimeout(() => loss.restoreContext()));
    loss.loseContext();
    await new Promise((done) => canvas.addEventListener('webglcontextrestored', done));
  });
  await expect.poll(findings).toEqual({ roofs: true, minimap: false });
});
