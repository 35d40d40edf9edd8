import { readFileSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { join } from 'pathe';
import { expect, onTestFinished } from 'vitest';
import { blankTerrain } from '../../src/homm5/mapEditor/newMap';
import { parseTerrain } from '../../src/homm5/terrain/parse';
import { writeFiles } from '../support/files';
import { descriptor, mapObject, modelFiles, SIGN, under, xml, zipOf } from '../support/homm5';
import { mapEditorOf } from '../support/mapEditor';
import { screenPixels } from './harness/pixels';
import { test } from './harness/test';
import type { Workbench } from './harness/workbench';

const TILES = 24;
const FOLDER = 'Maps/Multiplayer/Duel';
const BLANK = blankTerrain(TILES, 'surface');
const TREE = '/MapObjects/Tree.xdb#xpointer(/AdvMapStaticShared)';
const DESCRIPTOR = descriptor([mapObject(TREE, 4, 18), mapObject(TREE, 8, 18)]).replaceAll('\n', '\r\n');
const MAP = under(FOLDER, { 'map.xdb': DESCRIPTOR, 'GroundTerrain.bin': BLANK });

const isDirty = (vs: Workbench) => vs.inHost((vscode) => vscode.window.tabGroups.activeTabGroup.activeTab.isDirty);

async function edit(vs: Workbench, folder: string, others = {}) {
  writeFiles(folder, { ...MAP, ...modelFiles(), ...under(FOLDER, others) });
  const [path, terrainPath] = ['map.xdb', 'GroundTerrain.bin'].map((name) => join(folder, FOLDER, name));
  await vs.command('helio.editMap', { file: terrainPath });
  const save = async () => {
    await expect.poll(() => isDirty(vs)).toBe(true);
    await vs.page.keyboard.press('Control+s');
    await expect.poll(() => isDirty(vs)).toBe(false);
  };
  return { path, terrainPath, save, ...(await mapEditorOf(vs, TILES, true)) };
}

async function isSeaAt({ canvas, shareAt }: Awaited<ReturnType<typeof mapEditorOf>>, spot: number[]) {
  const [x, y] = shareAt(spot);
  const [red, , blue] = (await screenPixels(canvas)).at(x, y);
  return blue > red + 40;
}

test('strokes show, are undone and redone, outlast a hidden page, and are saved and reverted', async ({
  vs,
  folder,
}) => {
  const editor = await edit(vs, folder);
  const { path, terrainPath, choose, slide, drag, save } = editor;
  await choose('Height');
  await choose('Lower');
  await slide('Size', 5);
  await drag([6.5, 6.5], [12.5, 6.5]);
  await expect.poll(() => isSeaAt(editor, [9, 6.5])).toBe(true);
  await expect.poll(() => isDirty(vs)).toBe(true);
  await vs.page.keyboard.press('Control+z');
  await expect.poll(() => isSeaAt(editor, [9, 6.5])).toBe(false);
  expect(await isDirty(vs)).toBe(false);
  await vs.page.keyboard.press('Control+y');
  await expect.poll(() => isSeaAt(editor, [9, 6.5])).toBe(true);

  await choose('River');
  await choose('Bog');
  await drag([19.5, 15.5]);
  await save();
  const { flags, layers, river } = parseTerrain(readFileSync(terrainPath), '');
  expect([flags.cells[6 * 25 + 9], river.cells[31 * 49 + 39], layers[1].path]).toEqual([
    0,
    255,
    expect.stringContaining('Bog'),
  ]);
  expect(readFileSync(path, 'utf8')).toContain('Bog.xdb');

  await choose('Height');
  await drag([12.5, 14.5]);
  await expect.poll(() => isDirty(vs)).toBe(true);
  await vs.command('workbench.action.files.newUntitledFile');
  await vs.command('workbench.action.closeActiveEditor');
  const again = await mapEditorOf(vs, TILES, true);
  await expect.poll(() => isSeaAt(again, [12.5, 14.5])).toBe(true);
  await vs.command('workbench.action.files.revert');
  await expect.poll(() => isSeaAt(again, [12.5, 14.5])).toBe(false);

  for (let count = 0; count < 2; count++) await vs.command('undo');
  await save();
  expect([Buffer.compare(readFileSync(terrainPath), BLANK), readFileSync(path, 'utf8')]).toEqual([0, DESCRIPTOR]);
});

test('objects are dragged, placed, boxed, copied and deleted, and a move changes only its own values', async ({
  vs,
  folder,
}) => {
  const { page, path, canvas, choose, drag, point, save } = await edit(vs, folder);
  await drag([4.5, 18.5], [6.7, 14.4]);
  await save();
  expect(readFileSync(path, 'utf8')).toBe(DESCRIPTOR.replace('<x>4</x><y>18</y>', '<x>6</x><y>14</y>'));

  await page.getByLabel('z', { exact: true }).fill('1,5');
  await page.getByLabel('z', { exact: true }).press('Enter');
  await choose('Add');
  await choose('Sign');
  await point([15.5, 5.5]);
  await canvas.press('r');
  await drag([16.5, 5.5]);
  await page.locator('.cell[aria-pressed=true] canvas').waitFor();
  await choose('Select');
  await drag([2, 22], [11, 12]);
  await page.getByText('2 objects').waitFor();
  await vs.page.keyboard.press('Control+c');
  await page.getByText('Copied 2 objects.').waitFor();
  await vs.page.keyboard.press('Delete');
  await page.getByLabel('Search objects').waitFor();
  await point([12.5, 10.5]);
  await vs.page.keyboard.press('Control+v');
  await page.getByText('2 objects', { exact: true }).waitFor();
  await save();
  const saved = readFileSync(path, 'utf8').replace(/\s/g, '');
  expect([...saved.matchAll(/<x>(.*?)<\/x><y>(.*?)<\/y><z>(.*?)</g)].map(([, ...place]) => place.join())).toEqual([
    '16,5,0',
    '12,10,1.5',
    '14,14,0',
  ]);
  expect(saved).toContain(
    `<Rot>1.5708</Rot><Floor>0</Floor><Name/><CombatScript/><pointLights/><Sharedhref="${SIGN}"/>`,
  );
});

test('the panel edits a reference, and the toolbar undoes, redoes and saves that', async ({ vs, folder }) => {
  const { page, path } = await edit(vs, folder);
  const button = (name: string) => page.getByRole('toolbar').getByRole('button', { name, exact: true });
  const enabled = () => Promise.all(['Undo', 'Redo', 'Save'].map((name) => button(name).isEnabled()));
  await page.getByLabel('Search objects').fill('tree');
  await page.getByRole('option', { name: /4, 18/ }).click();
  expect(await enabled()).toEqual([false, false, false]);
  const shared = page.getByRole('textbox', { name: 'Shared' });
  await shared.click();
  await expect.poll(() => shared.inputValue()).toBe(TREE);
  await shared.fill(SIGN.split('#')[0]);
  await shared.press('Enter');
  await expect.poll(enabled).toEqual([true, false, true]);
  await button('Undo').click();
  await expect.poll(enabled).toEqual([false, true, false]);
  await button('Redo').click();
  await expect.poll(enabled).toEqual([true, false, true]);
  await button('Save').click();
  await expect.poll(enabled).toEqual([true, false, false]);
  expect(readFileSync(path, 'utf8')).toBe(DESCRIPTOR.replace(TREE, SIGN));
});

test('the picture takes on a new light at once, and loses it on undo', async ({ vs, folder }) => {
  const red = (name: string) => `<${name}><x>0.6</x><y>0.02</y><z>0.02</z></${name}>`;
  const { page, canvas, choose } = await edit(vs, folder, {
    'map.xdb': DESCRIPTOR.replace('<objects>', '<AmbientLight href=""/><objects>'),
    'Red.xdb': xml(`<AmbientLight>${red('LightColor')}${red('AmbientColor')}</AmbientLight>`),
  });
  const isRed = async () => {
    const [r, g] = (await screenPixels(canvas)).at(0.5, 0.5);
    return r > 3 * g;
  };
  await choose('Map');
  expect(await isRed()).toBe(false);
  const light = page.getByRole('textbox', { name: 'AmbientLight' });
  await light.fill('Red.xdb');
  await light.press('Enter');
  await expect.poll(isRed).toBe(true);
  await choose('Undo');
  await expect.poll(isRed).toBe(false);
});

test('a clean editor follows another program, and one with edits asks before it overwrites', async ({ vs, folder }) => {
  const editor = await edit(vs, folder);
  const { page, path, drag } = editor;
  const theirs = DESCRIPTOR.replace('<x>8</x>', '<x>20</x>');
  writeFileSync(path, theirs);
  await page.getByLabel('Search objects').fill('tree');
  await page.getByRole('option', { name: /20, 18/ }).waitFor();

  await drag([20.5, 18.5], [20.5, 12.5]);
  await expect.poll(() => isDirty(vs)).toBe(true);
  writeFileSync(path, DESCRIPTOR);
  await vs.page.getByRole('button', { name: 'Keep My Edits' }).waitFor();
  await vs.command('notifications.clearAll');
  const saving = vs.command('workbench.action.files.save');
  const replace = vs.page.locator('.monaco-dialog-box').getByRole('button', { name: 'Replace' });
  await replace.waitFor();
  expect(readFileSync(path, 'utf8')).toBe(DESCRIPTOR);
  await Promise.all([replace.click(), saving]);
  expect(readFileSync(path, 'utf8')).toBe(theirs.replace('<x>20</x><y>18', '<x>20</x><y>12'));

  await drag([4.5, 18.5], [4.5, 4.5]);
  await expect.poll(() => isDirty(vs)).toBe(true);
  writeFileSync(path, descriptor([]));
  await vs.page.getByRole('button', { name: 'Load From Disk' }).click();
  await page.getByText('No object matches.').waitFor();
  expect(await isDirty(vs)).toBe(false);
});

test('unsaved edits and their undo steps outlast the worker, and auto save writes them', async ({ vs, folder }) => {
  const editor = await edit(vs, folder);
  const { path, terrainPath, choose, slide, drag, save } = editor;
  const flagAt = (x: number, y: number) =>
    parseTerrain(readFileSync(terrainPath), terrainPath).flags.cells[y * (TILES + 1) + x];
  const land = flagAt(6, 6);
  await drag([8.5, 18.5], [12.5, 18.5]);
  await choose('Height');
  await choose('Lower');
  await slide('Size', 5);
  await drag([6.5, 6.5]);
  await expect.poll(() => isSeaAt(editor, [6.5, 6.5])).toBe(true);
  await vs.killWorker();
  await save();
  expect([flagAt(6, 6), readFileSync(path, 'utf8')]).toEqual([0, DESCRIPTOR.replace('<x>8</x>', '<x>12</x>')]);

  onTestFinished(() => vs.setSetting('files.autoSave', 'off'));
  await vs.setSetting('files.autoSave', 'afterDelay');
  await vs.page.keyboard.press('Control+z');
  await expect.poll(() => flagAt(6, 6)).toBe(land);
  await drag([18.5, 6.5]);
  await expect.poll(() => flagAt(18, 6)).toBe(0);
  await expect.poll(() => isDirty(vs)).toBe(false);
});

test('the Edit button offers to extract a map from its archive, and keeps the camera', async ({ vs, folder }) => {
  writeFiles(folder, { 'Duel.h5m': zipOf(MAP) });
  await vs.inHost(
    (vscode, uri) => vscode.commands.executeCommand('vscode.open', vscode.Uri.parse(uri)),
    `helio-archive:${pathToFileURL(join(folder, 'Duel.h5m', FOLDER, 'GroundTerrain.bin')).pathname}`,
  );
  const viewer = await vs.viewer({ viewer: 'terrain' });
  await viewer.getByRole('button', { name: 'Top view, north up' }).click();
  await viewer.getByRole('button', { name: 'Edit the map' }).click();
  await vs.page.locator('.monaco-dialog-box').getByRole('button', { name: 'Extract' }).click();
  await vs.pick('Beside the archive');
  const editor = await vs.viewer({ viewer: 'mapEditor' });
  await editor.getByRole('button', { name: 'Top view, north up', pressed: true }).waitFor();
  expect(readFileSync(join(folder, 'Duel', FOLDER, 'map.xdb'), 'utf8')).toBe(DESCRIPTOR);
});
