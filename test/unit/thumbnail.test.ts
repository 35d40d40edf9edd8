import { randomFillSync } from 'node:crypto';
import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import type { Diagnostic } from '../../src/asset/diagnostics';
import { openAsset } from '../../src/catalog/open';
import { pictureOf, thumbnailPng } from '../../src/viewers/thumbnail/thumbnail';
import { memoryFiles, testContext } from '../support/assets';
import { ddsFile } from '../support/dds';
import { type Files, GUID, mapFiles, modelFiles, under } from '../support/homm5';
import { BLUE, CLEAR, CUBE, GREEN, paintedSquares, quartersPng, RED, square, WHITE } from '../support/models';

const SIDE = 48;

async function opened(files: Files, name: string) {
  const context = testContext({ files: memoryFiles(under('/memory', files)) });
  return { asset: (await openAsset(`/memory/${name}`, context)).asset!, context };
}

async function draw(files: Files, name = 'model.obj') {
  const { asset, context } = await opened(files, name);
  const warnings: Diagnostic[] = [];
  const { data, width } = (await pictureOf(asset, SIDE, context, warnings))!;
  const at = (x: number, y: number) => [
    ...data.subarray((Math.floor(y * width) * width + Math.floor(x * width)) * 4).slice(0, 4),
  ];
  const hue = (x: number, y: number) => at(x, y).map((value) => (value > 127 ? 255 : 0));
  return {
    data,
    at,
    hue,
    warnings,
    covered: data.filter((value, index) => index % 4 === 3 && value > 0).length / width ** 2,
  };
}

test('a texture is upright on its model, and its clear texels cut the model out', async () => {
  const { hue } = await draw({
    ...paintedSquares('Kd 1 1 1\nmap_Kd a.png'),
    'a.png': quartersPng(RED, GREEN, BLUE, CLEAR),
  });
  expect([hue(0.3, 0.3), hue(0.7, 0.3), hue(0.3, 0.7), hue(0.7, 0.7)]).toEqual([RED, GREEN, BLUE, CLEAR]);
});

test('an unlit colour is exact, and a translucent one blends over what is behind it, whatever their order', async () => {
  const mtl = 'newmtl glass\nKd 0 0 1\nd 0.5\nillum 0\nnewmtl wall\nKd 1 0.4 0\nillum 0\n';
  const { at } = await draw({
    'model.obj': `mtllib a.mtl\nusemtl glass\n${square(0, 0, 0.1)}usemtl wall\n${square()}`,
    'a.mtl': mtl,
  });
  [127.5, 51, 127.5, 255].forEach((value, channel) =>
    expect(Math.abs(at(0.5, 0.5)[channel] - value)).toBeLessThan(1.5),
  );
});

test('a cube has three flat sides, soft edges and no cracks, wherever it lies and however large it is', async () => {
  const { data, at } = await draw({ 'model.obj': CUBE });
  expect(new Set([at(0.5, 0.15), at(0.3, 0.6), at(0.8, 0.6)].map(String)).size).toBe(3);
  expect(at(0.2, 0.5)).toEqual(at(0.5, 0.8));
  expect(data.some((value, index) => index % 4 === 3 && value > 0 && value < 255)).toBe(true);
  for (let x = 0.15; x < 0.85; x += 0.01) expect(at(x, 0.5)[3]).toBe(255);
  for (const move of [
    (value: number) => value * 1e-9,
    (value: number) => value * 1e12,
    (value: number) => value + 1e8,
  ]) {
    const moved = await draw({
      'model.obj': CUBE.replace(/^v .*/gm, (line) => line.replace(/\d/g, (digit) => String(move(Number(digit))))),
    });
    expect(moved.data.filter((value, index) => Math.abs(value - data[index]) > 2).length).toBeLessThan(20);
  }
});

test.each([
  ['lines', { 'model.obj': 'v 0 0 0\nv 1 1 0\nl 1 2\n' }],
  ['a single point', { 'model.obj': 'v 3 4 5\np 1\n' }],
  ['a material that hides everything', paintedSquares('d 0')],
])('%s gives no blank picture', async (_, files) => {
  expect((await draw(files)).covered).toBeGreaterThan(0);
});

test('a damaged texture is named, and the model drawn without it', async () => {
  const { hue, warnings } = await draw({
    ...paintedSquares('Kd 1 1 1\nmap_Kd a.png'),
    'a.png': quartersPng(RED, RED, RED, RED).slice(0, 40),
  });
  expect(hue(0.5, 0.5)).toEqual(WHITE);
  expect(warnings).toMatchObject([{ severity: 'warning', message: expect.stringContaining('a.png') }]);
});

test('a z-up model is seen from -y, and a map from above', async () => {
  expect((await draw(modelFiles(), `bin/Geometries/${GUID}`)).hue(0.5, 0.5)).toEqual(RED);
  const terrain = Object.keys(mapFiles()).find((name) => name.endsWith('GroundTerrain.bin'));
  expect((await draw(mapFiles(), terrain)).covered).toBe(1);
});

test('even noise fits a hover at 128 pixels', async () => {
  const noise = ddsFile({ width: 128, height: 128, dxgi: 28 }, randomFillSync(new Uint8Array(128 * 128 * 4)));
  const { asset, context } = await opened({ 'a.dds': noise }, 'a.dds');
  const png = (await thumbnailPng(asset, 128, context))!;
  expect(decode(png).width).toBe(128);
  expect(png.length).toBeLessThan(70_000);
});
