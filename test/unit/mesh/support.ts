// @ts-expect-error -- It has no typings.
import validator from 'gltf-validator';
import { AnimationMixer, LoopOnce, Mesh, Texture, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { expect } from 'vitest';
import type { Model } from '../../../src/asset/model';
import { expectKind } from '../../../src/catalog/open';
import { openBytes } from '../../support/assets';

export const CUBE_POSITIONS = 'v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\n';
export const CUBE_FACES = ['f 4 3 2 1', 'f 5 6 7 8', 'f 1 2 6 5', 'f 2 3 7 6', 'f 3 4 8 7', 'f 4 1 5 8'];
export const CUBE = `${CUBE_POSITIONS}${CUBE_FACES.join('\n')}\n`;
export const TRIANGLE_POSITIONS = 'v 0 0 0\nv 1 0 0\nv 0 1 0\n';

/** Uses every statement that has a place in the model. */
export const RICH_OBJ = `# A sample
mtllib paint.mtl
o Дом 🏠
v 0 0 0 1 0 0
v 2 0 0 0 1 0
v 2 2 0 0 0 1
v 1 0.5 0
v 0 2 0
vt 0 0
vt 1 0.25
vn 0 0 1

g wall
usemtl red
s 1
f 1/1/1 2/2/1 3/1/1 \\
  4/2/1 5/1/1
g roof
usemtl blue
s off
f -1/-1 -2/-2 -3/-1 # relative
l 1 2 3
p 4
`;
const RICH_MTL =
  'newmtl red\nKd 1 0 0\nmap_Kd -s 2 3 -o 0.5 0 -clamp on maps/brick.ppm\nnewmtl blue\nKd 0 0 1\nd 0.5\nillum 1\n';
export const RICH_NEIGHBOURS = { 'paint.mtl': RICH_MTL, 'maps/brick.ppm': 'P3 1 1 255 1 2 3' };

export async function openObj(content: string | Uint8Array, neighbours: Record<string, string | Uint8Array> = {}) {
  const opened = await openBytes('model.obj', content, neighbours);
  return { ...opened, model: expectKind(opened, 'mesh') };
}

type Neighbours = Record<string, string | Uint8Array>;

/** For a file that must read without a remark. */
export async function cleanModel(name: string, content: string | Uint8Array, neighbours?: Neighbours) {
  const opened = await openBytes(name, content, neighbours);
  expect(opened.diagnostics).toEqual([]);
  return expectKind(opened, 'mesh');
}

export const cleanObj = (content: string | Uint8Array, neighbours?: Neighbours) =>
  cleanModel('model.obj', content, neighbours);

/** For a file that must be refused. */
export async function faultOf(name: string, content: string | Uint8Array) {
  const { asset, diagnostics } = await openBytes(name, content);
  expect([asset, diagnostics[0].severity]).toEqual([undefined, 'error']);
  return diagnostics[0];
}

export const closeTo = (values: number[]) => values.map((value) => expect.closeTo(value, 4));

/** x, y and z of every triangle's corners. */
export const cornersOf = ({ triangles, positions, origin }: Model) =>
  [...triangles].flatMap((vertex) => row(positions, 3, vertex).map((value, axis) => value + origin[axis]));

export async function expectValidGlb(bytes: Uint8Array) {
  const { issues } = await validator.validateBytes(bytes, {
    ignoredIssues: ['UNUSED_OBJECT', 'ACCESSOR_INDEX_TRIANGLE_DEGENERATE'],
  });
  expect(issues.messages.filter(({ severity }: { severity: number }) => severity < 2)).toEqual([]);
}

/** The same as `cornersOf`, from three.js's own loader and mixer. */
export async function playedByThree(glb: Uint8Array, clipName: string, time: number) {
  // Images need a browser.
  const loader = new GLTFLoader().register(() => ({ name: 'no images', loadTexture: async () => new Texture() }));
  const { scene, animations } = await loader.parseAsync(glb.slice().buffer, '');
  const mixer = new AnimationMixer(scene);
  const action = mixer.clipAction(animations.find(({ name }) => name === clipName)!).setLoop(LoopOnce, 1);
  action.clampWhenFinished = true;
  action.play();
  mixer.setTime(time);
  scene.updateMatrixWorld(true);
  const corners: number[] = [];
  scene.traverse((mesh) => {
    if (!(mesh instanceof Mesh)) return;
    const { index, attributes } = mesh.geometry;
    for (let corner = 0; corner < (index ?? attributes.position).count; corner++)
      corners.push(...mesh.localToWorld(mesh.getVertexPosition(index?.getX(corner) ?? corner, new Vector3())));
  });
  return corners;
}

export const row = (values: ArrayLike<number> | undefined, width: number, index: number) =>
  values ? Array.from({ length: width }, (_, column) => values[index * width + column] + 0) : [];

/** Each triangle's normal, as long as its area. */
export function areaVectors({ positions, triangles }: Model) {
  return Array.from({ length: triangles.length / 3 }, (_, triangle) => {
    const [a, b, c] = row(triangles, 3, triangle).map((vertex) => row(positions, 3, vertex));
    const [u, v] = [b, c].map((end) => end.map((value, axis) => value - a[axis]));
    return [0, 1, 2].map((axis) => (u[(axis + 1) % 3] * v[(axis + 2) % 3] - u[(axis + 2) % 3] * v[(axis + 1) % 3]) / 2);
  });
}

export const areaOf = (model: Model) => areaVectors(model).reduce((sum, vector) => sum + Math.hypot(...vector), 0);

export const utf16 = (text: string, order: 'le' | 'be' = 'le') => {
  const bytes = Buffer.from(`\uFEFF${text}`, 'utf16le');
  return order === 'le' ? bytes : bytes.swap16();
};

/** A sheet of quads, with `size` of them to a side. */
export function gridObj(size: number) {
  const count = size + 1;
  const positions = Array.from({ length: count * count }, (_, at) => `v ${at % count} ${Math.floor(at / count)} 0\n`);
  const faces = Array.from({ length: size * size }, (_, cell) => {
    const first = cell + Math.floor(cell / size) + 1;
    return `f ${first} ${first + 1} ${first + count + 1} ${first + count}\n`;
  });
  return positions.join('') + faces.join('');
}
