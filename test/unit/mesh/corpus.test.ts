// Real glTF, PLY, STL and OFF files, and real models exported as GLB, against values that other readers gave.
import { readFileSync } from 'node:fs';
import { join } from 'pathe';
import { expect, test } from 'vitest';
import type { Model } from '../../../src/asset/model';
import { expectKind } from '../../../src/catalog/open';
import { exportAsset } from '../../../src/export/exportAsset';
import { boundsOf } from '../../../src/mesh/bounds';
import { posed } from '../../../src/mesh/pose';
import { withTangents } from '../../../src/mesh/tangents';
import { withYUp } from '../../../src/mesh/vertices';
import { openBytes, openPath, testContext } from '../../support/assets';
import { corpusPath, describeCorpus, moreCorpus } from '../../support/corpus';
import { tempFolder } from '../../support/files';
import { checkRecords } from '../../support/records';
import { areaOf, cornersOf, expectValidGlb, playedByThree, row } from './support';

const modelAt = async (path: string) => expectKind(await openPath(path), 'mesh');
const sides = ({ min, max }: NonNullable<Model['bounds']>) => [...min, ...max];

function largestError(found: number[], wanted: number[]) {
  expect(found.length).toBe(wanted.length);
  const largest = (values: number[]) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  return largest(found.map((value, at) => value - wanted[at])) / largest(wanted);
}

async function exportedGlb(source: string) {
  const target = join(tempFolder(), 'out.glb');
  const { diagnostics } = await exportAsset({ source, target }, testContext());
  const bytes = new Uint8Array(readFileSync(target));
  await expectValidGlb(bytes);
  const opened = await openPath(target);
  expect(opened.diagnostics).toEqual([]);
  return { bytes, diagnostics, model: expectKind(opened, 'mesh') };
}

moreCorpus.describe('glTF, PLY, STL and OFF files', () => {
  const { gltf, ply, stl, off } = moreCorpus.expected();
  const entries = { ...gltf, ...ply, ...stl, ...off };

  test.each(Object.keys(entries))('%s has its values, and keeps them as GLB', async (name) => {
    const want = entries[name];
    const opened = await openPath(moreCorpus.path(name));
    const model = expectKind(opened, 'mesh');
    const remarks = [want.morphTargets && 'Morph targets', name.endsWith('fuze.ply') && 'fuze uv.jpg'].filter(Boolean);
    expect(opened.diagnostics).toMatchObject(
      remarks.map((text) => ({ severity: 'warning', message: expect.stringContaining(text) })),
    );
    expect([model.triangles.length / 3, model.lines.length / 2, model.points.length]).toEqual([
      want.triangles,
      want.lineSegments ?? 0,
      want.points ?? 0,
    ]);
    const { bounds, area } = want.posed ?? want;
    const shown = model.skin ? posed(model, undefined, 0) : model;
    expect(largestError(sides(shown.bounds!), sides(bounds))).toBeLessThan(1e-5);
    expect(Math.abs(areaOf(shown) - area)).toBeLessThanOrEqual(area * (want.note.includes('1e-3') ? 1e-3 : 1e-4));
    expect(model.clips ?? []).toMatchObject(
      (want.clips ?? []).map(({ name, seconds }: { name: string; seconds: number }) => ({
        name,
        duration: expect.closeTo(seconds, 5),
      })),
    );
    expect(model.skeleton?.length).toBe(want.joints);
    if (want.alphaModes)
      expect(model.materials.map(({ alphaMode }) => alphaMode.replace('cutout', 'mask').toUpperCase())).toEqual(
        want.alphaModes,
      );
    expect((await checkRecords(name, moreCorpus.read(name))).filter(({ mark }) => mark === 'fault')).toEqual([]);

    const again = await exportedGlb(moreCorpus.path(name));
    expect(again.diagnostics).toEqual(opened.diagnostics);
    expect([again.model.triangles.length, again.model.lines.length, again.model.points.length]).toEqual([
      model.triangles.length,
      model.lines.length,
      model.points.length,
    ]);
    expect(largestError(sides(again.model.bounds!), sides(model.bounds!))).toBeLessThan(1e-6);
    const slots = ({ parts, materials }: Model) =>
      new Set(
        parts.flatMap(({ material }) =>
          Object.entries(materials[material]?.maps ?? {}).flatMap(([slot, { path }]) => (path ? slot : [])),
        ),
      );
    expect(slots(again.model)).toEqual(slots(model));
  });

  test('our tangents are those that an exporter stored', async () => {
    const stored = await modelAt(moreCorpus.path('gltf/VertexColorTest/VertexColorTest.gltf'));
    // Its exporter gave every tangent the sign 1, which is wrong for the back of the second part.
    const tangentsOf = ({ triangles, tangents, parts }: Model) =>
      [...triangles.subarray(0, parts[0].count * 3)].flatMap((vertex) => row(tangents, 4, vertex));
    expect(largestError(tangentsOf(withTangents({ ...stored, tangents: undefined })), tangentsOf(stored))).toBeLessThan(
      0.001,
    );
  });

  test('damaged Draco data is refused, and the next file still opens', async () => {
    const [text, data] = ['gltf', 'bin'].map((ending) =>
      moreCorpus.read(`gltf/2CylinderEngine/2CylinderEngine.${ending}`),
    );
    const open = (bytes: Uint8Array) => openBytes('a.gltf', text, { '2CylinderEngine.bin': bytes });
    expect((await open(data.slice().fill(0xff, 12, 64))).diagnostics).toMatchObject([
      { message: expect.stringContaining('damaged Draco') },
    ]);
    expect((await open(data)).diagnostics).toEqual([]);
  });

  test.each([
    ['gltf/Fox.glb', 'Run'],
    ['gltf/player.glb', 'jump'],
  ])('%s plays %s as in three.js, and so does its export', async (name, clipName) => {
    const model = await modelAt(moreCorpus.path(name));
    const ours = cornersOf(
      posed(
        model,
        model.clips!.find((clip) => clip.name === clipName),
        0.31,
      ),
    );
    for (const bytes of [moreCorpus.read(name), (await exportedGlb(moreCorpus.path(name))).bytes])
      expect(largestError(ours, await playedByThree(bytes, clipName, 0.31))).toBeLessThan(1e-4);
  });
});

describeCorpus('a HoMM5 creature as GLB', () => {
  type Pose = { time: number; min: number[]; max: number[] };
  const { models } = JSON.parse(readFileSync(corpusPath('homm5/expected-animation.json'), 'utf8'));

  test.each(Object.keys(models))('%s is valid, keeps its bones and takes its poses in three.js', async (name) => {
    const source = await modelAt(corpusPath('homm5', name));
    const { bytes, model } = await exportedGlb(corpusPath('homm5', name));
    const names = (list?: { name: string }[]) => list!.map((each) => each.name);
    expect(names(model.skeleton)).toEqual(expect.arrayContaining(names(source.skeleton)));
    expect(model.clips ?? []).toMatchObject(
      source.clips!.map(({ name, duration }) => ({ name, duration: expect.closeTo(duration, 5) })),
    );
    expect(largestError(sides(model.bounds!), sides(withYUp(source).bounds!))).toBeLessThan(1e-4);
    for (const [clip, { poses }] of Object.entries<{ poses: Pose[] }>(models[name].clips)) {
      const { time, min, max } = poses[1];
      const found = sides(boundsOf(Float64Array.from(await playedByThree(bytes, clip, time)))!);
      const wanted = [min[0], min[2], -max[1], max[0], max[2], -min[1]];
      expect(Math.max(...found.map((value, at) => Math.abs(value - wanted[at]))), clip).toBeLessThan(0.001);
    }
  });
});
