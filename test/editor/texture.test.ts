import { spawnSync } from 'node:child_process';
import { appendFileSync, copyFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'pathe';
import type { Frame } from 'playwright-core';
import { expect } from 'vitest';
import { binaryPpm, plainPpm } from '../../bench/inputs/netpbm';
import { photoLike } from '../../bench/inputs/photo';
import type { RgbaImage } from '../../src/asset/texture';
import { expectKind } from '../../src/catalog/open';
import { encodePng } from '../../src/formats/png/writer';
import { toRgba8 } from '../../src/texture/pixels';
import { openPath } from '../support/assets';
import { ddsFile } from '../support/dds';
import { helio, writeFiles } from '../support/files';
import { greyPfm } from '../support/inspected';
import { limitGpuByFileName } from './harness/gpu';
import { screenPixels } from './harness/pixels';
import { test } from './harness/test';
import { until } from './harness/workbench';

const [RED, GREEN, BLUE, BLACK, WHITE] = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [0, 0, 0], [255, 255, 255]]; // prettier-ignore

function paint(width: number, height: number, colourAt: (x: number, y: number) => number[]): RgbaImage {
  const data = new Uint8Array(width * height * 4).fill(255);
  for (let at = 0; at < width * height; at++) data.set(colourAt(at % width, Math.floor(at / width)), at * 4);
  return { width, height, data };
}

const flat = (colour: number[]) => paint(64, 64, () => colour);
const picture = (page: Frame) => page.locator('canvas.picture');
const badges = (page: Frame) => page.locator('.pills').innerText();
const zoomText = (page: Frame) => page.getByRole('button', { name: 'Actual size' }).innerText();

async function press(page: Frame, ...keys: string[]) {
  for (const key of keys) await picture(page).press(key);
}

/** Waits for these colours at points of the view, whose x and y run from 0 to 1. */
async function expectColours(page: Frame, ...points: [x: number, y: number, colour: number[]][]) {
  const read = async () => {
    const pixels = await screenPixels(picture(page));
    return points.map(([x, y]) => [x, y, pixels.at(x, y)]);
  };
  await expect.poll(read).toEqual(points);
}

async function pointAt(page: Frame, x: number, y: number) {
  const { width, height } = (await picture(page).boundingBox())!;
  return { position: { x: x * width, y: y * height } };
}

test('a render is followed through truncation, deletion and renaming, with its view kept', async ({ vs, folder }) => {
  const path = join(folder, 'render.ppm');
  writeFileSync(path, plainPpm(flat(RED)));
  const page = await vs.open(path);
  await press(page, '+');
  const zoom = await zoomText(page);
  await page.evaluate(`new MutationObserver(() => {
    if (document.body.dataset.state !== 'ready' || document.querySelector('.banner, .cover')) window.hasFlashed = true;
  }).observe(document.body, { attributes: true, childList: true, subtree: true })`);

  writeFileSync(path, '');
  await expect.poll(() => badges(page)).toContain('empty');
  const green = plainPpm(flat(GREEN));
  const half = green.length / 2 + 40;
  appendFileSync(path, green.subarray(0, half));
  await expect.poll(() => badges(page)).toContain('32 of 64 rows');
  await expectColours(page, [0.4, 0.3, GREEN], [0.4, 0.7, RED]);
  const { width, height } = (await picture(page).boundingBox())!;
  await picture(page).hover({ position: { x: width * 0.4, y: height * 0.7 } });
  await page.getByText('Not written yet').waitFor();
  expect(await vs.inHost((vscode, file) => vscode.languages.getDiagnostics(vscode.Uri.file(file)).length, path)).toBe(
    0,
  );
  appendFileSync(path, green.subarray(half));
  await expectColours(page, [0.4, 0.7, GREEN]);

  rmSync(path);
  await expect.poll(() => badges(page)).toContain('does not exist');
  writeFileSync(`${path}.tmp`, binaryPpm(flat([0, 255, 16])));
  renameSync(`${path}.tmp`, path);
  await expectColours(page, [0.4, 0.3, [0, 255, 16]]);
  await press(page, 'p');
  await expectColours(page, [0.4, 0.3, GREEN]);
  await press(page, 'd');
  await expectColours(page, [0.4, 0.3, [0, 0, 128]]);
  expect([await zoomText(page), await page.evaluate('window.hasFlashed')]).toEqual([zoom, undefined]);
});

test('a UTF-16 P3 with bad samples is drawn, marked and explained, with a jump to the line', async ({ vs, folder }) => {
  const text = '\ufeffP3\r\n3 1\r\n255\r\n0 0 255\r\n0 300 nan\r\n255 0 0\r\n';
  writeFiles(folder, { 'faulty.ppm': Buffer.from(text, 'utf16le') });
  const page = await vs.open(join(folder, 'faulty.ppm'));
  const shares = async () => {
    const pixels = await screenPixels(picture(page));
    return [RED, GREEN, BLUE, [255, 0, 255]].map(
      (colour) => pixels.share((...rgb) => `${rgb}` === `${colour}`) > 0.001,
    );
  };
  await expect.poll(shares).toEqual([true, true, true, true]);
  await press(page, 'm');
  await expect.poll(shares).toEqual([true, true, true, false]);
  await picture(page).hover();
  await expect.poll(() => page.locator('.values').textContent()).toBe('R 0 G 300 B NaN ');
  expect(await page.locator('.banner').innerText()).toContain('2 bad samples');
  await page.getByRole('button', { name: 'Go to line 5' }).click();
  const cursor = () =>
    vs.inHost((vscode) =>
      vscode.window.visibleTextEditors.map(({ selection: { start } }) => [start.line, start.character]),
    );
  await expect.poll(cursor).toEqual([[4, 2]]);

  // With unsaved lines above it, a click on a pixel still finds its line.
  await vs.typeInto(join(folder, 'faulty.ppm'), '# one\n# two\n');
  await picture(page).click(await pointAt(page, 0.75, 0.5));
  await expect.poll(cursor).toEqual([[7, 0]]);
  await press(page, 'j');
  await expect.poll(cursor).toEqual([[6, 2]]);
});

test('a text-mode P6 is repaired and named', async ({ vs, folder }) => {
  const file = Buffer.from(binaryPpm(flat([10, 200, 13]))).toString('latin1');
  writeFiles(folder, { 'windows.ppm': Buffer.from(file.replaceAll('\n', '\r\n'), 'latin1') });
  const page = await vs.open(join(folder, 'windows.ppm'));
  await expectColours(page, [0.5, 0.8, [10, 200, 13]]);
  expect(await page.locator('.banner').innerText()).toMatch(/Windows text mode.*binary mode/);
});

test('stored 16-bit values are read out, and the tools change what is drawn', async ({ vs, folder }) => {
  const header = 'P7\nWIDTH 64\nHEIGHT 64\nDEPTH 4\nMAXVAL 65535\nENDHDR\n';
  writeFiles(folder, { 'deep.pam': Buffer.from(header + '\x40\x41\xff\xff\0\0\0\0'.repeat(64 * 64), 'latin1') });
  const page = await vs.open(join(folder, 'deep.pam'));
  await picture(page).hover();
  await expect.poll(() => page.locator('.readout').textContent()).toMatch(/R 16449 G 65535 B 0 A 0/);
  expect((await screenPixels(picture(page))).share((r, g, b) => g > r || g > b)).toBeLessThan(0.01);
  await press(page, 'k');
  await expectColours(page, [0.5, 0.5, [64, 255, 0]]);
  await press(page, 'r');
  await expectColours(page, [0.5, 0.5, [64, 64, 64]]);
  await press(page, 'e', 'e');
  await expectColours(page, [0.5, 0.5, [88, 88, 88]]);
  await press(page, '0');
  await page.getByRole('button', { name: 'Colours, gamma' }).click();
  await page.getByRole('slider', { name: 'Gamma' }).fill('2');
  await expectColours(page, [0.5, 0.5, [128, 128, 128]]);
  await press(page, '?');
  expect(await page.locator('.key-list').innerText()).toContain('Tiling preview');
  await press(page, '?');
  if (!(await page.locator('.panel').count())) await press(page, '\\');
  await expect.poll(() => page.locator('.numbers').innerText()).toMatch(/R\s+16449\s+16449\s+16449/);
});

test('floats are shown as data, saved as shown, and stepped through with the view kept', async ({ vs, folder }) => {
  const halves = (left: number, right: number) =>
    greyPfm(
      64,
      Array.from({ length: 64 * 64 }, (_, at) => (at % 64 < 32 ? left : right)),
    );
  writeFiles(folder, { 'depth9.pfm': halves(101, 104), 'depth10.pfm': halves(-4, 4) });
  const page = await vs.open(join(folder, 'depth9.pfm'));
  await expectColours(page, [0.4, 0.5, BLACK], [0.6, 0.5, WHITE]);
  expect(await page.getByLabel('Legend').innerText()).toMatch(/101\s+104/);
  await press(page, 'd');
  await page.getByText('nothing to compare with').waitFor();

  const grey = (value: number) => [value, value, value];
  if (!(await page.locator('.panel').count())) await press(page, '\\');
  const histogram = page.getByRole('img', { name: 'Histogram' });
  await histogram.dragTo(picture(page));
  await expect.poll(() => page.getByLabel('Legend').innerText()).toMatch(/101\s+102\.[45]/);
  await page.getByLabel('Highest value shown').fill('116');
  await page.getByLabel('Highest value shown').press('Enter');
  await expectColours(page, [0.6, 0.5, grey(51)]);
  // As light, 104 at -8 stops is 0.406, and 0.289 after Reinhard's curve.
  await press(page, 'Shift+N');
  await page.getByRole('slider', { name: 'Exposure' }).fill('-8');
  await expectColours(page, [0.6, 0.5, grey(171)]);
  await press(page, 'Shift+T');
  await expectColours(page, [0.6, 0.5, grey(146)]);
  await press(page, '0');

  // The key that types O on a US keyboard.
  await picture(page).dispatchEvent('keydown', { key: 'щ', code: 'KeyO' });
  const [purple, yellow] = [
    [68, 1, 84],
    [253, 231, 37],
  ];
  await expectColours(page, [0.4, 0.5, purple], [0.6, 0.5, yellow]);
  await press(page, 'Shift+S');
  const fileName = vs.page.locator('.quick-input-box input');
  await expect.poll(() => fileName.inputValue()).toMatch(/depth9.+\.png$/);
  const target = await fileName.inputValue();
  await fileName.press('Enter');
  const saved = await until('the PNG', async () => (await openPath(target)).asset);
  expect(toRgba8(saved).data).toEqual(paint(64, 64, (x) => (x < 32 ? purple : yellow)).data);

  await press(page, 'o', '+');
  const zoom = await zoomText(page);
  await press(page, 'PageDown');
  const next = await vs.viewer({ fileName: 'depth10.pfm' });
  await expectColours(next, [0.45, 0.55, [33, 102, 172]], [0.55, 0.55, [178, 24, 43]]);
  expect(await zoomText(next)).toBe(zoom);
  await press(next, 'PageDown');
  await next.getByText('the last image in its folder').waitFor();
});

test('a picture wider than any GPU takes shows single pixels, and outlasts a hidden tab and a lost context', async ({
  vs,
  folder,
}) => {
  const wide = paint(40_000, 3, (x) => (x === 20_000 ? RED : x === 19_999 ? BLUE : WHITE));
  writeFiles(folder, { 'wide.ppm': binaryPpm(wide), 'note.txt': '' });
  const first = await vs.open(join(folder, 'wide.ppm'));
  await press(first, '1', '+', '+', '+', '+', '+');
  const expectDetail = (page: Frame) => expectColours(page, [0.49, 0.5, BLUE], [0.51, 0.5, RED], [0.6, 0.5, WHITE]);
  await expectDetail(first);

  await vs.command('workbench.action.keepEditor');
  await vs.command('vscode.open', { file: join(folder, 'note.txt') });
  await until('the page to go', () => first.isDetached());
  const page = await vs.open(join(folder, 'wide.ppm'));
  await expectDetail(page);

  await picture(page).evaluate(async (canvas: HTMLCanvasElement) => {
    const control = canvas.getContext('webgl2')!.getExtension('WEBGL_lose_context')!;
    canvas.addEventListener('webglcontextlost', () => setTimeout(() => control.restoreContext()));
    control.loseContext();
    await new Promise((restored) => canvas.addEventListener('webglcontextrestored', restored));
  });
  await expectDetail(page);
});

test('a cube shows its faces and its mips at one size, tiles, and is copied and saved as PNG', async ({
  vs,
  folder,
}) => {
  const colourOf = (face: number, mip: number) => [40 * face, 255 * mip, 200];
  const mips = (face: number) =>
    [0, 1].flatMap((mip) => [...paint(8 >> mip, 8 >> mip, () => colourOf(face, mip)).data]);
  const layout = {
    width: 8,
    height: 8,
    mipCount: 2,
    caps2: 0xfe00,
    bitCount: 32,
    masks: [0xff, 0xff00, 0xff0000, 0xff000000],
  };
  writeFiles(folder, { 'sky.dds': ddsFile(layout, [0, 1, 2, 3, 4, 5].flatMap(mips)) });
  const page = await vs.open(join(folder, 'sky.dds'));
  await expectColours(page, [0.49, 0.51, colourOf(4, 0)], [0.51, 0.51, colourOf(0, 0)]);
  await press(page, '.', 'v');
  await expectColours(page, [0.51, 0.51, colourOf(1, 0)]);
  const covered = async () => (await screenPixels(picture(page))).share((r, _, b) => r === 40 && b === 200);
  const atMip0 = await covered();
  await press(page, ']');
  await expectColours(page, [0.51, 0.51, colourOf(1, 1)]);
  expect(await covered()).toBeCloseTo(atMip0, 1);
  await press(page, '1');
  await expect.poll(covered).toBeLessThan(0.001);
  const alone = await covered();
  await press(page, 't');
  await expect.poll(async () => Math.round((await covered()) / alone)).toBeGreaterThanOrEqual(9);

  await press(page, 'c');
  await page.getByText('Copied as PNG').waitFor();
  await press(page, 'Shift+S');
  const fileName = vs.page.locator('.quick-input-box input');
  await expect.poll(() => fileName.inputValue()).toMatch(/sky-face1-mip1\.png$/);
  await fileName.press('Enter');
  const saved = await until('the PNG', async () => (await openPath(join(folder, 'sky-face1-mip1.png'))).asset);
  expect(saved).toMatchObject({ surfaces: [[paint(4, 4, () => colourOf(1, 1))]] });
});

test('blocks look the same with and without GPU support, and without WebGL there is a still', async ({
  vs,
  folder,
}) => {
  await limitGpuByFileName(vs);
  writeFiles(folder, {
    'photo.ppm': binaryPpm(photoLike(30, 21)),
    'texture-without-webgl.ppm': binaryPpm(flat(GREEN)),
  });
  expect(helio(['cook', join(folder, 'photo.ppm')]).status).toBe(0);
  const cooked = toRgba8(expectKind(await openPath(join(folder, 'photo.htex')), 'texture'));
  const corner = [...cooked.data.slice(-4, -1)];

  let path = join(folder, 'photo.htex');
  for (const [name, compressed] of [
    ['texture-with-s3tc.htex', 'yes'],
    ['texture-without-s3tc.htex', null],
  ]) {
    renameSync(path, (path = join(folder, name!)));
    const page = await vs.open(path);
    expect(await page.getAttribute('body', 'data-compressed')).toBe(compressed);
    const { width, height, at } = await screenPixels(picture(page));
    const texel = parseInt(await zoomText(page)) / 100 / (await page.evaluate<number>('devicePixelRatio'));
    const drawn = at(0.5 + (14.5 * texel) / width, 0.5 + (10 * texel) / height);
    expect(Math.max(...drawn.map((value, channel) => Math.abs(value - corner[channel])))).toBeLessThanOrEqual(2);
  }

  const page = await vs.open(join(folder, 'texture-without-webgl.ppm'));
  await expect.poll(async () => (await screenPixels(page.locator('.card img'))).at(0.5, 0.5)).toEqual(GREEN);
});

test('a cooked texture opens against its source, and its worst block is taken apart', async ({ vs, folder }) => {
  const source = paint(64, 64, (x, y) => (x >> 2 === 5 && y >> 2 === 2 ? [RED, GREEN, BLUE, WHITE][x & 3] : BLACK));
  writeFiles(folder, { 'art.png': encodePng(source) });
  expect(helio(['cook', join(folder, 'art.png')]).status).toBe(0);
  const cooked = toRgba8(expectKind(await openPath(join(folder, 'art.htex')), 'texture'));
  const error = cooked.data.reduce((sum, value, at) => sum + (value - source.data[at]) ** 2, 0) / (64 * 64 * 3);

  const page = await vs.open(join(folder, 'art.htex'));
  await expect.poll(() => badges(page)).toContain(`PSNR ${(10 * Math.log10(255 ** 2 / error)).toFixed(2)} dB`);
  expect(await page.getByRole('slider', { name: 'Split position' }).innerText()).toMatch(/art\.png\s+art\.htex/);
  await vs.command('helio.compareWithSource', { file: join(folder, 'art.htex') }, { mip: 0, x: 20, y: 8 });
  await expect.poll(() => zoomText(page)).toMatch(/^\d+800%|^9600%/);
  await press(page, 'v');
  // Each half has the block at its centre, so the same pixel shows in both.
  const stored = [...cooked.data.subarray((10 * 64 + 22) * 4)].slice(0, 3);
  await expectColours(page, [0.26, 0.52, BLUE], [0.76, 0.52, stored]);
  await picture(page).hover(await pointAt(page, 0.26, 0.52));
  await expect.poll(() => page.locator('.readout').innerText()).toContain('22, 10');
  await press(page, 'h');
  await expectColours(page, [0.52, 0.52, [252, 255, 164]], [0.1, 0.52, [0, 0, 4]]);
  if (!(await page.locator('.panel').count())) await press(page, '\\');
  await expect
    .poll(() => page.locator('.panel').textContent())
    .toMatch(/Block at 20, 8.*Endpoints.*Palette.*Indices.*Bytes/);
  expect(await page.locator('.change [aria-label="art.png"] span').nth(5).getAttribute('title')).toContain('0, 255, 0');
  await press(page, 'Enter');
  await vs.viewer({ viewer: 'hex' });
});

test('only a DDS that Helio cooked offers its source, and compared floats read in few digits', async ({
  vs,
  folder,
}) => {
  writeFiles(folder, { 'art.pfm': greyPfm(4, Array<number>(16).fill(1 / 3)) });
  expect(helio(['cook', join(folder, 'art.pfm'), '--container', 'dds']).status).toBe(0);
  copyFileSync(join(folder, 'art.dds'), join(folder, 'other.dds'));
  const button = vs.page.locator('.editor-actions').getByRole('button', { name: /Compare With Source/i });
  const page = await vs.open(join(folder, 'art.dds'));
  await button.waitFor();
  await picture(page).hover(await pointAt(page, 0.6, 0.5));
  await expect.poll(() => page.locator('.readout').innerText()).toContain('against');
  expect(await page.locator('.readout').innerText()).toMatch(/against\D+0\.33333\s/);
  await vs.open(join(folder, 'other.dds'));
  await button.waitFor({ state: 'detached' });
});

test('any two textures are compared, and a change to either is followed', async ({ vs, folder }) => {
  writeFiles(folder, { 'left.png': encodePng(flat(BLUE)), 'right.ppm': binaryPpm(flat(RED)) });
  const [left, right] = ['left.png', 'right.ppm'].map((name) => ({ file: join(folder, name) }));
  await vs.command('helio.compare', right, [left, right]);
  const page = await vs.viewer({ fileName: 'right.ppm' });
  await expectColours(page, [0.4, 0.5, BLUE], [0.6, 0.5, RED]);
  writeFileSync(left.file, encodePng(flat(GREEN)));
  await expectColours(page, [0.4, 0.5, GREEN], [0.6, 0.5, RED]);
  await page
    .getByRole('slider', { name: 'Split position' })
    .dragTo(picture(page), { targetPosition: (await pointAt(page, 0.7, 0.5)).position });
  await expectColours(page, [0.6, 0.5, GREEN]);
});

test.skipIf(spawnSync('git', ['--version']).status !== 0)(
  'a texture is compared with its git HEAD version',
  async ({ vs, folder }) => {
    const path = join(folder, 'tracked.ppm');
    writeFileSync(path, binaryPpm(flat(BLUE)));
    const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid', '-c', 'commit.gpgsign=false'];
    for (const command of ['init', 'add .', 'commit -m first'])
      spawnSync('git', [...identity, ...command.split(' ')], { cwd: folder });
    writeFileSync(path, binaryPpm(flat(RED)));
    await vs.setSetting('git.enabled', true);
    try {
      await until('Git', () =>
        vs.inHost(async (vscode) => (await vscode.extensions.getExtension('vscode.git').activate()).enabled),
      );
      await vs.inHost(async (vscode, root) => {
        await vscode.extensions.getExtension('vscode.git').exports.getAPI(1).openRepository(vscode.Uri.file(root));
      }, folder);
      const page = await vs.open(path);
      await page.getByRole('button', { name: 'Compare with…' }).click();
      await vs.pick('Git HEAD');
      await expectColours(page, [0.4, 0.5, BLUE], [0.6, 0.5, RED]);

      writeFiles(folder, { 'new.ppm': binaryPpm(flat(RED)) });
      const untracked = await vs.open(join(folder, 'new.ppm'));
      await untracked.getByRole('button', { name: 'Compare with…' }).click();
      // The list shows its earlier rows until the new ones have come.
      await vs.page.locator('.quick-input-list .monaco-list-row', { hasText: 'tracked.ppm' }).waitFor();
      await vs.pick('Git HEAD');
      expect(await untracked.locator('.banner').textContent()).toContain('not in that Git revision');
    } finally {
      await vs.setSetting('git.enabled', false);
    }
  },
);
