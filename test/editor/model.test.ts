import { existsSync, readFileSync } from 'node:fs';
import { decode } from 'fast-png';
import { join } from 'pathe';
import type { Frame } from 'playwright-core';
import { expect } from 'vitest';
import { ANIMATION, creatureFiles } from '../support/creature';
import { ddsFile } from '../support/dds';
import { writeFiles } from '../support/files';
import { type Files, geometryFile, GUID, items, modelFiles } from '../support/homm5';
import {
  BLACK,
  BLUE,
  CLEAR,
  CUBE,
  GREEN,
  paintedSquares,
  pngOf,
  quartersPng,
  RED,
  sheetObj,
  square,
  WHITE,
} from '../support/models';
import { limitGpuByFileName } from './harness/gpu';
import { screenPixels } from './harness/pixels';
import { test } from './harness/test';
import type { Workbench } from './harness/workbench';

const FRAME_MARGIN = 1.15;
const GREEN_BC1 = ddsFile({ width: 4, height: 4, fourCc: 'DXT1' }, [0xe0, 0x07, 0, 0, 0, 0, 0, 0]);

/** The strongest channels of a colour: "r", "gb", "rgb" for white and "" for dark. */
const hueOf = (rgb: number[]) =>
  [...'rgb'].filter((_, channel) => rgb[channel] > Math.max(90, Math.max(...rgb) * 0.6)).join('');

async function press(page: Frame, ...keys: string[]) {
  for (const key of keys) await page.getByLabel('The model', { exact: true }).press(key);
}

async function showPanel(page: Frame) {
  if (!(await page.locator('.panel').count())) await press(page, '\\');
}

async function openFront(vs: Workbench, folder: string, files: Files, size = [1, 1], name = 'model.obj') {
  writeFiles(folder, files);
  return lookFromFront(await vs.open(join(folder, name)), size);
}

/** Looks squarely from the front at a model of this size with a corner at zero. */
async function lookFromFront(page: Frame, [width, height]: number[]) {
  const canvas = page.getByLabel('The model', { exact: true });
  await showPanel(page);
  await press(page, 'g', 'o', '1');
  const box = (await canvas.boundingBox())!;
  const scale = Math.min(box.width / width, box.height / height) / FRAME_MARGIN;
  const place = (x: number, y: number) => ({
    x: box.width / 2 + (x - width / 2) * scale,
    y: box.height / 2 - (y - height / 2) * scale,
  });
  const colors = async (...points: number[][]) => {
    const pixels = await screenPixels(canvas);
    return points.map(([x, y]) => pixels.at(place(x, y).x / box.width, place(x, y).y / box.height));
  };
  const hues = async (...points: number[][]) => (await colors(...points)).map(hueOf);
  const share = async (hue: string) => (await screenPixels(canvas)).share((...rgb) => hueOf(rgb) === hue);
  return { page, canvas, place, colors, hues, share };
}

const row = (page: Frame, name: string) => page.getByRole('listbox').getByRole('option').filter({ hasText: name });

test('materials are drawn with their colours, maps, options and transparency', async ({ vs, folder }) => {
  const paints = {
    unlit: 'Kd 1 0.5 0\nillum 0',
    emissive: 'Kd 0 0 0\nKe 0 1 0',
    glass: 'Kd 1 0 0\nillum 0\nTr 0.5',
    picture: 'Kd 1 1 1\nmap_Kd Four Colours.PNG',
    moved: 'Kd 1 1 1\nmap_Kd -o 0.5 0.5 -s 2 2 -clamp on four colours.png',
    masked: 'Kd 0 0 1\nmap_d mask.ppm',
    blocks: 'Kd 1 1 1\nmap_Kd green.dds',
    glossy: 'Kd 0 0 0\nKs 1 1 1\nNs 20\nillum 2\nmap_Ks red.png',
    matte: 'Kd 0 0 0\nKs 1 1 1\nNs 20\nillum 1',
    plain: 'Kd 1 1 1',
    leaning: 'Kd 1 1 1\nnorm down.png',
    bumpy: 'Kd 1 1 1\nbump -bm 200 mask.ppm',
    ambient: 'Kd 0 0 0\nKa 1 1 1\nmap_Ka red.png',
  };
  const { colors } = await openFront(
    vs,
    folder,
    {
      ...paintedSquares(...Object.values(paints)),
      'four colours.png': quartersPng(RED, GREEN, BLUE, CLEAR),
      'mask.ppm': 'P3 2 1 255 0 0 0 255 255 255',
      'green.dds': GREEN_BC1,
      'red.png': pngOf([RED]),
      'down.png': pngOf([[128, 20, 195, 255]]),
    },
    [13, 1],
  );
  const on = (paint: keyof typeof paints, x = 0.5, y = 0.5) => [Object.keys(paints).indexOf(paint) + x, y];
  const quarters = (paint: keyof typeof paints) => [
    on(paint, 0.25, 0.75),
    on(paint, 0.75, 0.75),
    on(paint, 0.25, 0.25),
    on(paint, 0.75, 0.25),
  ];
  const hues = async (...points: number[][]) => (await colors(...points)).map(hueOf);

  await expect
    .poll(() => hues(...quarters('picture'), ...quarters('moved')))
    .toEqual(['r', 'g', 'b', '', 'g', 'g', 'g', 'g']);
  expect(await hues(on('emissive'), on('masked', 0.25), on('masked', 0.75), on('blocks'), on('matte'))).toEqual([
    'g',
    '',
    'b',
    'g',
    '',
  ]);
  const names = ['unlit', 'glass', 'glossy', 'ambient', 'plain', 'leaning', 'bumpy'] as const;
  const [background, unlit, glass, glossy, ambient, plain, leaning, bumpy] = await colors(
    [2.5, 1.1],
    ...names.map((name) => on(name)),
  );
  expect(unlit.map((value) => Math.round(value / 2))).toEqual([128, 64, 0]);
  expect(Math.abs(glass[0] - (255 + background[0]) / 2)).toBeLessThan(2);
  for (const [red, green] of [glossy, ambient]) expect(red - green).toBeGreaterThan(30);
  expect(plain[0] - leaning[0]).toBeGreaterThan(40);
  expect(Math.abs(plain[0] - bumpy[0])).toBeGreaterThan(8);
});

test('the camera stays when a material or texture changes, the context is lost or the tab was hidden', async ({
  vs,
  folder,
}) => {
  const files = { ...paintedSquares('Kd 1 1 1\nmap_Kd a.png'), 'a.png': pngOf([RED]), 'other.txt': '' };
  const { page, share } = await openFront(vs, folder, files);
  const framed = await share('r');
  await press(page, '-', '-', '-');
  await expect.poll(() => share('r')).toBeCloseTo(framed / 1.25 ** 6, 2);
  const zoomedOut = await share('r');

  writeFiles(folder, { 'a.png': pngOf([GREEN]) });
  await expect.poll(() => share('g')).toBeCloseTo(zoomedOut, 3);
  await page.evaluate(`new Promise((restored) => {
    const canvas = document.querySelector('canvas'), loser = canvas.getContext('webgl2').getExtension('WEBGL_lose_context');
    canvas.addEventListener('webglcontextlost', () => setTimeout(() => loser.restoreContext()));
    canvas.addEventListener('webglcontextrestored', () => restored());
    loser.loseContext();
  })`);
  await expect.poll(() => share('g')).toBeCloseTo(zoomedOut, 3);

  writeFiles(folder, {
    'a.png': quartersPng(RED, RED, RED, RED).slice(0, 45),
    'model.mtl': 'newmtl paint0\nKd 0 0 1\nmap_Kd a.png\n',
  });
  await expect.poll(() => share('b')).toBeCloseTo(zoomedOut, 2);
  await page.getByRole('status').filter({ hasText: 'The texture a.png is left out' }).getByLabel('Dismiss').click();
  const problems = () =>
    vs.inHost((vscode) => vscode.languages.getDiagnostics().flatMap(([, all]) => all.map(({ message }) => message)));
  await expect.poll(problems).toContainEqual(expect.stringContaining('The texture a.png is left out'));

  await vs.command('workbench.action.keepEditor');
  await vs.command('vscode.open', { file: join(folder, 'other.txt') });
  const again = await screenPixels((await vs.open(join(folder, 'model.obj'))).getByLabel('The model', { exact: true }));
  expect(again.share((...rgb) => hueOf(rgb) === 'b')).toBeCloseTo(zoomedOut, 2);
});

test('the outline hides, isolates and frames, and a picked triangle leads to its line', async ({ vs, folder }) => {
  const files = paintedSquares('Kd 1 0 0', 'Kd 0 1 0', 'Kd 0 0 1\nd 0.99');
  files['model.obj'] = files['model.obj'].replace('o part1', 'o <b>part1</b>');
  for (const name of ['model.obj', 'model.mtl']) files[name] = files[name].replace('paint2', '<i>*paint2*</i>');
  const { page, canvas, place, hues } = await openFront(vs, folder, files, [3, 1]);
  const all = () => hues([0.5, 0.5], [1.5, 0.5], [2.5, 0.5]);
  await row(page, '<b>part1</b>').getByLabel('Hide').click();
  await expect.poll(all).toEqual(['r', '', 'b']);
  await page.getByRole('button', { name: 'Materials' }).click();
  await row(page, '<i>*paint2*</i>').hover();
  await row(page, '<i>*paint2*</i>').getByLabel('Isolate').click();
  await expect.poll(all).toEqual(['', '', 'b']);
  await press(page, 'a');
  await expect.poll(all).toEqual(['r', 'g', 'b']);
  await row(page, 'paint0').getByLabel('Hide').hover();
  await row(page, 'paint0').getByLabel('Frame').click();
  await expect.poll(() => hues([1.5, 0.5])).toEqual(['r']);

  await press(page, 'f');
  await canvas.click({ position: place(2.5, 0.1) });
  await page.getByText(/^Triangle [45]$/).waitFor();
  await expect.poll(() => hues([2.5, 0.1])).not.toEqual(['b']);
  await page.getByRole('button', { name: 'Show in the file' }).click();
  const cursorLine = () =>
    vs.inHost((vscode) => vscode.window.visibleTextEditors.map(({ selection }) => selection.start.line));
  await expect.poll(cursorLine).toEqual([files['model.obj'].trimEnd().split('\n').length - 1]);

  // A new version has no pick, so nothing stays marked.
  await vs.command('workbench.action.closeActiveEditor');
  writeFiles(folder, { 'model.obj': `${files['model.obj']}\n` });
  await page.getByText('Click a triangle to pick it').waitFor();
  await expect.poll(() => hues([2.5, 0.1])).toEqual(['b']);
});

test('shadings show normals, back faces, colours, wires, UVs and defects', async ({ vs, folder }) => {
  // A yellow square, one that faces away, a fin on the first one's diagonal, and a triangle without area.
  const yellow = square().replace(/^v .*/gm, '$& 1 1 0').replace(/^f .*/m, 'f 1/1 2/2 3/3\nf 1/1 3/3 4/4');
  const rest = 'v 1.2 0 0\nv 2 0 0\nv 2 1 0\nv 1.2 1 0\nv 0.5 0.5 -1\nf 8 7 6 5\nf 1 3 9\nf 5 5 6\n';
  const { page, hues, colors, share } = await openFront(vs, folder, { 'model.obj': yellow + rest }, [2, 1]);
  const both = () => hues([0.7, 0.3], [1.5, 0.3]);
  const shade = (label: string) => page.getByLabel('Shading').selectOption({ label });
  await shade('Normals');
  await expect
    .poll(async () => (await colors([0.7, 0.3], [1.5, 0.3])).flat().map((value) => Math.round(value / 127.5)))
    .toEqual([1, 1, 2, 1, 1, 0]);
  await shade('Back faces');
  await expect.poll(both).toEqual(['rgb', 'r']);
  await press(page, 'b');
  await expect.poll(both).toEqual(['rgb', '']);
  await press(page, 'b');
  await shade('Vertex colours');
  await expect.poll(both).toEqual(['rg', 'rgb']);
  const bare = await share('rg');
  await press(page, 'w');
  await expect.poll(() => share('rg')).toBeLessThan(bare);
  await shade('UV checker');
  await expect.poll(async () => new Set((await colors([0.53, 0.1], [0.59, 0.1], [0.9, 0.1])).map(String)).size).toBe(3);
  await shade('Wireframe');
  await expect.poll(both).toEqual(['', '']);
  expect(await share('rgb')).toBeGreaterThan(0);

  await expect.poll(() => page.locator('.defects output').allTextContents()).toEqual(['1', '10', '1']);
  await press(page, 'd');
  await expect.poll(async () => Math.min(await share('r'), await share('gb'), await share('rb'))).toBeGreaterThan(0);
  await press(page, 'u');
  await expect.poll(async () => [await share('r'), (await share('gb')) > 0]).toEqual([0, true]);
});

test('a cube without normals has hard edges, and looks the same far from zero', async ({ vs, folder }) => {
  const far = CUBE.replace(/^v .*/gm, (line) => line.replace(/\d/g, (digit) => String(Number(digit) / 100 + 7e6)));
  writeFiles(folder, { 'near.obj': CUBE, 'far.obj': far });
  const pictures = [];
  for (const name of ['near.obj', 'far.obj']) {
    const pixels = await screenPixels((await vs.open(join(folder, name))).getByLabel('The model', { exact: true }));
    expect(pixels.at(0.42, 0.5)).toEqual(pixels.at(0.45, 0.7));
    pictures.push([pixels.at(0.45, 0.6), pixels.at(0.5, 0.2), pixels.share((red) => red > 150).toFixed(2)]);
  }
  expect(pictures[0][0]).not.toEqual(pictures[0][1]);
  expect(pictures[1]).toEqual(pictures[0]);
});

test('a HoMM5 model stands up, hides undrawn groups, and is never a blank view', async ({ vs, folder }) => {
  const [name, document] = [`bin/Geometries/${GUID}`, 'Characters/Sign/Sign-geom.xdb'];
  const files = { ...modelFiles(), [name]: geometryFile([1, 1]) };
  files[document] = String(files[document])
    .replace(items(1), items(1, 0))
    .replace(items('board'), items('board', 'spare'));
  const { page, hues, share } = await openFront(vs, folder, files, [1, 1], name);
  await expect.poll(() => hues([0.5, 0.5], [1.05, 0.5])).toEqual(['r', '']);
  await row(page, 'undrawn').getByLabel('Show').first().click();
  await expect.poll(() => hues([1.05, 0.5])).not.toEqual(['']);

  writeFiles(folder, { 'Textures/Red.dds': ddsFile({ width: 1, height: 1, dxgi: 28 }, CLEAR) });
  await page.getByText('fully transparent').waitFor();
  expect(await share('rgb')).toBeGreaterThan(0.2);
  writeFiles(folder, { [name]: geometryFile([]) });
  await page.getByText('This file has no meshes').waitFor();
});

test('a clip poses the model on the GPU, where picking finds it, and a paused player draws nothing', async ({
  vs,
  folder,
}) => {
  // The square slides one unit along x in the clip's one second.
  writeFiles(folder, creatureFiles());
  const page = await vs.open(join(folder, 'bin/Geometries', GUID));
  const clip = page.getByLabel('Clip', { exact: true });
  await clip.waitFor();
  expect(await clip.locator('option').allTextContents()).toEqual(['idle00', 'move', 'Bind pose', 'hit (missing)']);
  const { canvas, place, hues } = await lookFromFront(page, [1, 1]);
  const ends = () => hues([0.25, 0.5], [1.04, 0.5]);
  await expect.poll(ends).toEqual(['r', '']);
  await page.getByLabel('Go to action').click();
  await expect.poll(ends).toEqual(['', 'r']);
  await canvas.click({ position: place(1.04, 0.1) });
  await page.getByText('Triangle 0').waitFor();

  await press(page, 'Escape');
  await page.getByRole('button', { name: 'Bones', exact: true }).click();
  await row(page, 'top').click();
  await page.getByText('2 vertices').waitFor();
  await press(page, 'Escape', 'l', 'Space');
  await expect.poll(() => page.getByLabel('Clip time').textContent()).toBe('1.00 / 1.00 s');
  await page.getByLabel('Play', { exact: true }).waitFor();
  const framesAsked = await page.evaluate(`(async () => {
    const ask = requestAnimationFrame, frames = async () => { for (let frame = 0; frame < 3; frame++) await new Promise(ask); };
    await frames();
    let count = 0;
    window.requestAnimationFrame = (draw) => (count++, ask(draw));
    await frames();
    return count;
  })()`);
  expect(framesAsked).toBe(0);

  await clip.selectOption({ label: 'move' });
  await expect.poll(ends).toEqual(['r', '']);
  const bones = await vs.open(join(folder, ANIMATION));
  await bones.getByLabel('Pause').waitFor();
  expect(await bones.getByRole('listbox').getByRole('option').allTextContents()).toEqual(['root', 'top']);
});

test('blended faces are sorted, a section cuts, and two picks give a distance', async ({ vs, folder }) => {
  // One material, so one draw call, with the nearer square first in the file.
  const tinted = (z: number, rgb: string) => square(0, 0, z).replace(/^v .*/gm, `$& ${rgb}`);
  const obj = `mtllib a.mtl\nusemtl glass\n${tinted(0.1, '1 0 0')}${tinted(0, '0 0 1')}`;
  const { page, canvas, place, hues } = await openFront(vs, folder, {
    'model.obj': obj,
    'a.mtl': 'newmtl glass\nKd 1 1 1\nd 0.9\nillum 0',
  });
  await expect.poll(() => hues([0.3, 0.5])).toEqual(['r']);
  await canvas.click({ position: place(0.1, 0.1) });
  await canvas.click({ position: place(0.7, 0.9), modifiers: ['Shift'] });
  expect(Number((await page.getByText(/^Distance/).textContent())!.split(' ')[1])).toBeCloseTo(1, 1);
  await press(page, 'Escape', '2');
  await expect.poll(() => hues([0.3, 0.5])).toEqual(['b']);
  await press(page, '1', 'x');
  await expect.poll(() => hues([0.3, 0.5], [0.7, 0.5])).toEqual(['r', '']);
});

test('UVs outside the square are framed, and a hidden part loses its defect marks', async ({ vs, folder }) => {
  const far = square().replace(/^vt (\d)/gm, (_, u) => `vt ${Number(u) + 5}`);
  const { page, share } = await openFront(vs, folder, { 'model.obj': `o far\n${far}` });
  await press(page, 'u');
  await expect.poll(() => share('gb')).toBeGreaterThan(0);
  await press(page, 'u', 'd');
  await expect.poll(() => share('gb')).toBeGreaterThan(0);
  await row(page, 'far').getByLabel('Hide').click();
  await page.getByText('Every part is hidden').evaluate((notice) => void (notice.style.opacity = '0'));
  await expect.poll(() => share('gb')).toBe(0);
});

test('a large model ends on its full mesh, and fetches its UVs when they are needed', async ({ vs, folder }) => {
  const { page, canvas, place, share } = await openFront(vs, folder, { 'model.obj': sheetObj(320) });
  await canvas.click({ position: place(0.5, 0.99) });
  await page.getByText(/^Triangle 20\d,\d{3}$/).waitFor();
  // The highlight is drawn with the full mesh only.
  await expect.poll(() => share('rg')).toBeGreaterThan(0);
  await press(page, 'Escape');
  await page.getByLabel('Shading').selectOption({ label: 'UV checker' });
  await press(page, 'Shift+ArrowLeft');
  await expect.poll(() => share('r')).toBeGreaterThan(0.005);
});

test('the inspector’s triangles and vertices are highlighted, and can be framed', async ({ vs, folder }) => {
  const { page, hues } = await openFront(vs, folder, paintedSquares('Kd 0 0 0', 'Kd 0 0 0\nd 0.9', 'Kd 0 0 0'), [3, 1]);
  const highlight = (value: object) =>
    page.evaluate((message) => postMessage(message, '*'), { type: 'event', name: 'highlight', value });
  await highlight({ kind: 'triangles', first: 4, count: 2 });
  await expect.poll(() => hues([0.5, 0.3], [1.5, 0.3], [2.5, 0.3])).toEqual(['', '', 'rg']);
  await highlight({ kind: 'vertices', first: 0, count: 1 });
  await expect.poll(() => hues([0, 0], [2.5, 0.3])).toEqual(['rg', '']);
  await press(page, 'f');
  await expect.poll(() => hues([1.5, 0.5])).toEqual(['rg']);
});

test('a model is textured on a GPU without S3TC, and is a still picture without WebGL', async ({ vs, folder }) => {
  await limitGpuByFileName(vs);
  const { 'model.obj': obj, ...rest } = paintedSquares('Kd 1 1 1\nmap_Kd green.dds');
  writeFiles(folder, { ...rest, 'green.dds': GREEN_BC1, 'without-s3tc.obj': obj, 'without-webgl.obj': obj });
  for (const [name, picture] of [
    ['without-s3tc.obj', 'canvas'],
    ['without-webgl.obj', '.card img'],
  ]) {
    const page = await vs.open(join(folder, name));
    await expect.poll(async () => hueOf((await screenPixels(page.locator(picture))).at(0.5, 0.5))).toBe('g');
  }
});

test('Export As writes the chosen format beside the source', async ({ vs, folder }) => {
  const mips = ddsFile({ width: 2, height: 1, mipCount: 2, dxgi: 28 }, [...BLACK, ...WHITE, ...BLUE]);
  writeFiles(folder, { ...paintedSquares('map_Kd a.dds'), 'a.dds': mips });
  const accept = async (name: string) => {
    await expect.poll(() => vs.page.locator('.quick-input-box input').inputValue()).toContain(name);
    await vs.page
      .locator('.quick-input-action')
      .getByRole('button', { name: /Export|OK/ })
      .first()
      .click();
  };
  await vs.typeInto(join(folder, 'model.mtl'), '# edited\n');
  const model = vs.command('helio.export', { file: join(folder, 'model.obj') });
  await vs.pick('OBJ');
  await Promise.all([model, accept('model-export.obj')]);
  const texture = vs.command('helio.export', { file: join(folder, 'a.dds') }, { mip: 1 });
  await vs.pick('PNG');
  await Promise.all([texture, accept('a-mip1.png')]);
  expect(['model-export.obj', 'model-export.mtl', 'a-2.png'].filter((file) => !existsSync(join(folder, file)))).toEqual(
    [],
  );
  expect(readFileSync(join(folder, 'model.mtl'), 'utf8')).toContain('# edited');
  expect([...decode(readFileSync(join(folder, 'a-mip1.png'))).data]).toEqual(BLUE);
});
