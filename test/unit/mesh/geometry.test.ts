import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Model } from '../../../src/asset/model';
import { NO_CREASES, withNormals } from '../../../src/mesh/normals';
import { withTangents } from '../../../src/mesh/tangents';
import { analyseTopology } from '../../../src/mesh/topology';
import { orderForVertexCache } from '../../../src/mesh/vertexCache';
import { openBytes } from '../../support/assets';
import { cacheMisses } from '../../support/models';
import {
  areaOf,
  areaVectors,
  cleanObj,
  CUBE,
  CUBE_FACES,
  CUBE_POSITIONS,
  gridObj,
  row,
  TRIANGLE_POSITIONS,
} from './support';

const polygonObj = (points: number[][]) =>
  `${points.map((point) => `v ${point.join(' ')}\n`).join('')}f ${points.map((_, index) => index + 1).join(' ')}\n`;

const signedArea = (points: number[][]) =>
  points.reduce(
    (sum, [x, y], at) => sum + x * points[(at + 1) % points.length][1] - y * points[(at + 1) % points.length][0],
    0,
  ) / 2;

/** A simple polygon is covered exactly when its triangles all face its way, and its sides are their only open edges. */
async function expectCovered(points: number[][], axis = 2) {
  const model = await cleanObj(polygonObj(points.map(([x, y]) => [x, y, 7, x, y].slice(2 - axis, 5 - axis))));
  const area = signedArea(points);
  expect(model.triangles.length / 3).toBe(points.length - 2);
  expect(areaOf(model) / Math.abs(area)).toBeCloseTo(1, 4);
  expect(areaVectors(model).filter((vector) => vector[axis] * Math.sign(area) < -1e-6)).toEqual([]);
  return analyseTopology(model).counts;
}

describe('triangulation', () => {
  const star = (radii: number[]) =>
    radii.map((radius, at) => [Math.cos, Math.sin].map((wave) => radius * wave((2 * Math.PI * at) / radii.length)));

  test.each([
    [4, 30, 200],
    [600, 900, 10],
  ])('covers stars of %i to %i corners, in any plane and winding', async (minLength, maxLength, numRuns) => {
    const radii = fc.array(fc.integer({ min: 1, max: 100 }), { minLength, maxLength });
    await fc.assert(
      fc.asyncProperty(radii, fc.nat(2), fc.boolean(), async (list, axis, isReversed) => {
        const points = isReversed ? star(list).reverse() : star(list);
        expect((await expectCovered(points, axis)).openEdges).toBe(points.length);
      }),
      { numRuns },
    );
  });

  test.each([
    [2, 8, 200],
    [300, 400, 10],
  ])('keeps the corners on the straight sides of %i to %i columns', async (minLength, maxLength, numRuns) => {
    const columns = fc.array(fc.tuple(fc.integer({ min: 1, max: 3 }), fc.integer({ min: 1, max: 3 })), {
      minLength,
      maxLength,
    });
    await fc.assert(
      fc.asyncProperty(columns, fc.boolean(), async (list, isUpright) => {
        const chain = (side: 0 | 1) => list.map((heights, x) => [x, side ? heights[1] : -heights[0]]);
        const points = [...chain(0), ...chain(1).reverse()].map((point) => (isUpright ? point.reverse() : point));
        expect(await expectCovered(points)).toMatchObject({ openEdges: points.length, nonManifoldEdges: 0 });
      }),
      { numRuns },
    );
  });

  test('cuts a concave quad along its inner diagonal', async () => {
    const dart = [
      [0, 0],
      [4, 2],
      [0, 4],
      [1, 2],
    ];
    for (let turn = 0; turn < 4; turn++)
      expect((await expectCovered([...dart.slice(turn), ...dart.slice(0, turn)])).degenerateTriangles).toBe(0);
  });

  const jagged = (count: number) => Array.from({ length: count }, (_, at) => 10 + ((at * at) % 7));

  test.for([
    ['repeats corners', star(jagged(3000)).flatMap((point, at) => (at % 9 === 0 ? [point, point] : [point]))],
    ['is pinched at its centre', star(jagged(3000).map((radius, at) => (at % 50 === 0 ? 0 : radius)))],
  ] as const)('covers a large ring that %s', async ([, points]) => {
    await expectCovered(points);
  });

  test('cuts a ring that crosses itself, and names one that is past the limit', async () => {
    const faultsAt = async (count: number) => {
      const points = star(jagged(count));
      [points[5], points[500]] = [points[500], points[5]];
      return (await openBytes('a.obj', polygonObj(points.map((point) => [...point, 0])))).diagnostics;
    };
    expect(await faultsAt(2000)).toEqual([]);
    expect(await faultsAt(20_001)).toMatchObject([
      { severity: 'error', message: expect.stringContaining('20,001 corners') },
    ]);
  });

  test('covers a large ring whose hole is joined by a slit', async () => {
    const [outer, inner] = [10, 5].map((radius) => star(Array(400).fill(radius)));
    expect((await expectCovered([...outer, outer[0], inner[0], ...inner.reverse()])).nonManifoldEdges).toBe(0);
  });
});

describe('normals', () => {
  const cornerNormals = ({ normals, triangles }: Model) => [...triangles].map((vertex) => row(normals, 3, vertex));
  const vertexCount = (model: Model) => model.positions.length / 3;

  test('keep a cube’s edges hard', async () => {
    const cube = withNormals(await cleanObj(CUBE));
    expect(vertexCount(cube)).toBe(24);
    expect(cornerNormals(cube)).toEqual(
      areaVectors(cube).flatMap((vector) => Array(3).fill(vector.map((value) => value * 2 + 0))),
    );
  });

  test.each([91, NO_CREASES])('point along a cube’s diagonals with a crease angle of %i', async (creaseAngle) => {
    const { positions, normals } = withNormals(await cleanObj(CUBE), { creaseAngle });
    expect([...normals!]).toEqual([...positions].map((value) => expect.closeTo((value * 2 - 1) / Math.sqrt(3), 5)));
  });

  test.each([
    [['off', 0, 0, 0, 0, 0], 24],
    [[1, 1, 1, 1, 1, 1], 8],
    [[1, 1, 2, 2, 2, 2], 16],
    [[0, 0, 2, 2, 2, 2], 16],
  ])('follow the smoothing groups %j', async (groups, count) => {
    const text = CUBE_POSITIONS + CUBE_FACES.map((face, index) => `s ${groups[index]}\n${face}\n`).join('');
    expect(vertexCount(withNormals(await cleanObj(text), { creaseAngle: 10 }))).toBe(count);
  });

  test('are smooth across a UV seam', async () => {
    const model = withNormals(
      await cleanObj('v 0 0 0\nv 0 1 0\nv 1 0 0.2\nv -1 0 0.2\nvt 0 0\nvt 1 1\nf 1/1 3/1 2/1\nf 1/2 2/2 4/2\n'),
    );
    const normals = cornerNormals(model);
    expect([vertexCount(model), normals[0], normals[3]]).toEqual([6, [0, 0, 1], [0, 0, 1]]);
  });

  test('that are authored stay, and only the missing ones are made', async () => {
    const model = withNormals(await cleanObj(`${TRIANGLE_POSITIONS}vn 1 0 0\nf 1//1 2 3\n`));
    expect(cornerNormals(model)).toEqual([
      [1, 0, 0],
      [0, 0, 1],
      [0, 0, 1],
    ]);
    expect(withNormals(model)).toBe(model);
  });

  test('are unit vectors for any triangles, which stay where they are', async () => {
    const index = fc.integer({ min: 1, max: 8 });
    const faces = fc.array(fc.tuple(fc.nat(2), index, index, index), { minLength: 1, maxLength: 30 });
    await fc.assert(
      fc.asyncProperty(faces, fc.boolean(), fc.nat(180), async (list, hasGroups, creaseAngle) => {
        const lines = list.map(([group, ...corners]) => `${hasGroups ? `s ${group}\n` : ''}f ${corners.join(' ')}\n`);
        const source = await cleanObj(CUBE_POSITIONS + lines.join(''));
        const model = withNormals(source, { creaseAngle });
        expect(areaVectors(model)).toEqual(areaVectors(source));
        for (const normal of cornerNormals(model)) expect(Math.hypot(...normal)).toBeCloseTo(1, 5);
      }),
    );
  });
});

describe('topology', () => {
  test('sees no hole in a cube whose faces have their own vertices', async () => {
    expect(analyseTopology(withNormals(await cleanObj(CUBE))).counts).toEqual({
      degenerateTriangles: 0,
      openEdges: 0,
      nonManifoldEdges: 0,
    });
  });

  test('finds a fin and triangles with no area', async () => {
    const found = analyseTopology(
      await cleanObj(`${CUBE}v 0.5 -1 0\nv -0 0 -0\nf 10 2 9\nf 1 1 2\nv 5 0 0\nv 6 0 0\nv 7 0 0\nf -1 -2 -3\n`),
    );
    expect([...found.nonManifoldEdges].sort()).toEqual([0, 1]);
    expect([...found.degenerateTriangles]).toEqual([13, 14]);
    expect(found.counts.openEdges).toBe(2 + 3);
  });
});

test('ordering for the vertex cache loads fewer vertices, and keeps each triangle in its range', async () => {
  const { triangles, positions } = await cleanObj(gridObj(60));
  const ranges = [
    { first: 0, count: 3001 },
    { first: 3001, count: 4199 },
  ];
  const ordered = orderForVertexCache(triangles, positions.length / 3, ranges);
  const contents = (list: Uint32Array) =>
    ranges.map(({ first, count }) => Array.from({ length: count }, (_, at) => row(list, 3, first + at).join()).sort());
  expect(contents(ordered)).toEqual(contents(triangles));
  expect(cacheMisses(triangles, positions.length / 3) / 7200).toBeGreaterThan(1);
  expect(cacheMisses(ordered, positions.length / 3) / 7200).toBeLessThan(0.7);
});

test('tangents point along u, with the sign that makes green point up the texture, and split at a mirror seam', async () => {
  const text = 'v 0 0 0\nv 0 1 0\nv 1 0 0\nv -1 0 0\nvt 0 0\nvt 0 1\nvt 1 0\nf 1/1 3/3 2/2\nf 1/1 2/2 4/3\n';
  const { tangents, triangles, positions } = withTangents(withNormals(await cleanObj(text)));
  expect(positions.length / 3).toBe(6);
  expect([...triangles].map((vertex) => row(tangents, 4, vertex))).toEqual([
    ...Array(3).fill([1, 0, 0, 1]),
    ...Array(3).fill([-1, 0, 0, -1]),
  ]);
});
