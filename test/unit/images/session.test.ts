import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Texture } from '../../../src/asset/texture';
import { expectKind } from '../../../src/catalog/open';
import { textureImporter } from '../../../src/cook/importers/texture';
import { encodePng } from '../../../src/formats/png/writer';
import { type Against, TILE_SIDE, type TileRequest } from '../../../src/viewers/texture/messages';
import { toRgba8 } from '../../../src/texture/pixels';
import { extentOf } from '../../../src/viewers/texture/extent';
import { histogramOf } from '../../../src/viewers/texture/histogram';
import { RenderHistory } from '../../../src/viewers/texture/history';
import { Plane } from '../../../src/viewers/texture/plane';
import { TextureSession } from '../../../src/viewers/texture/session';
import { openBytes, openPath, testContext } from '../../support/assets';
import { helio, tempFolder } from '../../support/files';
import { decodeImage } from '../../support/images';
import { greyPfm } from '../../support/inspected';

const decode = (text: string) => decodeImage(Buffer.from(text, 'latin1'), 'a.pgm');
const greys = (texture?: Texture) => texture && [...texture.surfaces[0][0].data].filter((_, index) => index % 4 === 0);
const column = (...rows: number[]) => decode(`P5 1 3 255\n${String.fromCharCode(...rows)}`);
const planeOf = (texture: Texture) => new Plane(texture, texture.surfaces[0][0]);

const WHOLE_TILE: TileRequest = {
  version: 0,
  layer: 'picture',
  face: 0,
  mip: 0,
  level: 0,
  column: 0,
  row: 0,
  gpuFormats: [],
};

async function sceneOf(texture: Texture, other?: string | Uint8Array) {
  const session = new TextureSession('/memory/a');
  const against: Against | undefined = other === undefined ? undefined : { kind: 'file', path: '/memory/b.pnm' };
  const info = await session.update(texture, against, { ...testContext(), open: () => openBytes('b.pnm', other!) });
  const scene = session.scene!;
  const tile = (request: Partial<TileRequest>) => scene.tile({ ...WHOLE_TILE, ...request });
  return { info, scene, tile };
}

describe('following a render', () => {
  test('finished rows lie over the render before, which is the previous one', () => {
    const history = new RenderHistory(column(1, 1, 1));
    const after = (...rows: number[]) => {
      history.add(column(...rows));
      return [greys(history.current), greys(history.previous)].join(' over ');
    };
    expect(after(2)).toBe('2,1,1 over 1,1,1');
    expect(after(2, 2)).toBe('2,2,1 over 1,1,1');
    expect(after(3), 'the next pass began before this one was seen whole').toBe('3,2,1 over 2,2,1');
    expect(after(4, 4), 'and again, with more rows this time').toBe('4,4,1 over 3,2,1');
    expect(after(4, 4, 4)).toBe('4,4,4 over 3,2,1');
    expect(after(4, 4, 4)).toBe('4,4,4 over 3,2,1');
    expect(after(4, 4, 5)).toBe('4,4,5 over 4,4,4');
  });

  test('a rewrite of the last pixel is a version, but not the rest of a number that was half written', () => {
    const history = new RenderHistory(decode('P2 2 1 255 1 2'));
    history.add(decode('P2 2 1 255 1 25\n'));
    expect(history.previous).toBeUndefined();
    history.add(decode('P2 2 1 255 1 26\n'));
    expect(greys(history.previous)).toEqual([1, 25]);
  });

  test('only the new rows of a tile are sent', async () => {
    const session = new TextureSession('/memory/a');
    const tileAfter = async (texture: Texture, knownHash?: string) => {
      await session.update(texture, undefined, { ...testContext(), open: undefined });
      return session.scene.tile({ ...WHOLE_TILE, knownHash });
    };
    const { hash } = await tileAfter(column(7));
    expect(await tileAfter(column(7, 8), hash)).toMatchObject({
      firstRow: 1,
      pixels: { height: 1, data: Uint8Array.of(8, 8, 8, 255) },
    });
  });

  test('a writer that is never caught with a complete file still leaves a backdrop', () => {
    const history = new RenderHistory(column(1, 1));
    history.add(column(2));
    expect(greys(history.current)).toEqual([2, 1, 0]);
  });

  test('a PFM fills from the bottom', () => {
    const floats = (...values: number[]) =>
      decode(`Pf 1 2 -1\n${Buffer.from(Float32Array.from(values).buffer).toString('latin1')}`);
    const history = new RenderHistory(floats(1, 1));
    history.add(floats(2));
    expect(greys(history.current)).toEqual([1, 2]);
  });
});

describe('tiles', () => {
  const [width, height] = [TILE_SIDE + 7, 6];
  const data = Uint8Array.from(fc.sample(fc.nat(255), width * height * 4));
  const source = encodePng({ width, height, data });
  const cooked = textureImporter.import(source, 'a.png', { target: 'desktop', compress: true, format: 'bc3' });
  const openCooked = async () => expectKind(await openBytes('a.htex', cooked.payload), 'texture');

  test('blocks stay compressed only for a GPU that takes them, and an unchanged tile is not sent again', async () => {
    const texture = await openCooked();
    const { tile } = await sceneOf(texture);
    expect(tile({ column: 1, gpuFormats: ['bc3'] }).pixels).toMatchObject({
      format: 'bc3',
      data: { length: 2 * 2 * 16 },
    });
    const { pixels, hash } = tile({ column: 1 });
    expect(pixels).toMatchObject({ format: 'rgba8', width: 7, height });
    expect(pixels!.data).toEqual(toRgba8(texture).data.filter((_, index) => (index >> 2) % width >= TILE_SIDE));
    expect(tile({ column: 1, knownHash: hash })).toEqual({ hash });
  });

  test('the damage of each mip is what cooking measured, where no colour is hidden', async () => {
    const opaque = encodePng({ width, height, data: data.map((value, index) => (index % 4 === 3 ? 255 : value)) });
    const { payload, quality } = textureImporter.import(opaque, 'a.png', {
      target: 'desktop',
      compress: true,
      format: 'bc1',
    });
    const { scene } = await sceneOf(expectKind(await openBytes('a.htex', payload), 'texture'), opaque);
    expect(scene.damage(0)!.map(({ psnr }) => psnr ?? Infinity)).toEqual(quality!.map(({ psnr }) => psnr));
  });

  test('errors that cancel out still show when the difference is reduced', async () => {
    const { tile } = await sceneOf(decode('P2 2 1 255 10 30'), 'P2 2 1 255 30 10');
    expect([...tile({ layer: 'difference', level: 1 }).pixels!.data]).toEqual([20, 20, 20, 0]);
  });

  test('a lone bad sample in the last column marks the reduced picture', async () => {
    const { tile } = await sceneOf(decode('P2 5 1 9 0 0 0 0 nan'));
    expect([...tile({ layer: 'faults', level: 1 }).pixels!.data]).toEqual([0, 255]);
  });

  test('a reference of another size and depth is stretched, and has no PSNR', async () => {
    const { scene, info, tile } = await sceneOf(decode('P2 4 1 255 0 0 255 0'), 'P2 2 1 1000 0 1000');
    expect(info.reference!.caution).toContain('2 × 1');
    const firstChannel = (values: Iterable<number>) => [...values].filter((_, index) => index % 4 === 0);
    expect(firstChannel(scene.values(0, 0, { x: 0, y: 0, width: 4, height: 1 }).reference!)).toEqual([
      0, 0, 1000, 1000,
    ]);
    expect(firstChannel(tile({ layer: 'difference' }).pixels!.data)).toEqual([0, 0, 0, 1]);
    expect(scene.damage(0)).toBeNull();
  });

  test('a reference that cannot be read leaves the picture, and says why', async () => {
    const { info } = await sceneOf(column(1, 2, 3), 'text');
    expect(info).toMatchObject({
      picture: { height: 3 },
      reference: undefined,
      problem: expect.stringContaining('b.pnm'),
    });
  });
});

test('a histogram counts stored values, and leaves out those that are not finite', () => {
  const [deep] = histogramOf(planeOf(decode('P2 3 1 1023 0 0 1023'))).channels;
  expect([deep.bins[0], deep.bins[255], deep.min, deep.mean, deep.max]).toEqual([2, 1, 0, 341, 1023]);
  const floats = Buffer.from(Float32Array.of(NaN, 1, 255).buffer).toString('latin1');
  const { isLogarithmic, channels } = histogramOf(planeOf(decode(`Pf 3 1 -1\n${floats}`)));
  expect(channels[0]).toMatchObject({ min: 1, mean: 128, max: 255 });
  expect([isLogarithmic, channels[0].bins.reduce((sum, count) => sum + count)]).toEqual([true, 2]);
});

test.for([
  ['P3 2 1 255 1 2 3 nan 2147483647 -0.1\n', [NaN, 2147483647, -0.1, 255]],
  ['P2 2 1 15 1 -5\n', [-5, -5, -5, 15]],
  ['P7\nWIDTH 2\nHEIGHT 1\nDEPTH 2\nMAXVAL 9\nENDHDR\n\x01\x02\x03\x40', [3, 3, 3, 64]],
])('a bad sample is read out as it was written: %j', async ([text, expected]) => {
  const { scene } = await sceneOf(decode(text));
  expect([...scene.values(0, 0, { x: 0, y: 0, width: 2, height: 1 }).picture.subarray(4)]).toEqual(expected);
});

test('rows that are not written have no part in the histogram, the difference or a PSNR', async () => {
  const unfinished = await sceneOf(column(200), 'P2 1 3 255 190 9 9\n');
  expect(histogramOf(unfinished.scene.plane(0, 0)).channels[0]).toMatchObject({ min: 200, mean: 200 });
  for (const { scene, tile } of [unfinished, await sceneOf(column(190, 9, 9), 'P2 1 3 255 200\n')]) {
    expect([...tile({ layer: 'difference' }).pixels.data]).toEqual([10, 10, 10, ...Array(9).fill(0)]);
    expect(scene.damage(0)).toBeNull();
  }
});

test.for([
  ['a depth map', [101, 102, 103, 104], { low: 101, high: 104, look: 'data' }],
  ['a depth map with a background', [0, 0, 0, 101, 104, 1e10, Infinity, NaN], { low: 101, high: 104, look: 'data' }],
  ['a near object on a wide background', [0, 0, 0, 0, 0, 2, 6, 10], { low: 0, high: 10, look: 'data' }],
  ['a distance field', [-2, -1, 1, 5], { low: -2, high: 5, look: 'signed' }],
  ['light with a lamp in it', [0.125, 0.25, 0.5, 0.5, 40], { low: 0.125, high: 0.5, look: 'light' }],
  ['a flat picture', [7, 7], { low: 0, high: 7, look: 'data' }],
  ['black', [0, 0], { low: 0, high: 1, look: 'light' }],
] as const)('the range that fits %s', ([, values, expected]) => {
  expect(extentOf(planeOf(decodeImage(greyPfm(values.length, [...values]), 'a.pfm')))).toEqual(expected);
});

test('the bad samples are stepped through, round the end', async () => {
  const { scene } = await sceneOf(decode('P2 2 2 9 0 nan 10 0\n'));
  const [first, second] = [
    { x: 1, y: 0 },
    { x: 0, y: 1 },
  ];
  expect([
    scene.badPixel(null, 1),
    scene.badPixel(first, 1),
    scene.badPixel(second, 1),
    scene.badPixel(null, -1),
  ]).toEqual([first, second, first, second]);
});

test.for(['htex', 'dds', 'ktx2'])(
  'a normal map that was resized and cooked to %s shows the cook’s own angle',
  async (container) => {
    const data = new Uint8Array(32 * 32 * 4);
    for (let at = 0; at < 32 * 32; at++) {
      const [x, y] = [0.5 * Math.sin(at), 0.5 * Math.cos(at / 7)];
      data.set(
        [x, y, Math.sqrt(1 - x * x - y * y), 1].map((part) => 127.5 * part + 127.5),
        4 * at,
      );
    }
    const cwd = tempFolder({ 'rock_normal.png': encodePng({ width: 32, height: 32, data }) });
    const { stdout } = helio(['cook', 'rock_normal.png', '--container', container, '--max-size', '16', '--json'], {
      cwd,
    });
    const path = `${cwd}/rock_normal.${container}`;
    const session = new TextureSession(path);
    const texture = expectKind(await openPath(path), 'texture');
    const scene = await session.update(texture, { kind: 'source' }, { ...testContext(), open: openPath });
    expect(scene).toMatchObject({ isCooked: true, reference: { name: 'rock_normal.png', caution: undefined } });
    expect(session.scene.damage(0)[0].angle).toBeCloseTo(JSON.parse(stdout.split('\n')[0]).angle, 1);
    const [x, y, z] = session.scene
      .values(0, 0, { x: 0, y: 0, width: 1, height: 1 })
      .picture.map((value) => value / 127.5 - 1);
    expect(Math.hypot(x, y, z)).toBeCloseTo(1, 1);
  },
);
