// The sign of ./homm5, with two bones and clips that slide it one unit along x in a second.
import { crc32 } from 'node:zlib';
import { arrayDraft } from '../../scripts/samples/arrayDraft';
import { grannyBytes } from '../../scripts/samples/grannyFile';
import type { Bone } from '../../src/asset/animation';
import { listDraft, newFileDraft } from '../../src/homm5/container/writer';
import { translation } from '../../src/mesh/pose';
import { type Files, GUID, items, modelFiles, xml } from './homm5';

const OTHER_GUID = GUID.replace('0A', 'FF');
export const SKELETON = `bin/Skeletons/${GUID}`;
export const ANIMATION = `bin/animations/${OTHER_GUID}`;

const BONES = ['root', 'top'].map((name, z): Bone => ({
  name,
  parent: z - 1,
  position: [0, 0, z],
  rotation: [0, 0, 0, 1],
  scale: [1, 1, 1],
  inverseBind: translation([0, 0, -z]),
}));

/** An upright square, whose lower corners follow the first bone and whose upper ones the second. */
function skinnedSquare() {
  const skin = new Float32Array(24).map((_, at) => Number(at % 6 === 0));
  for (const corner of [2, 3]) new Uint8Array(skin.buffer)[corner * 24 + 20] = 1;
  const vertices = new Uint8Array(80);
  for (let vertex = 0; vertex < 4; vertex++) vertices.set([128, 1, 128], vertex * 20 + 8);
  const group = [
    arrayDraft(2, 4, Float32Array.of(0, 0, 0, 1, 0, 0, 1, 0, 1, 0, 0, 1)),
    arrayDraft(3, 4, vertices),
    arrayDraft(4, 4, skin),
    arrayDraft(5, 4, Uint16Array.of(0, 1, 2, 3)),
    arrayDraft(7, 2, Uint16Array.of(0, 1, 2, 0, 2, 3)),
  ];
  return newFileDraft([listDraft(2, [listDraft(1, [group]).children])]).serialise();
}

export function creatureFiles(): Files {
  const files = modelFiles();
  const slide = { interpolation: 1, times: Float32Array.of(0, 1), values: Float32Array.of(0, 0, 0, 1, 0, 0) };
  const clips = ['idle00', 'move', 'hit'].map((kind) => `<Kind>${kind}</Kind><Anim href="${kind}.xdb"/>`);
  const skeleton = `<Skeleton href="#n:inline(Skeleton)"><Skeleton><uid>${GUID}</uid></Skeleton></Skeleton>`;
  return {
    ...files,
    'Characters/Sign/Sign.xdb': String(files['Characters/Sign/Sign.xdb']).replace('</Model>', `${skeleton}</Model>`),
    'Characters/Sign/Character.xdb': xml(
      '<Character><Model href="Sign.xdb"/><ArenaAnimSet href="Set.xdb"/></Character>',
    ),
    'Characters/Sign/Visual.xdb': xml('<CreatureVisual><AnimCharacter href="Character.xdb"/></CreatureVisual>'),
    'Characters/Sign/Set.xdb': xml(`<AnimSet><animations>${items(...clips)}</animations></AnimSet>`),
    'Characters/Sign/idle00.xdb': xml(`<BasicSkelAnim><uid>${OTHER_GUID}</uid></BasicSkelAnim>`),
    'Characters/Sign/move.xdb': xml(
      `<BasicSkelAnim><uid>${OTHER_GUID}</uid><SpeedFactor>2</SpeedFactor><MovementSpeed>3</MovementSpeed></BasicSkelAnim>`,
    ),
    [`bin/Geometries/${GUID}`]: skinnedSquare(),
    [SKELETON]: grannyBytes(BONES),
    [ANIMATION]: grannyBytes(BONES, {
      duration: 1,
      tracks: { root: { position: slide } },
      marks: [{ time: 0.5, name: 'action' }],
    }),
  };
}

/** With one more section, in Oodle0 (1) or Oodle1 (2). Its stream is zeros, which both decode to zeros. */
export function withCompressedSection(file: Uint8Array, compression: number) {
  const words = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer);
  const part = words((0x3ffff << 9) | 256, 256, 0xffffffff);
  const stored = Buffer.concat([part, part, part, Buffer.alloc(120)]);
  const entry = words(compression, file.length, stored.length, 48, 4, 32, 32, 0, 0, 0, 0);
  const whole = Buffer.concat([file, stored, file.subarray(88, 132), entry]);
  const table = file.length + stored.length;
  whole.set(words(whole.length, crc32(whole.subarray(table)), table - 32, 2), 36);
  return new Uint8Array(whole);
}
