import { closeSync, openSync, readFileSync, rmSync, writeFileSync, writeSync } from 'node:fs';
import { basename, join } from 'pathe';
import type { Frame } from 'playwright-core';
import { expect } from 'vitest';
import { corpusPath, describeCorpus } from '../support/corpus';
import { writeFiles } from '../support/files';
import { gradientPpm, terrainWithCells } from '../support/inspected';
import { test } from './harness/test';
import type { Workbench } from './harness/workbench';

const tree = (vs: Workbench) => vs.page.locator('.pane', { has: vs.page.locator('h3', { hasText: /^Inspect$/i }) });
const treeRow = (vs: Workbench, label: string) =>
  tree(vs)
    .locator('.monaco-list-rows .monaco-list-row')
    .filter({ has: vs.page.getByText(label, { exact: true }) });
const selectedRow = (vs: Workbench) => tree(vs).locator('.monaco-list-rows .selected .label-name').allTextContents();
const selectedBytes = async (hex: Frame) => (await hex.locator('.digits .selected').allTextContents()).join(' ');

async function clipboard(vs: Workbench) {
  // A browser would ask the user first.
  if (vs.page.url().startsWith('http')) await vs.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  return vs.inHost((vscode) => vscode.env.clipboard.readText());
}

async function type(hex: Frame, box: string, text: string) {
  await hex.getByRole('textbox', { name: box }).fill(text);
  await hex.getByRole('textbox', { name: box }).press('Enter');
}

async function showHover(vs: Workbench, path: string, column: number) {
  await vs.inHost(
    async (vscode, place) => {
      const selection = new vscode.Range(0, place.column, 0, place.column);
      await vscode.window.showTextDocument(vscode.Uri.file(place.path), { selection });
      await vscode.commands.executeCommand('editor.action.showHover');
    },
    { path, column },
  );
  return vs.page.locator('.monaco-hover:visible');
}

test('a record, its bytes and its part of the picture lead to each other', async ({ vs, folder }) => {
  writeFiles(folder, { 'a.ppm': gradientPpm() });
  const file = join(folder, 'a.ppm');
  const picture = await vs.open(file);
  await picture.evaluate(() =>
    addEventListener(
      'message',
      ({ data }) => data.name === 'highlight' && Object.assign(window, { region: data.value }),
    ),
  );
  const highlighted = () => picture.evaluate(() => Object(window).region?.rect);
  await vs.command('helio.inspect');
  await treeRow(vs, 'Texture').click(); // Folds the facts away.

  await treeRow(vs, 'Raster').click();
  await treeRow(vs, 'Row 1').click();
  const hex = await vs.viewer({ viewer: 'hex' });
  await expect.poll(() => selectedBytes(hex)).toMatch(/^00 01 C8 .* 0F 01 C8$/);
  await expect.poll(highlighted).toEqual({ x: 0, y: 1, width: 16, height: 1 });

  await hex.locator('.digits > *', { hasText: 'C8' }).nth(2).click();
  await expect.poll(() => selectedRow(vs)).toEqual([expect.stringMatching(/\b2, 0/)]);
  await expect.poll(highlighted).toEqual({ x: 2, y: 0, width: 1, height: 1 });
  expect(await selectedBytes(hex)).toBe('C8');

  const { width, height } = await picture.locator('canvas.picture').boundingBox();
  await picture.locator('canvas.picture').click({ position: { x: width / 2 + 3, y: height / 2 + 3 } });
  await expect.poll(() => selectedBytes(hex)).toBe('08 06 C8');

  await vs.command('helio.revealPick', { file }, { kind: 'pixel', face: 0, mip: 0, x: 11, y: 10 });
  await expect.poll(() => selectedBytes(hex)).toBe('0B 0A C8');
  await expect.poll(() => selectedRow(vs)).toEqual([expect.stringMatching(/\b11, 10/)]);
  expect(picture.isDetached()).toBe(false);

  await tree(vs).locator('.monaco-list-rows .selected').click({ button: 'right' });
  await vs.page.getByRole('menuitem', { name: 'Copy Record Path' }).hover();
  await vs.page.keyboard.press('Enter');
  await expect.poll(() => clipboard(vs)).toBe('/raster/10/11');
  await vs.command('workbench.view.explorer');
});

test('a picked triangle leads to its line, and the tree follows the active file', async ({ vs, folder }) => {
  const obj = 'o <b>$(bug)[x](command:a)\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nf 1 2 3\n\nf 2 4 3\n';
  writeFiles(folder, { 'a.obj': obj, 'a.ppm': gradientPpm() });
  const file = join(folder, 'a.obj');
  await vs.command('helio.inspect', { file });
  await treeRow(vs, 'Model').waitFor();
  await vs.command('helio.revealPick', { file }, { kind: 'triangle', index: 1 });
  await expect.poll(() => vs.inHost((vscode) => vscode.window.activeTextEditor?.selection.active.line)).toBe(7);
  await expect.poll(() => tree(vs).locator('.monaco-list-rows .selected').textContent()).toContain('line 8');
  expect(await tree(vs).textContent()).toContain('<b>$(bug)[x](command:a)');

  await vs.command('vscode.openWith', { file: join(folder, 'a.ppm') }, 'default');
  await expect.poll(() => treeRow(vs, 'Size').textContent()).toContain('16 × 12');
  writeFiles(folder, { 'a.ppm': gradientPpm(20, 10) });
  await expect.poll(() => treeRow(vs, 'Size').textContent()).toContain('20 × 10');
  await vs.command('workbench.view.explorer');
});

test('the 11,664 cells of /1/1/16 are reached through short pages', async ({ vs, folder }) => {
  writeFiles(folder, { 'GroundTerrain.bin': terrainWithCells(4, 108) });
  const file = join(folder, 'GroundTerrain.bin');
  const hex = await vs.open(file, 'helio.hex');
  await vs.command('helio.inspect');
  await type(hex, 'Go to', '/1/1/16/3[11663]');
  await expect.poll(() => selectedRow(vs)).toEqual(['Cell 11663']);
  expect(await tree(vs).locator('.monaco-list-rows .selected').getAttribute('aria-setsize')).toBe('66');
  expect(await selectedBytes(hex)).toBe('03 0C 02 02 00 03 02 8F');
  expect(await hex.locator('.digits .selected.tag').allTextContents()).toEqual(['03', '02', '03']);
  expect(await hex.locator('.digits .selected.length').allTextContents()).toEqual(['0C', '02', '02']);
  await hex.press('#bytes', '[');
  await expect.poll(() => selectedRow(vs)).toEqual(['Cell 11662']);

  await vs.command('helio.revealPick', { file }, { kind: 'cell', plane: 'height', x: 1, y: 2 });
  await expect.poll(() => selectedBytes(hex)).toBe('00 00 00 40');
  expect(await hex.locator('.readout').textContent()).toContain('f32 2');
  await vs.command('workbench.view.explorer');
});

test('the last row of a 3 GB file is reached by scrollbar, key, offset and search', async ({ vs, folder }) => {
  const file = join(folder, 'huge.dat');
  const size = 3 * 2 ** 30 + 3;
  const descriptor = openSync(file, 'w');
  writeSync(descriptor, 'End', size - 3);
  closeSync(descriptor);
  const hex = await vs.open(file, 'helio.hex');
  const lastRow = () => hex.locator('#bytes .hex-row').last().textContent();
  const goHome = async () => {
    await hex.press('#bytes', 'Control+Home');
    await hex.locator('.hex-row[data-offset="0"]').waitFor();
  };

  await hex.locator('.thumb').dragTo(hex.locator('.readout'));
  await expect.poll(lastRow).toBe('C0000000456E64End');
  await goHome();
  await hex.press('#bytes', 'Control+End');
  await expect.poll(() => selectedBytes(hex)).toBe('64');
  await goHome();
  await type(hex, 'Go to', '0xC0000001');
  await expect.poll(() => selectedBytes(hex)).toBe('6E');
  await goHome();
  await hex.getByRole('textbox', { name: 'Find' }).fill('end');
  await hex.getByRole('button', { name: 'Previous match' }).click();
  await expect.poll(() => selectedBytes(hex)).toBe('45 6E 64');
});

test('the hex view selects, finds, copies and saves, and keeps its place as the file changes', async ({
  vs,
  folder,
}) => {
  writeFiles(folder, { 'a.ppm': gradientPpm(), 'other.txt': '' });
  const file = join(folder, 'a.ppm');
  await vs.command('vscode.openWith', { file }, 'helio.hex', { preview: false });
  let hex = await vs.viewer({ viewer: 'hex' });
  const byte = (index: number) => hex.locator('#bytes .digits > *').nth(index);
  await byte(0).dragTo(byte(2));
  await hex.press('#bytes', 'Shift+ArrowRight');
  await hex.press('#bytes', 'Control+C');
  await expect.poll(() => clipboard(vs)).toBe('50 36 0A 31');

  await hex.getByRole('button', { name: 'Find hex bytes' }).click();
  await type(hex, 'Find', 'ff ff');
  await expect.poll(() => hex.getByRole('status').textContent()).toBe('No match.');
  await type(hex, 'Find', '0xb, 0xc8');
  await expect.poll(() => hex.getByRole('navigation').textContent()).toMatch(/Row 11.*\b0, 11/);
  await hex.press('#bytes', 'n');
  await expect.poll(() => hex.getByRole('navigation').textContent()).toMatch(/Row 11.*\b1, 11/);

  await hex.getByRole('button', { name: 'Row 11' }).click();
  await hex.getByRole('button', { name: 'Save the record’s payload' }).click();
  const dialog = vs.page.locator('.quick-input-widget input[type=text]');
  await expect.poll(() => dialog.inputValue()).toContain('a.ppm.Row-11.bin');
  await dialog.press('Enter');
  await expect.poll(() => [...readFileSync(`${file}.Row-11.bin`)]).toEqual([...gradientPpm().subarray(-48)]);

  await vs.command('vscode.open', { file: join(folder, 'other.txt') });
  await expect.poll(() => hex.isDetached()).toBe(true);
  await vs.command('vscode.openWith', { file }, 'helio.hex');
  hex = await vs.viewer({ viewer: 'hex' });
  expect(await selectedBytes(hex)).toMatch(/^00 0B C8 .* 0F 0B C8$/);
  rmSync(file);
  await expect.poll(() => hex.getAttribute('body', 'data-state')).toBe('error');
  writeFileSync(file, gradientPpm().fill(0xaa, -3));
  await expect.poll(() => selectedBytes(hex)).toMatch(/^00 0B C8 .* AA AA AA$/);
  expect(await hex.getAttribute('body', 'data-state')).toBe('ready');
});

describeCorpus('a real skeleton', () => {
  test('a compressed section leads to its decompressed bytes', async ({ vs }) => {
    const skeleton = corpusPath('homm5/data/bin/Skeletons/5F0E280E-42AB-470D-8F97-5391B46C801C');
    const hex = await vs.open(skeleton, 'helio.hex');
    await type(hex, 'Go to', '/data0');
    await hex.getByText('Show decompressed').click();
    const unpacked = await vs.viewer({ fileName: `${basename(skeleton)} (decompressed)` });
    expect(await unpacked.getAttribute('body', 'data-state')).toBe('ready');
    await expect.poll(() => unpacked.getByRole('navigation').textContent()).toContain('Data of section 0');
  });
});

test('a hover on a path shows the asset, keeps its names as text, and its links work', async ({ vs, folder }) => {
  const name = '[x](y) ~~b~~ _i_ $(bug) &amp; #1 50%25.obj';
  const obj = 'mtllib <img/src=x>![a](command:b)www.a.com`c`.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n';
  writeFiles(folder, { [`my art/${name}`]: obj, 'main.py': `load('my art/${name}')` });
  const hover = await showHover(vs, join(folder, 'main.py'), 8);
  // A space of no width is what keeps $(bug) from becoming an icon.
  await expect.poll(() => hover.textContent()).toContain(`${name.replace('$(', '$\u200b(')} — Model`);
  expect(await hover.textContent()).toContain('<img/src=x>![a](command:b)www.a.com`c`.mtl');
  expect(await hover.textContent()).toContain('Not cooked');
  expect(await hover.locator('a').allTextContents()).toEqual(['Open', 'Cook', 'Inspect', 'Hex Dump']);
  await expect
    .poll(() => hover.locator('img').evaluate((image: HTMLImageElement) => image.naturalWidth))
    .toBeGreaterThan(0);
  await hover.getByText('Hex Dump').click();
  expect(await (await vs.viewer({ viewer: 'hex', fileName: name })).getAttribute('body', 'data-state')).toBe('ready');
});
