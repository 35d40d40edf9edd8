import { createHash } from 'node:crypto';
import { cpSync, existsSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { join } from 'pathe';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import type { Terrain } from '../../src/homm5/terrain/terrain';
import { parseTerrain } from '../../src/homm5/terrain/parse';
import { writeTerrain } from '../../src/homm5/terrain/write';
import { disk } from '../../src/io/disk';
import { filledGrid } from '../../src/homm5/ground/grid';
import { exportPlanes } from '../../src/homm5/planes/exportPlanes';
import { followFlags } from '../../src/homm5/planes/groundRules';
import { chooseHeightScale, heightToPixel, pixelToHeight } from '../../src/homm5/planes/planes';
import { planeFilesOf, reimportTerrain } from '../../src/homm5/planes/reimportTerrain';
import { ROOT } from '../../scripts/project';
import { openPath } from '../support/assets';
import { corpusPath, describeCorpus, expected, readCorpus } from '../support/corpus';
import { helio, tempFolder, writeFiles } from '../support/files';
import { paintPlane } from '../support/paint';
import { makeTerrain, tilePath } from '../support/terrains';
import { exportedTerrainPath } from '../../src/homm5/planes/manifest';

// Not square, so that a transposed plane shows.
const [WIDTH, HEIGHT] = [13, 9];
const GRASS = '/MapObjects/_(AdvMapTile)/Grass/Grass.xdb#xpointer(/AdvMapTile)';

/** Ground at height 2, with sea in column 0, a plateau from column 10 on, and a river along row 7. */
function meadow(): Uint8Array {
  const plane = (width: number, height: number, value: (x: number, y: number) => number, Cells = Uint8Array) => ({
    width,
    height,
    cells: Cells.from({ length: width * height }, (_, cell) => value(cell % width, Math.floor(cell / width))),
  });
  const flag = (x: number) => (x === 0 ? 0 : x >= 10 ? 32 : 16);
  return writeTerrain({
    tilesX: WIDTH - 1,
    tilesY: HEIGHT - 1,
    layers: [{ path: GRASS, weights: filledGrid(WIDTH, HEIGHT, 255) }],
    heights: plane(
      WIDTH,
      HEIGHT,
      (x, y) => (x > 0 && y === 7 ? 1.6 : flag(x) / 8 + (x === 11 ? 0.123456 : 0)),
      Float32Array,
    ),
    flags: plane(WIDTH, HEIGHT, flag),
    rampMask: filledGrid(WIDTH, HEIGHT, 0),
    river: plane(2 * WIDTH - 1, 2 * HEIGHT - 1, (x, y) => (x > 0 && y === 14 ? 255 : 0)),
  });
}

async function exported(bytes = meadow(), name = 'GroundTerrain.bin') {
  const root = tempFolder({ [name]: bytes });
  const [output, folder] = [join(root, name), join(root, 'planes')];
  await exportPlanes({ terrainPath: output, folder }, disk);
  const original = parseTerrain(bytes, name);
  const manifest = JSON.parse(readFileSync(join(folder, 'terrain.json'), 'utf8'));
  const current = () => new Uint8Array(readFileSync(output));
  return {
    root,
    folder,
    output,
    bytes,
    original,
    manifest,
    current,
    paint: (image: string, strokes: number[][], options?: object) => paintPlane(join(folder, image), strokes, options),
    level: (height: number) => heightToPixel(height, manifest.heightScale),
    saveManifest: () => writeFileSync(join(folder, 'terrain.json'), JSON.stringify(manifest, null, 2)),
    reimport: (force = false) => reimportTerrain({ folder, output, force }, disk),
    /** Every cell that differs from the original, as { plane: { "x,y": value } }. */
    differences: () => differences(original, parseTerrain(current(), name)),
  };
}

function differences(before: Terrain, after: Terrain) {
  const planesOf = ({ heights, flags, rampMask, river, passability, layers }: Terrain) => ({
    heights,
    flags,
    rampMask,
    river,
    passability,
    ...Object.fromEntries(layers.map(({ weights }, index) => [`layer${index}`, weights])),
  });
  const result = {};
  for (const [name, plane] of Object.entries(planesOf(after))) {
    const old = planesOf(before)[name];
    plane?.cells.forEach((value, cell) => {
      if (value === (old ? old.cells[cell] : Number(name === 'passability'))) return;
      (result[name] ??= {})[`${cell % plane.width},${Math.floor(cell / plane.width)}`] = Number(value.toFixed(4));
    });
  }
  return result;
}

test('the height scale holds the whole terrain, with 0 and 2 exact', () => {
  fc.assert(
    fc.property(fc.float32Array({ min: -50, max: 500, noNaN: true }), (heights) => {
      const scale = chooseHeightScale({ heights: { cells: heights } });
      const stored = (height: number) => pixelToHeight(heightToPixel(height, scale), scale);
      expect([stored(0), stored(2)]).toEqual([0, 2]);
      for (const height of heights)
        expect(Math.abs(stored(height) - height)).toBeLessThanOrEqual(0.5 / scale.stepsPerUnit);
    }),
  );
});

test.for([Infinity, -Infinity, NaN])(
  'a terrain with a height of %d can be painted, and keeps that height',
  async (odd) => {
    const terrain = parseTerrain(meadow(), 'GroundTerrain.bin');
    terrain.heights.cells[0] = odd;
    const map = await exported(writeTerrain(terrain));
    map.paint('height.png', [[3, 3, map.level(5)]]);
    await map.reimport();
    const { cells } = parseTerrain(map.current(), 'GroundTerrain.bin').heights;
    expect([cells[0], cells[3 * WIDTH + 3]]).toEqual([odd, 5]);
  },
);

test('images are north up: the river in row 7 is near the top', async () => {
  const { folder } = await exported();
  const { width, data } = PNG.sync.read(readFileSync(join(folder, 'river.png')));
  expect([data[(2 * width + 5) * 4], data[(14 * width + 5) * 4]]).toEqual([255, 0]);
});

test('a stroke changes only its cell, and undoing it restores the bytes', async () => {
  const map = await exported();
  const undo = map.paint('height.png', [[4, 2, map.level(3.5)]]);
  expect((await map.reimport()).changes).toEqual([{ plane: 'height', change: '1 of 117 cells changed' }]);
  expect(map.differences()).toEqual({ heights: { '4,2': 3.5 } });

  map.paint('layer-00-grass.png', [[5, 1, 7]]);
  await map.reimport();
  expect(map.differences()).toEqual({ heights: { '4,2': 3.5 }, layer0: { '5,1': 7 } });

  undo();
  map.paint('layer-00-grass.png', [[5, 1, 255]]);
  expect((await map.reimport()).changes).toEqual([]);
  expect(map.current()).toEqual(map.bytes);
});

test('ground lowered to 0 becomes sea and raised sea becomes ground, and a painted flag takes its height along', async () => {
  const map = await exported();
  map.paint('height.png', [
    [1, 1, map.level(0)],
    [0, 3, map.level(2)],
    [0, 5, map.level(4)],
  ]);
  map.paint('flags.png', [
    [0, 5, 16],
    [1, 2, 0],
    [0, 7, 16],
  ]);
  await map.reimport();
  expect(map.differences()).toEqual({
    heights: { '1,1': 0, '0,3': 2, '0,5': 4, '1,2': 0, '0,7': 2 },
    flags: { '1,1': 0, '0,3': 16, '0,5': 16, '1,2': 0, '0,7': 16 },
  });
});

test('underground, a height of 0 makes no sea', async () => {
  const map = await exported(meadow(), 'UndergroundTerrain.bin');
  map.paint('height.png', [[1, 1, map.level(0)]]);
  await map.reimport();
  expect(map.differences()).toEqual({ heights: { '1,1': 0 } });
});

test('the ramp mask follows a painted ramp up and down its slope', async () => {
  const map = await exported();
  map.paint('flags.png', [[9, 3, 24]]);
  await map.reimport();
  expect(map.differences()).toEqual({ flags: { '9,3': 24 }, rampMask: { '8,3': 1, '9,3': 1, '10,3': 1 } });
});

test('new river sinks once, with a rim, except where the height was painted', async () => {
  const map = await exported();
  map.paint('river.png', [
    [8, 6, 255],
    [8, 14, 200],
  ]);
  map.paint('height.png', [[5, 3, map.level(3)]]);
  await map.reimport();
  await map.reimport();
  const { layer1: water, ...planes } = map.differences();
  expect(parseTerrain(map.current(), '').layers[1].path).toContain('Water/Water.xdb');
  expect(Object.keys(water).sort().join(' ')).toBe('3,2 3,3 3,4 4,2 4,3 4,4 5,2 5,3 5,4');
  expect(planes).toEqual({
    river: { '8,6': 255, '8,14': 200 },
    heights: { '4,3': 1.6, '3,3': 1.8, '4,2': 1.8, '4,4': 1.8, '5,3': 3 },
  });
});

test('painting passability creates the plane', async () => {
  const map = await exported();
  map.paint('passability.png', [
    [2, 3, 0],
    [WIDTH - 1, 3, 0],
  ]);
  const { changes, diagnostics } = await map.reimport();
  expect(changes).toEqual([{ plane: 'passability', change: 'created' }]);
  expect(diagnostics[0].message).toContain('stand for no tile');
  expect(map.differences()).toEqual({ passability: { '2,3': 0 } });
});

test.each([
  ['RGB', { colorType: 2 }],
  ['RGBA', { colorType: 6 }],
  ['grey with alpha', { colorType: 4 }],
  ['a palette', { palette: true }],
])('a save as %s reads the same', async (_, options) => {
  const map = await exported();
  for (const image of ['flags.png', 'river.png', 'passability.png', 'layer-00-grass.png'])
    map.paint(image, [], options);
  if (!options.palette) map.paint('height.png', [], options);
  expect(await map.reimport()).toMatchObject({ outcome: 'unchanged', changes: [] });
});

test.each([
  ['an 8-bit height image', (map) => map.paint('height.png', [], { bitDepth: 8 }), 'reduced to 8 bits'],
  [
    'one widened again',
    (map) => [map.paint('height.png', [], { bitDepth: 8 }), map.paint('height.png', [], { bitDepth: 16 })],
    'only 256 levels',
  ],
  [
    'a wrong size',
    (map) => writeFileSync(join(map.folder, 'flags.png'), readFileSync(join(map.folder, 'river.png'))),
    'is 25 × 17, but this plane is 13 × 9',
  ],
  [
    'an impossible flag',
    (map) => map.paint('flags.png', [[3, 1, 17]]),
    'The pixel (3, 7) is 17, which is no surface flag',
  ],
  ['two tiers in one step', (map) => map.paint('flags.png', [[3, 1, 48]]), 'At the pixel (3, 7), neighbours differ'],
  ['a plateau lowered to the sea', (map) => map.paint('height.png', [[11, 2, 0]]), 'At the pixel (11, 6), neighbours'],
  [
    'a chequer',
    (map) =>
      map.paint('flags.png', [
        [3, 1, 32],
        [4, 2, 32],
      ]),
    'like a chequerboard',
  ],
  ['a ramp on level ground', (map) => map.paint('flags.png', [[3, 1, 24]]), 'a ramp lacks'],
  ['a colour', (map) => map.paint('river.png', [[0, 0, 255, 0, 0, 255]], { colorType: 2 }), 'has the colour 255, 0, 0'],
  ['an erased pixel', (map) => map.paint('river.png', [[0, 0, 0, 0, 0, 0]], { colorType: 6 }), 'is transparent'],
  [
    'an image outside the folder',
    (map) => [(map.manifest.layers[0].image = '../x.png'), map.saveManifest()],
    'in this folder',
  ],
])('%s is refused with the cause, and nothing is written', async (_, damage, message) => {
  const map = await exported();
  damage(map);
  await expect(map.reimport()).rejects.toThrow(message);
  expect(map.current()).toEqual(map.bytes);
});

test('a terrain that something else changed is replaced only by force, and then backed up', async () => {
  const map = await exported();
  const foreign = map.bytes.with(-1, 2);
  writeFileSync(map.output, foreign);
  map.paint('height.png', [[4, 2, map.level(3)]]);
  const refused = helio(['terrain', 'reimport', map.folder, map.output]);
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining('Something else has changed') });
  expect(map.current()).toEqual(foreign);

  expect(helio(['terrain', 'reimport', map.folder, '--force'])).toMatchObject({
    status: 0,
    stdout: 'height: 1 of 117 cells changed\n',
  });
  expect(new Uint8Array(readFileSync(`${map.output}.1.bak`))).toEqual(foreign);
});

test.each([
  ['Duel.h5m', 'is no terrain'],
  ['Duel.h5m/Maps/GroundTerrain.bin', 'Archives are read-only'],
  ['UndergroundTerrain.bin', 'the other floor'],
  ['link/original.bin', 'cannot be the output'],
])('not even force reimports into %s', async (name, message) => {
  const { root, folder } = await exported();
  writeFileSync(join(root, 'Duel.h5m'), 'PK');
  symlinkSync(folder, join(root, 'link'), 'junction');
  await expect(reimportTerrain({ folder, output: join(root, name), force: true }, disk)).rejects.toThrow(message);
});

test.for([
  [2, 'a later Helio'],
  ['1', 'Expected 1. Found "1"'],
  [undefined, '"version" is missing'],
] as const)('a terrain.json of version %j is refused with the cause', async ([version, message]) => {
  const map = await exported();
  map.manifest.version = version;
  map.saveManifest();
  await expect(map.reimport()).rejects.toThrow(message);
});

test('the descriptor’s tiles follow the layers of both floors, and nothing else of it changes', async () => {
  const map = await exported();
  const [snow, cave] = ['Snow/Snow', 'SubTerrain/SubTerrain'].map(tilePath);
  const descriptor = (...tiles: string[]) =>
    ['<AdvMapDesc>', '\t<!-- mine -->', '\t<tiles>', ...tiles.map((href) => `\t\t<Item href="${href}"/>`), '\t</tiles>']
      .concat(
        ['Ground', 'Underground'].map((floor) => `\t<${floor}TerrainFileName href="${floor}Terrain.bin"/>`),
        '</AdvMapDesc>',
      )
      .join('\r\n');
  writeFiles(map.root, {
    'map.xdb': descriptor(GRASS.toLowerCase(), cave),
    'UndergroundTerrain.bin': writeTerrain(makeTerrain({ layers: { 'SubTerrain/SubTerrain': () => 255 } })),
  });
  map.manifest.layers[0].tile = snow;
  map.saveManifest();
  await map.reimport();
  expect(readFileSync(join(map.root, 'map.xdb'), 'utf8')).toBe(descriptor(cave, snow));
});

test('a reimport does not make its terrain anew when the map has moved, nor look at a stranger’s share', async () => {
  const map = await exported();
  renameSync(map.output, join(map.root, 'moved.bin'));
  expect(helio(['terrain', 'reimport', map.folder])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('no longer there'),
  });
  expect(existsSync(map.output)).toBe(false);
  map.manifest.terrain = '//nas/art/GroundTerrain.bin';
  map.saveManifest();
  expect(await exportedTerrainPath(disk, map.folder)).toBeUndefined();
});

test('a folder of planes tells its own files, and whether its paint has been reimported', async () => {
  const map = await exported();
  const isPainted = async () => (await planeFilesOf(disk, map.folder)).isPainted;
  writeFiles(map.folder, { 'minimap.png': '' });
  expect(await planeFilesOf(disk, map.root)).toBeUndefined();
  expect((await planeFilesOf(disk, map.folder)).names.filter((name) => /layer|minimap/.test(name))).toEqual([
    'layer-00-grass.png',
  ]);
  expect(await isPainted()).toBe(false);
  map.paint('height.png', [[4, 2, map.level(3)]]);
  expect(await isPainted()).toBe(true);
  await map.reimport();
  expect(await isPainted()).toBe(false);
});

test('a second export does not paint over the first', async () => {
  const map = await exported();
  map.paint('height.png', [[4, 2, map.level(3)]]);
  expect(helio(['terrain', 'export', map.output, map.folder])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('may hold your painting'),
  });
  expect((await map.reimport()).outcome).toBe('written');
});

test('a plane folder that 1.0.0 exported and reimported opens whole, and reimports to the same bytes', async () => {
  const root = tempFolder();
  cpSync(join(ROOT, 'test/released/1.0.0/map'), root, { recursive: true });
  const [folder, output] = [join(root, 'planes'), join(root, 'GroundTerrain.bin')];
  const { asset, diagnostics } = await openPath(output);
  expect([asset.tilesX, asset.layers.length]).toEqual([72, 6]);
  expect(diagnostics.filter(({ needsGameData }) => !needsGameData)).toEqual([]);
  expect(await reimportTerrain({ folder, output }, disk)).toMatchObject({ outcome: 'unchanged' });

  cpSync(join(folder, 'original.bin'), output);
  expect(await reimportTerrain({ folder, output }, disk)).toMatchObject({ outcome: 'written' });
  expect(createHash('sha256').update(readFileSync(output)).digest('hex')).toBe(
    'cf808f1931d03e7a73dc972d2421b1e76f144ecd91332b8ef87255426a5a195e',
  );
});

describeCorpus('terrain planes of real maps', () => {
  const paths = Object.keys(expected('homm5').terrains);
  const exportReal = (path: string) => exported(readCorpus('homm5', path), path.split('/').at(-1));

  test.each(paths)('%s comes back byte for byte', async (path) => {
    const map = await exportReal(path);
    expect(await map.reimport()).toMatchObject({ outcome: 'unchanged', changes: [] });
    expect(existsSync(`${map.output}.1.bak`)).toBe(false);
  });

  test.each(paths.filter((path) => /Grass_Citadel|M5\.1.Underground|C3M5.Underground/.test(path)))(
    '%s takes a layer, a river and passability',
    async (path) => {
      const map = await exportReal(path);
      writeFileSync(join(map.folder, 'new.png'), readFileSync(join(map.folder, 'passability.png')));
      map.manifest.layers.push({ image: 'new.png', tile: GRASS });
      map.saveManifest();
      map.paint('river.png', [[3, 3, 99]]);
      map.paint('passability.png', [[1, 1, 0]]);
      await map.reimport();

      const diagnostics = [];
      const { layers, heights, flags, river, passability, tilesX } = parseTerrain(map.current(), path, diagnostics);
      expect(diagnostics).toEqual([]);
      expect(layers.map((layer) => layer.path)).toEqual([
        ...map.original.layers.map((layer) => layer.path),
        GRASS,
        tilePath('Water/Water'),
      ]);
      expect(JSON.stringify([layers.slice(0, -2), heights, flags])).toBe(
        JSON.stringify([map.original.layers, map.original.heights, map.original.flags]),
      );
      expect([river.width, river.cells[3 * river.width + 3], passability.cells[passability.width + 1]]).toEqual([
        2 * tilesX + 1,
        99,
        0,
      ]);
    },
  );

  test('the ramp rule sets no vertex that real maps leave clear, and finds most that they set', () => {
    let [found, stored] = [0, 0];
    for (const path of paths.filter((name) => name.endsWith('/GroundTerrain.bin'))) {
      const terrain = parseTerrain(new Uint8Array(readFileSync(corpusPath('homm5', path))), path);
      const { width, height } = terrain.flags;
      const mask = filledGrid(width, height, 0);
      followFlags(filledGrid(width, height, 16), terrain.flags, mask);
      expect(mask.cells.some((value, cell) => value > terrain.rampMask.cells[cell])).toBe(false);
      found += mask.cells.filter(Boolean).length;
      stored += terrain.rampMask.cells.filter(Boolean).length;
    }
    expect(found / stored).toBeGreaterThan(0.9);
  });
});
