import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Terrain } from '../../src/homm5/terrain/terrain';
import type { RgbaImage } from '../../src/asset/texture';
import { paintGround, shortlistLayers } from '../../src/homm5/ground/paint';
import { parseTerrain } from '../../src/homm5/terrain/parse';
import type { TileImage } from '../../src/homm5/terrain/tileImages';
import { topView } from '../../src/homm5/terrain/topView';
import { bake } from '../../src/homm5/ground/light';
import { layerLook } from '../../src/homm5/ground/look';
import { groundMesh } from '../../src/homm5/ground/mesh';
import { findCuts, groundHeight } from '../../src/homm5/ground/shape';
import { describeCorpus, readCorpus } from '../support/corpus';
import { obstaclesIn } from '../../webview/terrain/tints';
import { makeTerrain, tilePath } from '../support/terrains';

/** x and y run from 0 to 1, from the top left. */
function pixelAt({ width, height, data }: RgbaImage, x: number, y: number) {
  const at = (Math.floor(y * height) * width + Math.floor(x * width)) * 4;
  return [...data.subarray(at, at + 3)];
}

const strongest = (color: number[]) => ['red', 'green', 'blue'][color.indexOf(Math.max(...color))];

function trianglesOf(terrain: Terrain) {
  const { positions, normals, triangles } = groundMesh(terrain, bake(terrain));
  return Array.from({ length: triangles.length / 3 }, (_, index) => {
    const corners = [...triangles.subarray(index * 3, index * 3 + 3)];
    const [a, b, c] = corners.map((vertex) => [...positions.subarray(vertex * 3, vertex * 3 + 3)]);
    const [u, v] = [b, c].map((point) => point.map((value, axis) => value - a[axis]));
    const area = [0, 1, 2].map(
      (axis) => (u[(axis + 1) % 3] * v[(axis + 2) % 3] - u[(axis + 2) % 3] * v[(axis + 1) % 3]) / 2,
    );
    return { points: [a, b, c], area, kind: Math.sign(normals[corners[0] * 4 + 3]) };
  });
}

test('between two tiers the ground is flat up to a vertical face, and a ramp or a cave wall is smooth', () => {
  const step = makeTerrain({ tilesX: 4, flag: (x) => (x < 2 ? 16 : 32) });
  const triangles = trianglesOf(step);
  expect(
    triangles.filter(({ kind }) => kind === 0).every(({ points }) => new Set(points.map(([, , z]) => z)).size === 1),
  ).toBe(true);
  // The face looks west, and is as long as the map and as high as the step.
  expect(triangles.filter(({ kind }) => kind === 1).reduce((sum, { area }) => sum + area[0], 0)).toBeCloseTo(-8 * 2);
  expect([1.4, 1.6].map((x) => groundHeight(step, findCuts(step), x, 2.3))).toEqual([
    expect.closeTo(2),
    expect.closeTo(4),
  ]);
  for (const smooth of [
    makeTerrain({ flag: (x) => (x < 2 ? 16 : x < 3 ? 24 : 32) }),
    { ...step, floor: 'underground' as const },
  ]) {
    expect(findCuts(smooth).some(Boolean)).toBe(false);
  }
});

test('whatever the flags, the ground covers the map once and has no crack', () => {
  const flags = fc.array(fc.constantFrom(0, 16, 16, 16, 24, 32, 32, 32), { minLength: 20, maxLength: 20 });
  fc.assert(
    fc.property(flags, (levels) => {
      const flag = (x: number, y: number) => levels[y * 5 + x];
      const triangles = trianglesOf(
        makeTerrain({ tilesX: 4, tilesY: 3, flag, height: (x, y) => flag(x, y) / 8 + 0.1 * x * y }),
      );
      expect(triangles.every(({ area }) => area[2] > -1e-5)).toBe(true);
      // The area vectors of a closed surface cancel, which leaves only the open underside.
      const total = [0, 1, 2].map((axis) => triangles.reduce((sum, { area }) => sum + area[axis], 0));
      expect(total).toEqual([0, 0, 8 * 6].map((value) => expect.closeTo(value, 3)));
    }),
  );
});

test('each layer covers those before it by its weight', () => {
  const terrain = makeTerrain({ layers: { Grass: () => 255, Sand: () => 102, Snow: () => 51 } });
  const { looks, colors, coverage } = paintGround(terrain);
  const [grass, sand, snow] = looks.map(({ color }) => color[0] * 255);
  expect(Math.abs(colors[0] - ((grass * 0.6 + sand * 0.4) * 0.8 + snow * 0.2))).toBeLessThanOrEqual(0.5);
  expect(coverage).toEqual([0.48, 0.32, 0.2].map((share) => expect.closeTo(share)));
});

test('a tile’s shortlist has its strongest layers of 64, with their shares at its corners', () => {
  const shares = Array.from({ length: 64 }, (_, layer) =>
    Uint8Array.of((layer * 37) % 64, 0, 0, layer === 5 ? 200 : 0),
  );
  const lists = shortlistLayers(makeTerrain({ tilesX: 1 }), shares);
  expect([...lists.layers].map((layer) => shares[layer][0])).toEqual([57, 63, 62, 61]);
  expect([...lists.shares]).toEqual([57, 63, 62, 61, 0, 0, 0, 0, 0, 0, 0, 0, 200, 0, 0, 0]);
});

test('a layer’s colour is its MinimapColor, or else follows the words of its path', () => {
  const tile = { documentPath: '', type: 'TT_DIRT_ROAD', minimapColor: [1, 0, 1] as [number, number, number] };
  expect(layerLook({ path: tilePath('Grass/Grass'), tile })).toMatchObject({
    category: 'Road',
    colorSource: 'minimap',
  });
  expect(layerLook({ path: tilePath('Grass/Grass'), tile }).color[1]).toBeLessThan(0.3);
  expect(strongest(layerLook({ path: tilePath('grass/new_one') }).color)).toBe('green');
  const liquids = ['Water/Water', 'water/bog', 'Water/LavaFlow', 'Lava/Lava', 'Sand/River-bed'].map(
    (name) => layerLook({ path: tilePath(name) }).liquid,
  );
  expect(liquids).toEqual(['water', 'bog', 'lava', undefined, undefined]);
});

test('the top view has north up, and shows sea and each river’s own liquid', () => {
  const isLava = (x: number, y: number) => x > 20 && y < 6;
  const isStream = (x: number, y: number) => x < 6 && y < 6;
  const terrain = makeTerrain({
    tilesX: 24,
    flag: (x, y) => (x > 16 && y > 16 ? 0 : 16),
    river: (x, y) => (isLava(x, y) || isStream(x, y) ? 255 : 0),
    layers: {
      'Water/LavaFlow': (x, y) => (isLava(x, y) ? 255 : 0),
      'Grass/Grass': () => 255,
      'Water/Water': (x, y) => (isStream(x, y) ? 255 : 0),
    },
  });
  const image = topView(terrain, 2.5);
  expect([image.width, image.height]).toEqual([60, 60]);
  const corners = [
    [0.05, 0.05],
    [0.95, 0.05],
    [0.05, 0.95],
    [0.95, 0.95],
  ];
  expect(corners.map(([x, y]) => strongest(pixelAt(image, x, y)))).toEqual(['green', 'blue', 'blue', 'red']);
});

test('the top view shows a tile’s texture upright', () => {
  const [red, blue] = [
    [200, 0, 0, 255],
    [0, 0, 200, 255],
  ];
  const texture: TileImage = {
    width: 2,
    height: 2,
    data: Uint8Array.from([red, red, blue, blue].flat()),
    mean: [100 / 255, 0, 100 / 255],
  };
  const image = topView(makeTerrain({ tilesX: 4 }), 4, [texture]);
  expect([0.2, 0.8].map((y) => strongest(pixelAt(image, 0.5, y)))).toEqual(['red', 'blue']);
});

describeCorpus('the top view of real maps', () => {
  test('the ring of islands of TrialsOfSarElam has snow in the south and sand in the south-east', () => {
    const path = 'data/Maps/SingleMissions/TrialsOfSarElam/GroundTerrain.bin';
    const image = topView(parseTerrain(readCorpus('homm5', path), path), 2);
    expect(Math.min(...pixelAt(image, 0.673, 0.254))).toBeGreaterThan(200);
    const [red, , blue] = pixelAt(image, 0.75, 0.22);
    expect(red - blue).toBeGreaterThan(50);
  });
});

test.each([
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
])('a tower’s shadow falls away from a sun towards %d, %d', (dx, dy) => {
  const terrain = makeTerrain({ height: (x, y) => (x === 8 && y === 8 ? 12 : 2) });
  const { light } = bake(terrain, [0.7 * dx, 0.7 * dy, 0.7]);
  expect([-2, 2].map((steps) => light[((8 + steps * dy) * 17 + 8 + steps * dx) * 4])).toEqual([0, 255]);
});

test('a tile under an object’s footprint is blocked, by quarter turns', () => {
  const ground = makeTerrain();
  const object = { position: [5, 5, 0], rotation: 1.2, floor: 'surface', shared: 0 };
  const content = {
    objects: [object],
    shared: [
      {
        blockedTiles: [
          [0, 0],
          [2, 0],
        ],
        activeTiles: [[0, -1]],
      },
    ],
  };
  const at = (x: number, y: number) =>
    obstaclesIn({ ground, baked: bake(ground) }, { x, y, width: 1, height: 1 }, content)[0];
  expect([at(5, 5), at(5, 7), at(6, 5), at(6, 7)]).toEqual(['object', 'object', 'entrance', undefined]);
});
