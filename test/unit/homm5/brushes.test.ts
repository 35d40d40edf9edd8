import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyChange, reversed } from '../../../src/homm5/brushes/draft';
import { areaOf, type Brush, Stroke } from '../../../src/homm5/brushes/stroke';
import { tilesOf } from '../../../src/homm5/ground/grid';
import { bake, rebake } from '../../../src/homm5/ground/light';
import { STOCK_TILES } from '../../../src/homm5/ground/rules';
import { forEachTile } from '../../../src/homm5/brushes/area';
import { MapDocument } from '../../../src/homm5/mapEditor/document';
import { undoing } from '../../../src/homm5/mapEditor/edit';
import { blankTerrain } from '../../../src/homm5/mapEditor/newMap';
import { parseTerrain } from '../../../src/homm5/terrain/parse';
import type { Floor, Terrain } from '../../../src/homm5/terrain/terrain';
import { describeCorpus, expected, readCorpus } from '../../support/corpus';
import { tilePath } from '../../support/terrains';

function documentOf(bytes: Uint8Array, floor: Floor) {
  const descriptor = { path: '/map.xdb', bytes: Buffer.from('<AdvMapDesc/>') };
  return new MapDocument({ descriptor, [floor]: { path: '/terrain.bin', bytes } });
}

const blank = (floor: Floor = 'surface') => documentOf(blankTerrain(24, floor), floor).floors[floor];

function stroke(terrain, brush: Partial<Brush>, ...spots: number[][]) {
  const [start, ...rest] = spots.map(([x, y]) => ({ x, y }));
  const made = new Stroke(terrain, { tool: 'raise', shape: 'square', size: 1, strength: 1, ...brush }, start);
  for (const spot of brush.shape === 'rectangle' ? rest.slice(-1) : [start, ...rest]) made.moveTo(spot);
  return made.draft.finish('');
}

const at = ({ width, cells }, x: number, y: number) => Number(cells[y * width + x].toFixed(3));
const row = (plane, y: number, from: number, to: number) =>
  Array.from({ length: to - from + 1 }, (_, x) => at(plane, from + x, y));

/** Every place where a terrain breaks a rule that the game's maps keep. It shares no code with the brushes. */
function violations({ floor, tilesX, tilesY, flags, heights, rampMask, river, passability, layers }: Terrain) {
  const found = new Set<string>();
  const { width } = flags;
  const flagAt = (x: number, y: number) =>
    x < 0 || y < 0 || x > tilesX || y > tilesY ? NaN : flags.cells[y * width + x];
  const liquids = layers.filter(({ path }) => /\/water\//i.test(path));
  const knot = (i: number, j: number) => Number(!(flagAt(3 * i, 3 * j) < 32));
  for (let y = 0; y <= tilesY; y++) {
    for (let x = 0; x <= tilesX; x++) {
      const [vertex, flag] = [y * width + x, flagAt(x, y)];
      const note = (rule: string) => found.add(`${rule} at ${x}, ${y}`);
      const isMasked = (dx: number, dy: number) => rampMask?.cells[vertex + dy * width + dx] === 1;
      if (floor === 'surface') {
        const [east, north, across] = [flagAt(x + 1, y), flagAt(x, y + 1), flagAt(x + 1, y + 1)];
        if (flag % 8 !== 0 || flag > 112) note('odd flag');
        [east - flag, north - flag, across - flag, north - east].forEach(
          (step, side) => Math.abs(step) > 16 && note(`step ${side}`),
        );
        if (flag === across && east === north && flag !== east && flag % 16 === 0 && east % 16 === 0) note('chequer');
        if (flag === 0 ? heights.cells[vertex] !== 0 : !(heights.cells[vertex] > 0)) note('height');
        if (flag % 16 === 8) {
          const ends = [
            [1, 0],
            [-1, 0],
            [0, 1],
            [0, -1],
          ].filter(([dx, dy]) => flagAt(x - dx, y - dy) === flag - 8 && flagAt(x + dx, y + dy) === flag + 8);
          const [dx, dy] = ends.length === 1 ? ends[0] : [0, 0];
          if (ends.length === 0) note('ramp without ends');
          if (!isMasked(0, 0) || !isMasked(dx, dy) || !isMasked(-dx, -dy)) note('ramp mask');
        }
      } else {
        const [i, j, a, b] = [Math.floor(x / 3), Math.floor(y / 3), x % 3, y % 3];
        const n =
          knot(i, j) * (3 - a) * (3 - b) +
          knot(i + 1, j) * a * (3 - b) +
          knot(i, j + 1) * (3 - a) * b +
          knot(i + 1, j + 1) * a * b;
        if (flag !== 16 + Math.floor((16 * n) / 9)) note('cave formula');
        if (isMasked(0, 0)) note('ramp mask');
        if (
          a + b === 0 &&
          knot(i, j) === knot(i + 1, j + 1) &&
          knot(i + 1, j) === knot(i, j + 1) &&
          knot(i, j) !== knot(i + 1, j)
        )
          note('knot chequer');
        if (a + b === 0 && !knot(i, j) && (i * j === 0 || x + 3 > tilesX || y + 3 > tilesY)) note('open edge');
      }
      if (layers.length > 0 && layers[0].weights.cells[vertex] !== 255) note('first layer');
      if (liquids.some(({ weights }) => weights.cells[vertex] % 255 !== 0)) note('partial water');
      const isRiver = river?.width === 2 * tilesX + 1 && river.cells[2 * y * river.width + 2 * x] > 0;
      if (isRiver && !liquids.some(({ weights }) => weights.cells[vertex] === 255)) note('river without water');
      const open = passability?.cells[vertex] ?? 1;
      if (open > 1 || (open === 0 && (x === tilesX || y === tilesY))) note('passability');
    }
  }
  for (const { path, weights } of layers) if (!weights.cells.some(Boolean)) found.add(`empty layer ${path}`);
  if (new Set(layers.map(({ path }) => path.toLowerCase())).size < layers.length) found.add('a tile twice');
  return found;
}

const TOOLS = {
  surface: ['raise', 'raise', 'lower', 'lower', 'plateau', 'ramp', 'ramp'],
  underground: ['floor', 'floor', 'wall'],
  both: ['bulk', 'dig', 'smooth', 'tile', 'tile', 'river', 'river', 'dry', 'block', 'open'],
};

/** Strokes crowd into one part of the map, so that they meet one another. One part is at its edge. */
function expectRulesKept(bytes: Uint8Array, floor: Floor, seed: number, strokeCount: number) {
  const [document, page] = [0, 1].map(() => documentOf(bytes, floor));
  const terrain = page.floors[floor];
  const strokes = fc.record({
    tool: fc.constantFrom(...TOOLS[floor], ...TOOLS.both),
    shape: fc.constantFrom('round', 'square', 'rectangle'),
    size: fc.constantFrom(1, 1, 3, 5, 7),
    strength: fc.constantFrom(0.3, 1),
    carves: fc.boolean(),
    pick: fc.nat(),
    spots: fc.array(fc.tuple(fc.nat(159), fc.nat(159)), { minLength: 2, maxLength: 3 }),
  });
  const land = [...terrain.layers.filter(({ path }) => !/\/water\//i.test(path)), { path: tilePath('Snow/New') }];
  const edits = [];
  for (const { pick, spots, ...brush } of fc.sample(strokes, { seed, numRuns: strokeCount, unbiased: true })) {
    const corner = [0, (terrain.tilesX - 16) >> 1, terrain.tilesX - 16][seed % 3 === 0 ? pick % 3 : 1];
    const layer =
      brush.tool === 'tile' ? land[pick % land.length] : { path: pick % 2 ? STOCK_TILES.water : STOCK_TILES.lava };
    const change = stroke(
      terrain,
      { ...brush, layer },
      ...spots.map((spot) => spot.map((tenths) => corner + tenths / 10)),
    );
    if (!change) continue;
    edits.push({ terrain: { ...change, from: document.states[floor] }, spans: [] });
    document.apply(edits.at(-1));
  }
  expect(edits.length).toBeGreaterThan(strokeCount / 3);

  const saved = document.serialise()[floor].bytes;
  expect(Buffer.compare(saved, page.serialise()[floor].bytes)).toBe(0);
  const [before, after] = [bytes, saved].map((file) => violations({ ...parseTerrain(file, ''), floor }));
  expect([...after].filter((violation) => !before.has(violation))).toEqual([]);
  for (const edit of edits.toReversed()) document.apply(undoing(edit));
  expect(Buffer.compare(document.serialise()[floor].bytes, bytes)).toBe(0);
}

test.each(['surface', 'underground'] as const)(
  'random strokes on a blank %s keep the rules, and can all be undone',
  (floor) => {
    for (let seed = 0; seed < 30; seed++)
      expectRulesKept(blankTerrain(20 + (seed % 4), floor), floor, seed, 10 + 2 * seed);
  },
);

describeCorpus('brushes on real terrains', () => {
  test.each(Object.keys(expected('homm5').terrains).map((path, seed) => [path, seed] as const))(
    'random strokes on %s break no rule that it kept, and can all be undone',
    (path, seed) =>
      expectRulesKept(readCorpus('homm5', path), /underground/i.test(path) ? 'underground' : 'surface', seed, 60),
  );
});

test('raise makes a plateau, a ramp opens its cliff, and a pit floods and drains', () => {
  const terrain = blank();
  stroke(terrain, { size: 3 }, [5.5, 5.5], [8.5, 5.5], [5.5, 5.5]);
  expect(row(terrain.flags, 5, 3, 11)).toEqual([16, 32, 32, 32, 32, 32, 32, 32, 16]);
  stroke(terrain, { tool: 'ramp' }, [3.8, 5.5]);
  expect([terrain.flags, terrain.heights, terrain.rampMask].map((plane) => row(plane, 5, 1, 5))).toEqual([
    [16, 16, 24, 32, 32],
    [2, 2, 3, 4, 4],
    [0, 1, 1, 1, 0],
  ]);
  stroke(terrain, { tool: 'lower' }, [18.2, 18.2]);
  expect([at(terrain.flags, 19, 19), at(terrain.heights, 19, 19)]).toEqual([0, 0]);
  stroke(terrain, { tool: 'raise', size: 5 }, [18.2, 18.2]);
  expect([row(terrain.flags, 18, 16, 19), row(terrain.heights, 18, 16, 19)]).toEqual([
    [16, 16, 16, 16],
    [2, 2, 2, 2],
  ]);
});

test('a cave’s wall has the game’s flags and heights', () => {
  const terrain = blank('underground');
  stroke(terrain, { tool: 'floor' }, [9, 9]);
  expect(row(terrain.flags, 9, 6, 12)).toEqual([32, 26, 21, 16, 21, 26, 32]);
  expect(row(terrain.heights, 9, 8, 9)).toEqual([23.625, 18]);
});

test('a new tile goes in by its priority, and a layer that is painted over goes', () => {
  const terrain = blank();
  const tile = (name: string, priority: number) => ({
    path: tilePath(name),
    tile: { documentPath: '', type: 'TT_DIRT', priority },
  });
  const names = () => terrain.layers.map(({ path }) => /(\w+)\.xdb/.exec(path)[1]);
  terrain.layers[0].tile = tile('Grass', 10).tile;
  stroke(terrain, { tool: 'tile', layer: tile('Road', 200) }, [3, 3]);
  stroke(terrain, { tool: 'river', layer: { path: STOCK_TILES.bog } }, [9, 9]);
  stroke(terrain, { tool: 'tile', layer: tile('Mud', 50) }, [6, 6]);
  expect(names()).toEqual(['Grass', 'Mud', 'Road', 'Bog']);
  const change = stroke(terrain, { tool: 'tile', layer: tile('Base', 1) }, [3, 3]);
  expect(names()).toEqual(['Base', 'Grass', 'Mud', 'Bog']);
  expect(terrain.layers.map(({ weights }) => row(weights, 3, 2, 3))).toEqual([
    [255, 255],
    [255, 0],
    [0, 0],
    [0, 0],
  ]);
  applyChange(terrain, reversed(change));
  expect(names()).toEqual(['Grass', 'Mud', 'Road', 'Bog']);
});

test('a bed is carved once, however often its river is painted, and only on request', () => {
  const terrain = blank();
  const river = { tool: 'river', layer: { path: STOCK_TILES.water } } as const;
  stroke(terrain, { ...river, size: 3 }, [5, 18]);
  expect(terrain.heights.cells.every((height) => height === 2)).toBe(true);
  for (let count = 0; count < 2; count++) stroke(terrain, { ...river, size: 3, carves: true }, [5, 5], [5, 9]);
  expect(row(terrain.heights, 7, 3, 8)).toEqual([2, 1.8, 1.6, 1.6, 1.8, 2]);
});

test('a mask touches exactly the tiles of its cursor', () => {
  const terrain = blank();
  const brush = { tool: 'block', shape: 'round', size: 7, strength: 1 } as const;
  stroke(terrain, brush, [22.5, 10.5]);
  const cursor = [];
  forEachTile(areaOf(brush, terrain, { x: 22.5, y: 10.5 }), terrain, (x, y) => cursor.push(y * 25 + x));
  expect([...terrain.passability.cells.keys()].filter((cell) => terrain.passability.cells[cell] === 0)).toEqual(cursor);
  expect(cursor.length).toBe(29);
});

test('baking around a stroke gives what baking the whole gives', () => {
  const terrain = documentOf(blankTerrain(72, 'surface'), 'surface').floors.surface;
  const baked = bake(terrain);
  for (const [tool, x] of [
    ['raise', 30],
    ['bulk', 33],
    ['lower', 45],
    ['lower', 1],
  ] as const) {
    const covered = rebake(
      terrain,
      baked,
      stroke(terrain, { tool, size: 5, shape: 'round' }, [x, 30], [x + 2, 34]).rect,
    );
    expect(covered.width * covered.height).toBeLessThan((tilesOf(terrain).width / 2) ** 2);
  }
  const whole = bake(terrain);
  for (const name of ['cuts', 'normals', 'light'])
    expect(whole[name].every((value, at) => Math.abs(value - baked[name][at]) <= 1)).toBe(true);
});
