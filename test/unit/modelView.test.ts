import fc from 'fast-check';
import { MeshoptDecoder } from 'meshoptimizer/decoder';
import { describe, expect, test } from 'vitest';
import { defaultMaterial, type Material, type Model } from '../../src/asset/model';
import { expectKind, openAsset } from '../../src/catalog/open';
import { appearancesOf, type ImageTraits, traitsOf } from '../../src/mesh/draw/appearance';
import { farthestFirst } from '../../src/mesh/draw/depthOrder';
import { indicesOf, layOut, polygonEdgesOf } from '../../src/mesh/draw/layout';
import type { PackedArray } from '../../src/viewers/model/sceneMessages';
import { ModelView } from '../../src/viewers/model/modelView';
import { packMesh } from '../../src/viewers/model/wireMesh';
import { wireTextures } from '../../src/viewers/model/wireTextures';
import { memoryFiles, openBytes, testContext } from '../support/assets';
import { ddsFile } from '../support/dds';
import { BLUE, CLEAR, paintedSquares, pngOf, RED, sheetObj } from '../support/models';

const modelOf = async (obj: string, neighbours = {}) =>
  expectKind(await openBytes('model.obj', obj, neighbours), 'mesh');

test('the layout keeps every part’s primitives, on vertices of the part’s own', () => {
  const parts = fc.array(
    fc.tuple(fc.constantFrom('triangles', 'lines', 'points' as const), fc.integer({ min: -1, max: 2 }), fc.nat(4)),
  );
  const keeps = fc.property(parts, fc.infiniteStream(fc.nat(5)), (plans, stream) => {
    const lists = { triangles: [] as number[], lines: [] as number[], points: [] as number[] };
    const size = { triangles: 3, lines: 2, points: 1 };
    const modelParts = plans.map(([primitive, material, count]) => {
      const first = lists[primitive].length / size[primitive];
      for (let index = 0; index < count * size[primitive]; index++) lists[primitive].push(stream.next().value);
      return { object: '', group: '', material, primitive, first, count };
    });
    const model: Model = {
      kind: 'mesh',
      upAxis: 'y',
      origin: [0, 0, 0],
      bounds: null,
      positions: Float32Array.from({ length: 18 }, (_, index) => index),
      triangles: Uint32Array.from(lists.triangles),
      lines: Uint32Array.from(lists.lines),
      points: Uint32Array.from(lists.points),
      parts: modelParts,
      materials: [1, 0.5, 1].map((opacity) => ({ ...defaultMaterial(''), opacity })),
    };
    const { mesh } = layOut(model);
    for (const part of mesh.parts) {
      const indices = [...indicesOf(mesh, part, part.start)];
      expect(indices.map((vertex) => mesh.positions[vertex * 3] / 3)).toEqual([...indicesOf(model, part, part.first)]);
      expect(
        indices.every((vertex) => vertex >= part.firstVertex && vertex < part.firstVertex + part.vertexCount),
      ).toBe(true);
    }
    expect(mesh.parts.reduce((sum, { vertexCount }) => sum + vertexCount, 0)).toBe(mesh.positions.length / 3);
  });
  fc.assert(keeps);
});

test('thousands of materials that differ only in colour are one draw call', async () => {
  const files = paintedSquares(...Array.from({ length: 3000 }, (_, index) => `Kd ${index / 3000} 0 0\nNs ${index}`));
  const { mesh } = layOut(await modelOf(files['model.obj'], files));
  expect([mesh.parts.length, mesh.batches.length]).toEqual([3000, 1]);
});

test('a large mesh crosses in under half its size without loss, after a coarse one of the same shape', async () => {
  const view = ModelView.of(await modelOf(sheetObj(300)));
  const { positions, triangles } = await packMesh(view.full.mesh);
  const [packed, packedTriangles] = [positions as PackedArray, triangles as PackedArray];
  const unpacked = new Uint8Array(packed.count * packed.stride);
  await MeshoptDecoder.ready;
  MeshoptDecoder.decodeGltfBuffer(unpacked, packed.count, packed.stride, packed.bytes, packed.packedAs);
  expect(Buffer.from(view.full.mesh.positions.buffer).equals(unpacked)).toBe(true);
  expect(packed.bytes.length + packedTriangles.bytes.length).toBeLessThan(
    (unpacked.length + view.full.mesh.triangles.byteLength) / 2,
  );

  const coarse = (await view.layout('coarse')).mesh;
  expect(coarse.triangles.length / 3).toBeLessThanOrEqual(50_000);
  let area = 0;
  for (let at = 0; at < coarse.triangles.length; at += 3) {
    const [a, b, c] = [0, 1, 2].map((corner) => coarse.positions.subarray(coarse.triangles[at + corner] * 3));
    area += ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2;
  }
  expect(area).toBeCloseTo(1, 1);
});

test('each texture crosses in the smallest form that the page takes', async () => {
  const png = pngOf([RED, BLUE]);
  const bc1 = (side: number) => ddsFile({ width: side, height: side, fourCc: 'DXT1' }, new Uint8Array(32));
  const files = {
    '/a.png': png,
    '/wide.png': pngOf(Array(16).fill(RED)),
    '/b.dds': bc1(8),
    '/odd.dds': bc1(6),
    '/bad.dds': 'DDS ',
  };
  const context = testContext({ files: memoryFiles(files) });
  const codings = async (blockFormats: 'bc1'[]) =>
    (
      await wireTextures(
        Object.keys(files),
        { blockFormats, maxSide: 8 },
        { ...context, open: (path) => openAsset(path, context) },
      )
    ).map(({ coding }) => coding);
  expect(await codings(['bc1'])).toEqual(['file', 'rgba8', 'bc1', 'rgba8', 'failed']);
  expect(await codings([])).toEqual(['file', 'rgba8', 'rgba8', 'rgba8', 'failed']);
});

test.each<[ImageTraits['alpha'], Material['alphaMode'], number[][], string, boolean]>([
  ['opaque', 'auto', [RED], 'opaque', false],
  ['binary', 'auto', [RED, CLEAR], 'cutout', false],
  ['smooth', 'auto', [RED, [0, 0, 0, 128]], 'blend', false],
  ['empty', 'auto', [CLEAR], 'opaque', false],
  ['empty', 'cutout', [CLEAR], 'cutout', true],
  ['smooth', 'opaque', [[0, 0, 0, 128]], 'opaque', false],
])('%s alpha under the mode %s', (alpha, alphaMode, texels, drawnAs, isInvisible) => {
  const traits = traitsOf(Uint8Array.from(texels.flat()));
  const materials = [{ ...defaultMaterial(''), alphaMode, maps: { diffuse: { name: '', path: '/a' } } }];
  expect(traits.alpha).toBe(alpha);
  expect(appearancesOf({ materials, parts: [], uvs: new Float32Array() }, () => traits)[0]).toMatchObject({
    alphaMode: drawnAs,
    isInvisible,
  });
});

test('a normal map is told from grey heights', () => {
  expect(traitsOf(Uint8Array.of(128, 128, 255, 255, 200, 128, 230, 255)).isNormalMap).toBe(true);
  expect(traitsOf(Uint8Array.of(201, 201, 201, 255, 200, 200, 202, 255)).isNormalMap).toBe(false);
});

describe('alpha that its material does not explain', () => {
  const imageOf = (isSolid: (u: number, v: number) => boolean) => {
    const texels = Array.from({ length: 64 * 64 }, (_, at) => (isSolid((at % 64) / 64, (at >> 6) / 64) ? RED : CLEAR));
    return traitsOf(Uint8Array.from(texels.flat()), 64);
  };
  const images = {
    half: imageOf((u) => u > 0.5),
    leaf: imageOf((u, v) => Math.hypot(u - 0.5, v - 0.5) < 0.35),
    grass: imageOf((u, v) => Math.abs(u - 0.5) < 0.4 * v - 0.1),
  };
  /** A sheet that is bent around an axis, by this share of a full turn. */
  const modeOf = async (image: keyof typeof images, side: number, turn: number, choice?: 'use') => {
    const model = await modelOf(sheetObj(side));
    for (let at = 0; turn > 0 && at < model.positions.length; at += 3) {
      const angle = 2 * Math.PI * ((turn * model.positions[at]) % 1);
      [model.positions[at], model.positions[at + 2]] = [Math.cos(angle), Math.sin(angle)];
    }
    const materials = [{ ...defaultMaterial(''), maps: { diffuse: { name: '', path: '/a' } } }];
    const parts = model.parts.map((part) => ({ ...part, material: 0 }));
    return appearancesOf({ ...model, materials, parts }, () => images[image], choice)[0].alphaMode;
  };

  test.each([1, 8, 64])('cuts out a card of %i squares a side, flat or bent', async (side) => {
    for (const [image, turn] of [
      ['half', 0],
      ['leaf', 0],
      ['leaf', 0.5],
      ['grass', 0.5],
    ] as const)
      expect(await modeOf(image, side, turn), `${image} ${turn}`).toBe('cutout');
  });

  test('is no opacity where it would hide half of a tube, unless the user says so', async () => {
    expect([await modeOf('half', 16, 1), await modeOf('half', 16, 1, 'use')]).toEqual(['opaque', 'cutout']);
  });
});

test('a wireframe of polygons leaves out the edges that triangulation added', async () => {
  const model = await modelOf('v 0 0 0\nv 2 0 0\nv 3 1 0\nv 1 2 0\nv 0 1 0\nf 1 2 3 4 5\nf 1 3 2\nf 5 4 3 1\n');
  const edges = polygonEdgesOf(layOut(model).mesh, model.continuesFace!);
  expect(edges.filter((vertex, at) => at % 2 === 0 && vertex !== edges[at + 1]).length).toBe(5 + 3 + 4);
});

test('blended triangles are put in order from the farthest', () => {
  const depths = fc.array(fc.integer({ min: -99, max: 99 }), { minLength: 1 });
  fc.assert(
    fc.property(depths, (zs) => {
      const triangles = Uint32Array.from(zs.flatMap((_, at) => [at, at, at]));
      const sorted = farthestFirst(Float32Array.from(zs.flatMap((z) => [0, 0, z])), triangles, [0, 0, -1]);
      expect([...sorted].map((vertex) => zs[vertex])).toEqual(zs.toSorted((a, b) => a - b).flatMap((z) => [z, z, z]));
    }),
  );
});
