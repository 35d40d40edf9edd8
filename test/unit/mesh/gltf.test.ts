import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { reader } from '../../../src/formats/gltf/reader';
import { AssetError, UNEXPECTED } from '../../../src/asset/diagnostics';
import { posed } from '../../../src/mesh/pose';
import { defaultRegistry } from '../../../src/index';
import { openBytes } from '../../support/assets';
import { GltfDraft, packedGlb, richGltf } from '../../support/modelSamples';
import { pngOf, RED } from '../../support/models';
import { checkRecords } from '../../support/records';
import { areaVectors, cleanModel, closeTo, cornersOf, faultOf, playedByThree, row } from './support';

/** `make` gives the JSON. A node for mesh 0 is added unless it has nodes. */
function gltfOf(make: (draft: GltfDraft) => object) {
  const draft = new GltfDraft();
  return draft.gltf({ nodes: [{ mesh: 0 }], ...make(draft) });
}

const rich = richGltf();
const richGlb = rich.draft.glb(rich.json);

describe('a scene', () => {
  test('is the same as GLB, with its data inside the text or beside it, and with a byte-order mark', async () => {
    const { draft, json } = rich;
    const model = await cleanModel('a.gltf', richGlb);
    expect(await cleanModel('a.gltf', `\uFEFF${draft.gltf(json).replaceAll('\n', '\r\n')}`)).toEqual(model);
    expect(await cleanModel('a.gltf', draft.gltf(json, 'data/my%20a.bin'), { 'Data/My A.bin': draft.bin })).toEqual(
      model,
    );
  });

  test('has its nodes, its materials and the images inside it', async () => {
    const { nodes, parts, materials, images, colors } = await cleanModel('a.glb', richGlb);
    expect(nodes!.map(({ name, parent }) => `${name} ${parent}`)).toEqual([
      'armature -1',
      'hip 0',
      'hand 1',
      'sword 2',
      'body -1',
      'post -1',
      'sign 5',
    ]);
    expect(parts.map(({ object, node }) => `${object} ${node}`)).toEqual(['sword 3', 'body 4', 'sign 6']);
    const path = '/memory/a.glb/0-_my_paint.png';
    const sampling = {
      path,
      scale: [2, 1],
      offset: [0.25, 0],
      rotation: 0.5,
      clamp: [true, false],
      mirror: [false, true],
      isNearest: true,
    };
    expect(materials).toMatchObject([
      {
        diffuse: [1, 0, 0],
        opacity: 0.5,
        pbr: { metallic: 1, roughness: 0.25 },
        alphaMode: 'cutout',
        alphaCutoff: 0.25,
        twoSided: false,
        maps: {
          diffuse: sampling,
          normal: { strength: 0.5 },
          roughness: { path, channel: 1 },
          metallic: { path, channel: 2 },
        },
      },
    ]);
    expect(images).toEqual(new Map([[path, pngOf([RED])]]));
    expect([row(colors, 4, 0), row(colors, 4, 5)]).toEqual([
      [255, 255, 255, 255],
      [127, 127, 255, 255],
    ]);
  });

  test.each([0, 0.7, 1.9])('moves as three.js moves it, at %f s', async (time) => {
    const model = await cleanModel('a.glb', richGlb);
    const wanted = await playedByThree(richGlb, 'wave', time);
    expect(cornersOf(posed(model, model.clips![0], time))).toEqual(closeTo(wanted));
    if (time === 0) expect(cornersOf(model)).toEqual(closeTo(wanted));
    expect(model.skeleton!.map(({ name }) => name)).toEqual(['hip', 'hand', 'post', 'sign']);
  });

  test('two skins may bind one joint differently, and a node may grow from nothing', async () => {
    const draft = new GltfDraft();
    const bound = {
      JOINTS_0: draft.add(new Uint8Array(12).fill(1), 4),
      WEIGHTS_0: draft.add([1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0], 4),
    };
    const skin = (x: number) => ({
      joints: [0, 1],
      inverseBindMatrices: draft.add(
        [0, x].flatMap((shift) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, shift, 0, 0, 1]),
        16,
      ),
    });
    const glb = draft.glb({
      scenes: [{ nodes: [0, 2, 3, 4] }],
      nodes: [{ children: [1] }, {}, { mesh: 0, skin: 0 }, { mesh: 0, skin: 1 }, { mesh: 1, scale: [0, 0, 0] }],
      meshes: [draft.triangle(bound), draft.triangle()],
      skins: [skin(1), skin(4)],
      animations: [
        {
          name: 'grow',
          channels: [1, 4].map((node) => ({ sampler: 0, target: { node, path: 'scale' } })),
          samplers: [{ input: draft.add([0, 1], 1), output: draft.add([0, 0, 0, 4, 4, 4], 3) }],
        },
      ],
    });
    const model = await cleanModel('a.glb', glb);
    expect(cornersOf(posed(model, model.clips![0], 0.5))).toEqual(closeTo(await playedByThree(glb, 'grow', 0.5)));
  });

  test('has meshopt, sparse data, strips and instances, of which a mirrored one keeps its front', async () => {
    const model = await cleanModel('a.glb', await packedGlb());
    expect([model.bounds, model.parts.length]).toEqual([{ min: [-1, 0, 0], max: [1, 1, 2] }, 1]);
    expect(areaVectors(model).map(([, , z]) => z)).toEqual([0.5, 0.5, 0.5, 0.5]);
  });

  test('turns normals and tangents with a node that mirrors and stretches', async () => {
    const text = gltfOf((draft) => ({
      nodes: [{ mesh: 0, scale: [-2, 1, 1] }],
      meshes: [
        draft.triangle({
          NORMAL: draft.add(Array(3).fill([0.8, 0, 0.6]).flat(), 3),
          TANGENT: draft.add(Array(3).fill([0.6, 0, -0.8, 1]).flat(), 4),
        }),
      ],
    }));
    const { normals, tangents } = await cleanModel('a.gltf', text);
    expect([...row(normals, 3, 0), ...row(tangents, 4, 0)]).toEqual(
      closeTo([-0.5547, 0, 0.83205, -0.83205, 0, -0.5547, -1]),
    );
  });

  test('primitives that share an accessor take only their own vertices', async () => {
    const text = gltfOf((draft) => {
      const attributes = { POSITION: draft.add([0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, 9, 9, 9], 3) };
      return {
        meshes: [
          {
            primitives: [
              [0, 1, 2],
              [0, 2, 3],
            ].map((list) => ({ attributes, indices: draft.add(Uint16Array.from(list), 1) })),
          },
        ],
      };
    });
    const model = await cleanModel('a.gltf', text);
    expect([model.positions.length / 3, cornersOf(model).slice(9)]).toEqual([6, [0, 0, 0, 1, 1, 0, 0, 1, 0]]);
  });

  test('far from the origin keeps its detail', async () => {
    const { positions } = await cleanModel(
      'a.gltf',
      gltfOf((draft) => ({
        nodes: [{ mesh: 0, translation: [6e6, 0, 0], scale: [0.01, 1, 1] }],
        meshes: [draft.triangle()],
      })),
    );
    expect(positions[3] - positions[0]).toBeCloseTo(0.01, 6);
  });

  test('names what it does not draw, and looks only for the images that it uses', async () => {
    const text = gltfOf((draft) => ({
      extensionsUsed: ['KHR_materials_clearcoat'],
      extensionsRequired: ['KHR_materials_clearcoat'],
      meshes: [
        {
          ...draft.triangle({}, { material: 0, targets: [{ POSITION: draft.add([0, 0, 2, 0, 0, 2, 0, 0, 2], 3) }] }),
          weights: [0.5],
        },
      ],
      materials: [
        { emissiveTexture: { index: 0 }, occlusionTexture: { index: 0, texCoord: 1 } },
        { normalTexture: { index: 1 } },
      ],
      textures: [{ source: 0 }, { source: 1 }],
      images: [{ uri: 'https://example.invalid/a.png' }, { uri: 'unused.png' }],
    }));
    const { asset, diagnostics, dependencies } = await openBytes('a.gltf', text);
    const causes = ['example.invalid', 'second set of UVs', 'KHR_materials_clearcoat', 'Morph targets'];
    expect(diagnostics).toMatchObject(
      causes.map((cause) => ({ severity: 'warning', message: expect.stringContaining(cause) })),
    );
    expect([dependencies, asset]).toMatchObject([[], { bounds: { max: [1, 1, 1] } }]);
  });

  test('is cooked without waiting, with its materials and tangents', async () => {
    const { payload, diagnostics } = defaultRegistry().run('/memory/a.glb', richGlb, {
      target: 'desktop',
      compress: true,
    });
    expect(diagnostics).toMatchObject([{ message: expect.stringContaining('4 bones and 1 clip') }]);
    const source = await cleanModel('a.glb', richGlb);
    const { asset } = await openBytes('a.hmesh', payload);
    const maps = Object.fromEntries(
      Object.entries(source.materials[0].maps).map(([slot, { name, path, ...rest }]) => [slot, rest]),
    );
    expect(asset).toMatchObject({
      materials: [{ ...source.materials[0], maps }],
      data: { chunks: ['UV0 ', 'COL0', 'TAN0', 'PART', 'PBR0'] },
    });
    expect((await checkRecords('a.hmesh', payload)).filter(({ mark }) => mark && mark !== 'padding')).toEqual([]);
  });

  test('has a record for each chunk and buffer view', async () => {
    const records = await checkRecords('a.glb', richGlb);
    expect(records.find(({ tag }) => tag === 'json')!.value).toContain('7 nodes');
    expect(records.find(({ tag }) => tag === 'view1')).toMatchObject({ value: 'TEXCOORD_0', size: 24 });
  });
});

describe('a fault', () => {
  const withAccessor = (more: object) =>
    gltfOf((draft) => ({
      meshes: [{ primitives: [{ attributes: { POSITION: draft.add([0, 0, 0, 1, 0, 0, 0, 1, 0], 3, more) } }] }],
    }));
  const withNodes = (nodes: object[], more = {}) => gltfOf((draft) => ({ nodes, meshes: [draft.triangle()], ...more }));

  test.each([
    ['nodes[0] refers to meshes[3]', withNodes([{ mesh: 3 }]), '"mesh": 3'],
    ['nodes[0].scale is not as glTF has it', withNodes([{ scale: [1] }]), '"scale"'],
    ['its own ancestor', withNodes([{ children: [0] }]), '"nodes"'],
    ['no geometry', withNodes([]), '{'],
    ['“EXT_new_compression”', withNodes([], { extensionsRequired: ['EXT_new_compression'] }), '"extensionsRequired"'],
    ['This is glTF 1.0', withNodes([], { asset: { version: '1.0' } }), '"asset"'],
    ['not valid JSON', withNodes([{ mesh: 0 }]).replace('"mesh"', 'mesh'), 'mesh:'],
    ['accessors[0] runs up to byte 48', withAccessor({ count: 4 }), '"bufferView": 0'],
    ['needs VEC3', withAccessor({ type: 'VEC2' }), '"attributes"'],
    ['the limit for files of this size', withAccessor({ bufferView: undefined, count: 2 ** 30 }), '"attributes"'],
    [
      'uses vertex 3, but has 3',
      gltfOf((draft) => ({ meshes: [draft.triangle({}, { indices: draft.add(Uint8Array.of(0, 1, 3), 1) })] })),
      '"attributes"',
    ],
    [
      '“gone.bin”, which was not found',
      rich.draft.gltf(rich.json, 'gone.bin'),
      `"byteLength": ${rich.draft.bin.length}`,
    ],
  ])('says “%s”, at its line', async (cause, text, near) => {
    const { message, line } = await faultOf('a.gltf', text);
    expect(message).toContain(cause);
    expect(
      text
        .split('\n')
        .slice(line! - 1, line! + 1)
        .join(),
    ).toContain(near);
  });

  test('in a GLB has its byte, and a cut one is unfinished', async () => {
    const glb = rich.draft.glb({ ...rich.json, nodes: rich.json.nodes.with(3, { name: 'body', mesh: 9, skin: 0 }) });
    const { offset } = await faultOf('a.glb', glb);
    expect(Buffer.from(glb).toString('utf8', offset)).toMatch(/^\{"name":"body"/);
    expect(await faultOf('a.glb', richGlb.subarray(0, -1))).toMatchObject({
      unfinished: true,
      offset: richGlb.length - 1,
    });
  });

  test('in any value of the JSON is explained, or gives a model that poses and cooks', async () => {
    const { draft, json } = richGltf();
    const text = JSON.stringify({ json, accessors: draft.accessors, bufferViews: draft.bufferViews });
    const numbers = [...text.matchAll(/(?<=[:,[])-?\d[\d.]*/g)];
    const value = fc.oneof(fc.nat(12), fc.constantFrom(-1, 0.5, 1e30, 2 ** 32, 5121, 5126, 'null', '[]'));
    const edits = fc.uniqueArray(fc.tuple(fc.constantFrom(...numbers), value), {
      minLength: 1,
      maxLength: 3,
      selector: ([{ index }]) => index,
    });
    const check = async (list: [RegExpExecArray, number | string][]) => {
      const edited = list
        .sort(([a], [b]) => b.index - a.index)
        .reduce((all, [{ 0: old, index }, put]) => all.slice(0, index) + put + all.slice(index + old.length), text);
      const { json: changed, ...data } = JSON.parse(edited);
      const glb = Object.assign(new GltfDraft(), { bin: draft.bin, ...data }).glb(changed);
      const { asset, diagnostics } = await openBytes('a.glb', glb);
      expect(diagnostics.filter(({ message }) => message.startsWith(UNEXPECTED))).toEqual([]);
      await checkRecords('a.glb', glb);
      if (asset?.kind !== 'mesh') return;
      expect(asset.positions.every(Number.isFinite)).toBe(true);
      posed(asset, asset.clips?.[0], 1);
      try {
        defaultRegistry().run('/a.glb', glb, { target: 'desktop', compress: true });
      } catch (error) {
        expect(error).toBeInstanceOf(AssetError);
      }
    };
    await fc.assert(fc.asyncProperty(edits, check), { numRuns: 150 });
  });

  test('stops a small file whose nodes repeat a mesh into gigabytes', async () => {
    const draft = new GltfDraft();
    const POSITION = draft.accessors.push({ componentType: 5126, count: 30_000, type: 'VEC3' }) - 1;
    const text = draft.gltf({
      nodes: Array(3000).fill({ mesh: 0 }),
      meshes: [{ primitives: [{ attributes: { POSITION } }] }],
    });
    expect((await faultOf('a.gltf', text)).message).toContain('800 MB');
  });
});

test('the materials of a GLB are read from its JSON alone', () => {
  const { draft, json } = richGltf();
  const file = draft.glb({ ...json, images: [{ uri: 'paint.png' }] });
  const start = file.subarray(0, reader.materialBytes!(file.subarray(0, 20)));
  const dependencies = { find: (folder: string, name: string) => `${folder}/${name}`, read: () => undefined };
  const [{ maps }] = reader.materials!(start, { path: '/art/a.glb', diagnostics: [], dependencies });
  expect([start.length + 8 + draft.bin.length, maps.diffuse?.path]).toEqual([file.length, '/art/paint.png']);
});
