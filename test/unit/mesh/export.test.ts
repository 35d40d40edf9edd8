// What an export keeps of materials and colours that only the newer formats have.
import { readFileSync } from 'node:fs';
import { decode } from 'fast-png';
import { join } from 'pathe';
import { expect, test } from 'vitest';
import { expectKind } from '../../../src/catalog/open';
import { exportAsset } from '../../../src/export/exportAsset';
import { openPath, testContext } from '../../support/assets';
import { tempFolder } from '../../support/files';
import { richGltf, TEXT_OFF } from '../../support/modelSamples';
import { paintedSquares, pngOf } from '../../support/models';
import { closeTo, expectValidGlb, playedByThree, row } from './support';

async function exported(files: Record<string, string | Uint8Array>, name: string) {
  const folder = tempFolder(files);
  const target = join(folder, 'out', name);
  const { diagnostics } = await exportAsset({ source: join(folder, Object.keys(files)[0]), target }, testContext());
  return {
    messages: diagnostics.map(({ message }) => message),
    bytes: new Uint8Array(readFileSync(target)),
    model: expectKind(await openPath(target), 'mesh'),
  };
}

const pixelOf = (png: Uint8Array) => [...decode(png).data.slice(0, 3)];
const { draft, json } = richGltf();
const rich = { 'a.glb': draft.glb(json) };

test('GLB keeps a glTF’s material, and its skinned and rigid motion of every interpolation', async () => {
  const { bytes, model, messages } = await exported(rich, 'b.glb');
  await expectValidGlb(bytes);
  expect(messages).toEqual([]);
  expect(await playedByThree(bytes, 'wave', 1.3)).toEqual(closeTo(await playedByThree(rich['a.glb'], 'wave', 1.3)));
  const maps = {
    diffuse: { mirror: [false, true], isNearest: true },
    normal: { strength: 0.5 },
    metallic: { channel: 2 },
  };
  expect(model.materials[1]).toMatchObject({
    name: 'steel',
    pbr: { metallic: 1, roughness: 0.25 },
    alphaCutoff: 0.25,
    maps,
  });
  // The texture transform of u = 1, v = 1, worked out by the extension's formula.
  expect(row(model.uvs, 2, 4)).toEqual(
    closeTo([2 * Math.cos(0.5) + Math.sin(0.5) + 0.25, Math.cos(0.5) - 2 * Math.sin(0.5)]),
  );
});

test('GLB packs an MTL’s roughness and metalness into one image', async () => {
  const grey = (value: number) => pngOf([[value, value, value, 255]]);
  const { model, bytes } = await exported(
    { ...paintedSquares('map_Pr r.png\nmap_Pm m.png'), 'r.png': grey(10), 'm.png': grey(200) },
    'a.glb',
  );
  await expectValidGlb(bytes);
  expect(pixelOf(model.images!.get(model.materials[0].maps.roughness!.path!)!).slice(1)).toEqual([10, 200]);
});

test('GLB keeps the transforms of maps that differ in them', async () => {
  const files = {
    ...paintedSquares('map_Kd -s 2 3 -o 0.5 0.25 a.png\nmap_Ke a.png'),
    'a.png': pngOf([[1, 2, 3, 255]]),
  };
  const { model, bytes } = await exported(files, 'a.glb');
  await expectValidGlb(bytes);
  expect(model.materials[0].maps).toMatchObject({
    diffuse: { scale: [2, 3], offset: [0.5, 0.25] },
    emissive: { scale: [1, 1], offset: [0, 0] },
  });
});

test('OBJ takes a packed image apart, and names what it cannot hold', async () => {
  const own = richGltf();
  own.json.images[0].bufferView = own.draft.view(pngOf([[1, 2, 3, 255]]));
  const { model, messages } = await exported({ 'a.glb': own.draft.glb(own.json) }, 'a.obj');
  const { pbr, maps } = model.materials[0];
  expect([pbr, ...[maps.roughness, maps.metallic].map((map) => pixelOf(readFileSync(map!.path!)))]).toEqual([
    { metallic: 1, roughness: 0.25 },
    [2, 2, 2],
    [3, 3, 3],
  ]);
  expect(messages).toEqual([
    expect.stringContaining('4 bones and 1 clip'),
    expect.stringContaining('rotation of a map'),
  ]);
});

test('OBJ keeps the colours of two faces that share a position', async () => {
  const { model } = await exported({ 'a.off': TEXT_OFF }, 'a.obj');
  expect([0, 12].map((corner) => row(model.colors, 4, model.triangles[corner])[1])).toEqual([0, 255]);
});

test('specular-glossiness with a map is no mirror', async () => {
  const own = richGltf();
  const KHR_materials_pbrSpecularGlossiness = { specularGlossinessTexture: { index: 0 } };
  Object.assign(own.json.materials[0], { extensions: { KHR_materials_pbrSpecularGlossiness } });
  const { pbr, maps } = (await exported({ 'a.glb': own.draft.glb(own.json) }, 'b.glb')).model.materials[1];
  expect([pbr, maps.roughness]).toEqual([{ metallic: 0, roughness: 0.5 }, undefined]);
});
