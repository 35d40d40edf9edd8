import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { describe as describeAsset } from '../../../src/asset/asset';
import { UNEXPECTED } from '../../../src/asset/diagnostics';
import type { Model } from '../../../src/asset/model';
import { withDecompressed } from '../../../src/catalog/decompressed';
import { expectKind } from '../../../src/catalog/open';
import { decompressed, readContainer } from '../../../src/homm5/granny/container';
import { clipOf, readGranny } from '../../../src/homm5/granny/content';
import { readFile } from '../../../src/io/fileSystem';
import { posed, worldMatrices } from '../../../src/mesh/pose';
import { memoryFiles, openBytes, openPath, testContext } from '../../support/assets';
import { corpusPath, describeCorpus, readCorpus } from '../../support/corpus';
import { ANIMATION, creatureFiles, SKELETON } from '../../support/creature';
import { type Files, GUID, under, xml } from '../../support/homm5';
import { checkRecords } from '../../support/records';

const MODEL = 'Characters/Sign/Sign.xdb';
const openIn = (files: Files, name = MODEL, wantsPreview = false) =>
  openPath(`/mod/${name}`, { files: memoryFiles(under('/mod', files)), wantsPreview });
const near = (values: number[]) => values.map((value) => expect.closeTo(value, 2.69));
const sha256 = (content: Uint8Array | string) => createHash('sha256').update(content).digest('hex');

describe('a creature', () => {
  test.each([
    [MODEL, ['idle00', 'move'], ['hit']],
    [`bin/Geometries/${GUID}`, ['idle00', 'move'], ['hit']],
    ['Characters/Sign/Character.xdb', ['idle00', 'move'], ['hit']],
    ['Characters/Sign/Visual.xdb', ['idle00', 'move'], ['hit']],
    ['Characters/Sign/Set.xdb', ['idle00', 'move'], ['hit']],
    ['Characters/Sign/move.xdb', ['move'], []],
  ])('opens from %s with its clips', async (name, clips, missingClips) => {
    expect(await openIn(creatureFiles(), name)).toMatchObject({
      diagnostics: [],
      asset: {
        triangles: { length: 6 },
        skeleton: { length: 2 },
        clips: clips.map((name) => ({ name })),
        missingClips,
      },
    });
  });

  test('is posed by the track of each bone’s name, and described with its clips', async () => {
    const model = expectKind(await openIn(creatureFiles()), 'mesh');
    expect(model.clips![1]).toMatchObject({ speed: 2, velocity: [0, -3, 0], marks: [{ time: 0.5, name: 'action' }] });
    expect(posed(model, model.clips![0], 0.5).bounds).toEqual({ min: [0.5, 0, 0], max: [1.5, 0, 1] });
    expect(describeAsset(model).data).toMatchObject({ boneCount: 2, clips: [{ name: 'idle00', duration: 1 }, {}] });
  });

  test('does not hold up a viewer’s first picture for its clips', async () => {
    const { clips, isPartial } = expectKind(await openIn(creatureFiles(), MODEL, true), 'mesh');
    expect([clips, isPartial]).toEqual([undefined, true]);
  });

  test('has clips whose documents are in the game data', async () => {
    const { [MODEL]: model, ...rest } = creatureFiles();
    const files = memoryFiles({ [`/mod/${MODEL}`]: model, '/mod/bin/Geometries/x': '', ...under('/game', rest) });
    expect(expectKind(await openPath(`/mod/${MODEL}`, { files, gameData: ['/game'] }), 'mesh').clips).toHaveLength(2);
  });

  test('has clips whose documents are in another root of the workspace', async () => {
    const { 'Characters/Sign/Character.xdb': character, ...rest } = creatureFiles();
    const other = { 'Characters/Sign/Character.xdb': character, 'bin/Geometries/x': '', 'MapObjects/x.xdb': '' };
    const files = memoryFiles({ ...under('/w/art', rest), ...under('/w/rules', other) });
    const opened = await openPath(`/w/art/${MODEL}`, { files, workspaceFolders: ['/w'] });
    expect(expectKind(opened, 'mesh').clips).toHaveLength(2);
  });

  test.each([
    [SKELETON, undefined],
    [ANIMATION, []],
  ])('stays drawn and still, with the cause, when %s is damaged', async (name, clips) => {
    const files = creatureFiles();
    const opened = await openIn({ ...files, [name]: files[name].slice(0, 300) });
    expect(expectKind(opened, 'mesh').clips).toEqual(clips);
    expect(opened.diagnostics[0]).toMatchObject({ severity: 'warning', file: `/mod/${name}`, offset: 300 });
  });

  test('leaves a clip that no model plays as moving bones, and a set as a document', async () => {
    const files = { ...creatureFiles(), 'Characters/Sign/Character.xdb': xml('<Character/>') };
    expect((await openIn(files, 'Characters/Sign/move.xdb')).asset).toMatchObject({ bonesOnly: 'animation' });
    expect(await openIn(files, 'Characters/Sign/Set.xdb')).toMatchObject({
      asset: { kind: 'document' },
      diagnostics: [
        { message: expect.stringContaining('names both') },
        { message: expect.stringContaining('hit.xdb') },
      ],
    });
  });
});

describe('a Granny file', () => {
  const bytes = creatureFiles()[ANIMATION] as Uint8Array;

  test('has records for its bones, tracks and curves', async () => {
    const records = (await checkRecords(ANIMATION, bytes)).map(({ name, value }) => `${name}: ${value}`);
    expect(records).toEqual(expect.arrayContaining(['Bone 1: top', 'Parent: 0', 'Position: degree 1, 2 knots']));
  });

  test('is explained at every truncation and for every changed byte', async () => {
    for (let at = 16; at < bytes.length; at++) {
      for (const damaged of [bytes.slice(0, at), bytes.slice().fill(0xff, at, at + 1)]) {
        const { diagnostics } = await openBytes(ANIMATION, damaged);
        expect(diagnostics.filter(({ message }) => message.startsWith(UNEXPECTED))).toEqual([]);
        if (at % 8 === 0) await checkRecords(ANIMATION, damaged);
      }
    }
  });
});

describeCorpus('real skeletons and animations', () => {
  const truth = JSON.parse(Buffer.from(readCorpus('homm5', 'expected-animation.json')).toString());
  const read = (name: string) => readGranny(readCorpus('homm5', name), []);

  function checkPose(bones: Model['skeleton'] = [], clip: Parameters<typeof worldMatrices>[1], pose) {
    const places = worldMatrices(bones, clip, pose.time ?? 0).map((matrix) => matrix.slice(12, 15));
    for (const [name, place] of Object.entries<number[]>(pose.bones))
      expect(places[bones.findIndex((bone) => bone.name === name)]).toEqual(near(place));
    const mean = [0, 1, 2].map((axis) => places.reduce((sum, place) => sum + place[axis], 0) / places.length);
    expect(mean).toEqual(near(pose.boneMean));
  }

  test.each(Object.keys(truth.files))('%s has the expected sections, bones and poses', (name) => {
    const entry = truth.files[name];
    const { bytes, sections } = decompressed(readContainer(readCorpus('homm5', name)));
    const hashes = sections.flatMap(({ offset, size }) => (size ? sha256(bytes.subarray(offset, offset + size)) : []));
    expect(hashes).toEqual(entry.sections.map((section) => section.sha256));
    const { skeleton, animation } = read(name);
    const hierarchy = skeleton?.bones.map((bone) => `${bone.name},${bone.parent}\n`).join('');
    expect(hierarchy && sha256(hierarchy)).toBe(entry.skeletons[0]?.hierarchySha256);
    const clip = animation && clipOf('', animation, skeleton!);
    expect(clip?.marks?.map((mark) => mark.name)).toEqual(entry.animation?.marks.map(([, text]) => text));
    for (const pose of entry.poses) checkPose(skeleton?.bones, clip, pose);
  });

  test.each(Object.keys(truth.models))('%s finds its clips and takes their poses', async (name) => {
    const entry = truth.models[name];
    const model = expectKind(await openPath(corpusPath('homm5', name), testContext()), 'mesh');
    expect(model.clips?.map((clip) => clip.name).sort()).toEqual(Object.keys(entry.clips).sort());
    expect(model.missingClips?.toSorted()).toEqual(entry.missingClips.toSorted());
    for (const clip of model.clips!) {
      const { poses, speedFactor, bonesWithoutTrack } = entry.clips[clip.name];
      expect([clip.speed, model.skeleton!.length - clip.tracks.length]).toEqual([speedFactor || 1, bonesWithoutTrack]);
      for (const pose of poses) {
        checkPose(model.skeleton, clip, pose);
        expect(posed(model, clip, pose.time).bounds).toEqual({ min: near(pose.min), max: near(pose.max) });
      }
    }
  });

  test('a bone without a track keeps its rest transform', () => {
    for (const pair of truth.pairs) {
      const skeleton = read(pair.skeleton).skeleton!;
      const clip = clipOf('', read(pair.animation).animation!, skeleton);
      for (const pose of pair.poses) checkPose(skeleton.bones, clip, pose);
    }
  });

  test('a compressed section leads to its decompressed bytes, which have records', async () => {
    const name = truth.pairs[0].skeleton;
    const { opens } = (await checkRecords(name, readCorpus('homm5', name))).find(({ tag }) => tag === 'data0')!;
    const files = withDecompressed(memoryFiles({ [`/memory/${name}`]: readCorpus('homm5', name) }));
    const records = await checkRecords(name, await readFile(files, opens!.path));
    expect(records.find(({ tag }) => tag === 'data0')?.offset).toBe(opens!.offset);
    expect(records.find(({ name }) => name === 'Bone 0')?.value).toBe('Seraph_root');
  });

  test.each(['Skeletons/2216B2B4', 'animations/11122011'])(
    'damaged compressed data in %s is explained',
    async (start) => {
      const name = Object.keys(truth.files).find((file) => file.includes(start))!;
      const bytes = readCorpus('homm5', name);
      const [{ offset }] = readContainer(bytes).sections;
      for (let at = offset; at < offset + 120; at += 2) {
        const { diagnostics } = await openBytes(name, Uint8Array.from(bytes).fill(at * 7, at, at + 1));
        expect(diagnostics.filter(({ message }) => message.startsWith(UNEXPECTED))).toEqual([]);
      }
    },
  );
});
