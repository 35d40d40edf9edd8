// A small dragon that breathes, walks and bites: skinned geometry, a skeleton, clips and their documents. It is drawn
// with y up, facing +z, and turned to the game's axes as it is written.
import { BufferAttribute, type BufferGeometry, CatmullRomCurve3, ConeGeometry, Euler, Line3, PlaneGeometry, Quaternion, SphereGeometry, TubeGeometry, Vector3 } from 'three';
import { mergeGeometries } from 'three/examples/jsm/utils/BufferGeometryUtils.js';
import type { Bone, Curve } from '../../src/asset/animation';
import type { Vec3 } from '../../src/asset/model';
import { printDocument } from '../../src/homm5/xdb/write';
import { translation } from '../../src/mesh/pose';
import { ddsBytes } from './ddsFile';
import { type AnimationDraft, grannyBytes } from './grannyFile';
import { geometryBytes } from './modelFiles';
import { cobbles, mix, smoothstep } from './noise';
import { blend, type Paint, rasterise } from './paint';

const FOLDER = 'Characters/Creatures/Drake';
const SIDES = [['L', 1], ['R', -1]] as const;
const LEGS = [['Front', 0.42], ['Back', -0.42]] as const;

/** Each joint's parent and its place. */
const JOINTS: Record<string, [parent: string, ...place: Vec3]> = {
  Hips: ['', 0, 0.85, -0.4],
  Chest: ['Hips', 0, 0.92, 0.35],
  Neck: ['Chest', 0, 1.3, 0.78],
  Head: ['Neck', 0, 1.72, 0.92],
  Jaw: ['Head', 0, 1.6, 1.05],
  Tail1: ['Hips', 0, 0.72, -1],
  Tail2: ['Tail1', 0, 0.55, -1.55],
  Tail3: ['Tail2', 0, 0.62, -2.1],
  ...Object.fromEntries(SIDES.flatMap(([side, x]) => [
    [`Wing${side}`, ['Chest', 0.25 * x, 1.2, 0.3]],
    [`WingTip${side}`, [`Wing${side}`, 0.9 * x, 1.85, 0.3]],
    ...LEGS.flatMap(([leg, z]) => [
      [`${leg}Leg${side}`, [z > 0 ? 'Chest' : 'Hips', 0.33 * x, 0.75, z]],
      [`${leg}Knee${side}`, [`${leg}Leg${side}`, 0.42 * x, 0.38, z + 0.05]],
    ]),
  ])),
};
const NAMES = Object.keys(JOINTS);
const placeOf = (name: string) => new Vector3(...(JOINTS[name].slice(1) as Vec3));
const zUp = ({ x, y, z }: Vector3): Vec3 => [x, -z, y];

/** The texture's four bands, from the top. */
const BANDS: Record<string, Paint> = {
  scales(u, v) {
    const { edge, id } = cobbles(u, v, 22, 5);
    const back = blend([40, 112, 96], [74, 160, 116], id * 0.6 + 0.4 * smoothstep(0, 0.25, edge));
    return blend(back, blend([206, 170, 104], [240, 216, 150], smoothstep(0, 0.3, (u * 26) % 1)), smoothstep(0.3, 0.36, Math.abs(v - 0.5)));
  },
  wing: (u, v) => blend([46, 116, 96], blend([232, 128, 62], [176, 62, 44], v), smoothstep(0.02, 0.07, Math.min(0.5 - Math.abs(((u * 3) % 1) - 0.5), v))),
  horn: (_, v) => blend([250, 240, 214], [176, 150, 108], v),
  eye: (_, v) => blend([16, 14, 12], [255, 208, 60], smoothstep(0.16, 0.2, v)),
};

/** Paints a shape with a band, and binds each vertex to the two bones that it is nearest, of those that are named. */
function part(geometry: BufferGeometry, band: string, ...bones: string[]): BufferGeometry {
  const { position, uv } = geometry.attributes;
  const [indices, weights] = [new Uint8Array(position.count * 4), new Float32Array(position.count * 4)];
  const spans = bones.map((name) => {
    const child = bones.find((other) => JOINTS[other][0] === name);
    return new Line3(placeOf(name), child ? placeOf(child) : placeOf(name).lerp(placeOf(JOINTS[name][0] || name), -0.7));
  });
  for (let vertex = 0; vertex < position.count; vertex++) {
    uv.setY(vertex, 1 - (Object.keys(BANDS).indexOf(band) + mix(0.97, 0.03, uv.getY(vertex))) / 4);
    const point = new Vector3().fromBufferAttribute(position, vertex);
    const pulls = spans.map((span, at) => ({ bone: NAMES.indexOf(bones[at]), pull: (span.closestPointToPoint(point, true, new Vector3()).distanceTo(point) + 0.01) ** -6 }));
    const nearest = pulls.sort((a, b) => b.pull - a.pull).slice(0, 2);
    indices.set(nearest.map(({ bone }) => bone), vertex * 4);
    weights.set(nearest.map(({ pull }) => pull / nearest.reduce((sum, one) => sum + one.pull, 0)), vertex * 4);
  }
  return geometry.setAttribute('skinIndex', new BufferAttribute(indices, 4)).setAttribute('skinWeight', new BufferAttribute(weights, 4));
}

/** A smooth tube through points, each with its radius. Its seam runs along the underside. */
function tube(steps: number, ...points: [...Vec3, radius: number][]): BufferGeometry {
  const path = new CatmullRomCurve3(points.map(([x, y, z]) => new Vector3(x, y, z)));
  const radii = new CatmullRomCurve3(points.map(([, , , radius], at) => new Vector3(radius, at, 0)));
  const geometry = new TubeGeometry(path, steps, 1, 16);
  const { position } = geometry.attributes;
  for (let vertex = 0; vertex < position.count; vertex++) {
    const [along, around] = [Math.floor(vertex / 17) / steps, ((vertex % 17) / 16) * 2 * Math.PI];
    const side = new Vector3(1, 0, 0).projectOnPlane(path.getTangent(along)).normalize();
    const outward = path.getTangent(along).cross(side).multiplyScalar(-Math.cos(around)).addScaledVector(side, -Math.sin(around));
    position.setXYZ(vertex, ...path.getPoint(along).addScaledVector(outward, Math.max(0.002, radii.getPoint(along).x)).toArray());
  }
  geometry.computeVertexNormals();
  return geometry;
}

function wing(x: number): BufferGeometry {
  const geometry = new PlaneGeometry(1, 1, 12, 5);
  const { position, uv } = geometry.attributes;
  for (let vertex = 0; vertex < position.count; vertex++) {
    const [out, back] = [uv.getX(vertex), 1 - uv.getY(vertex)];
    const chord = back * (0.95 - 0.3 * out * out - 0.16 * Math.abs(Math.sin(out * 3 * Math.PI)));
    position.setXYZ(vertex, x * (0.22 + 1.45 * out + 0.1 * chord), 1.18 + 0.8 * Math.sin(out * 2) - 1.25 * chord * Math.sqrt(out), 0.4 - 0.25 * out * out - chord * (1 - 0.5 * out));
  }
  geometry.computeVertexNormals();
  return geometry;
}

function body(): BufferGeometry {
  const spine = ['Hips', 'Chest', 'Neck', 'Head', 'Tail1', 'Tail2', 'Tail3'];
  const spike = (radius: number, height: number, lean: number) => new ConeGeometry(radius, height, 8).translate(0, height / 2, 0).rotateX(lean);
  const ridge = [[1.62, 0.66], [1.34, 0.38], [1.3, 0.05], [1.25, -0.3], [1.12, -0.65], [0.92, -1.02], [0.74, -1.4], [0.66, -1.8]];
  return mergeGeometries([
    part(tube(48, [0, 0.75, -2.45, 0], [0, 0.58, -2, 0.08], [0, 0.56, -1.5, 0.15], [0, 0.72, -0.95, 0.26], [0, 0.85, -0.35, 0.44], [0, 0.9, 0.3, 0.44], [0, 1.25, 0.74, 0.25], [0, 1.7, 0.92, 0.19]), 'scales', ...spine),
    part(tube(20, [0, 1.76, 0.68, 0], [0, 1.77, 0.76, 0.19], [0, 1.78, 1, 0.27], [0, 1.72, 1.3, 0.17], [0, 1.71, 1.5, 0.13], [0, 1.7, 1.57, 0]), 'scales', 'Head'),
    part(tube(10, [0, 1.6, 0.95, 0.14], [0, 1.57, 1.25, 0.11], [0, 1.58, 1.44, 0.07], [0, 1.59, 1.49, 0]), 'scales', 'Jaw'),
    ...ridge.map(([y, z]) => part(spike(0.09, 0.22, -0.5).scale(0.5, 1, 1).translate(0, y - 0.03, z), 'horn', ...spine)),
    ...SIDES.flatMap(([side, x]) => [
      part(spike(0.06, 0.42, -0.9).rotateY(-0.25 * x).translate(0.14 * x, 1.94, 0.92), 'horn', 'Head'),
      part(new SphereGeometry(0.075, 12, 12).rotateX(Math.PI / 2).rotateY(0.9 * x).translate(0.17 * x, 1.86, 1.13), 'eye', 'Head'),
      part(wing(x), 'wing', `Wing${side}`, `WingTip${side}`),
      ...LEGS.flatMap(([leg, z]) => [
        part(tube(16, [0.26 * x, 1, z, 0], [0.3 * x, 0.78, z, 0.2], [0.42 * x, 0.4, z + 0.05, 0.13], [0.42 * x, 0.13, z + 0.02, 0.12], [0.42 * x, 0.09, z + 0.2, 0.1], [0.42 * x, 0.07, z + 0.28, 0]), 'scales', `${leg}Leg${side}`, `${leg}Knee${side}`),
        ...[-1, 0, 1].map((toe) => part(spike(0.035, 0.14, 1.7).translate(0.42 * x + 0.06 * toe, 0.06, z + 0.24), 'horn', `${leg}Knee${side}`)),
      ]),
    ]),
  ]);
}

const BONES = NAMES.map((name): Bone => {
  const parent = JOINTS[name][0];
  const position = zUp(parent ? placeOf(name).sub(placeOf(parent)) : placeOf(name));
  return { name, parent: NAMES.indexOf(parent), position, rotation: [0, 0, 0, 1], scale: [1, 1, 1], inverseBind: translation(zUp(placeOf(name).negate())) };
});

/** At a share of the clip: each bone's turn about x, y and z, and as `shift` how far the hips move. */
type Motion = (t: number) => Record<string, Vec3>;

function clip(duration: number, motion: Motion, marks?: AnimationDraft['marks']): Uint8Array {
  const shares = Array.from({ length: 25 }, (_, step) => step / 24);
  const curve = (value: (t: number) => number[]): Curve => ({ interpolation: 1, times: Float32Array.from(shares, (t) => t * duration), values: Float32Array.from(shares.flatMap(value)) });
  const tracks = BONES.map(({ name, parent, position }) => [name, {
    position: curve((t) => zUp(new Vector3(...(parent < 0 ? motion(t).shift : []))).map((shift, axis) => shift + position[axis])),
    rotation: curve((t) => {
      const { x, y, z, w } = new Quaternion().setFromEuler(new Euler(...(motion(t)[name] ?? [])));
      return [x, -z, y, w];
    }),
  }]);
  return grannyBytes(BONES, { duration, tracks: Object.fromEntries(tracks), marks });
}

const wave = (t: number, lag = 0) => Math.sin(2 * Math.PI * (t - lag));
const tail = (t: number, sway: number) => Object.fromEntries([1, 2, 3].map((joint) => [`Tail${joint}`, [0, sway * wave(t, joint * 0.13), 0] as Vec3]));
const wings = (root: number, tip: number) => Object.fromEntries(SIDES.flatMap(([side, x]) => [[`Wing${side}`, [0, 0, root * x]], [`WingTip${side}`, [0, 0, tip * x]]] as [string, Vec3][]));

const STRIDE = 0.9;
const CLIPS = {
  idle00: clip(3, (t) => ({ shift: [0, 0, 0], Neck: [0.05 * wave(t, 0.1), 0.15 * wave(t), 0], Head: [0.06 * wave(2 * t), 0.2 * wave(t, 0.1), 0], ...tail(t, 0.2), ...wings(0.14 * wave(2 * t), 0.2 * wave(2 * t, 0.15)) })),
  move: clip(1, (t) => ({
    shift: [0, 0.025 * wave(2 * t, 0.25) - 0.02, STRIDE * t],
    Neck: [0.25 + 0.05 * wave(2 * t), 0, 0],
    Head: [-0.2, 0, 0],
    ...tail(t, 0.28),
    ...wings(0.1 * wave(2 * t) - 0.15, -0.3),
    ...Object.fromEntries(SIDES.flatMap(([side, x]) => LEGS.flatMap(([leg, z]) => {
      const lag = x * z > 0 ? 0 : 0.5;
      return [[`${leg}Leg${side}`, [0.35 * wave(t, lag), 0, 0]], [`${leg}Knee${side}`, [0.7 * Math.max(0, wave(t, lag + 0.25)), 0, 0]]];
    }))),
  })),
  attack00: clip(1.4, (t) => {
    const [rear, lunge] = [smoothstep(0, 0.35, t) - smoothstep(0.38, 0.52, t), smoothstep(0.38, 0.52, t) - smoothstep(0.62, 1, t)];
    return { shift: [0, 0, 0.14 * lunge - 0.1 * rear], Chest: [-0.3 * rear, 0, 0], Neck: [0.85 * lunge - 0.3 * rear, 0, 0], Head: [-0.65 * lunge, 0, 0], Jaw: [0.7 * (smoothstep(0.1, 0.4, t) - smoothstep(0.48, 0.55, t)), 0, 0], ...tail(t, 0.3 * (rear + lunge)), ...wings(0.45 * rear - 0.5 * lunge, 0.3 * rear - 0.3 * lunge) };
  }, [{ time: 0.75, name: 'action' }]),
};

/** Each file by its path from the data root. The one to open is Drake.(Character).xdb. */
export function* creatureFiles(): Generator<[string, string | Uint8Array]> {
  const uid = (number: number) => `D2A4E000-0000-4000-8000-00000000000${number}`;
  const link = (name: string, type: string) => ({ href: `${name}.(${type}).xdb#xpointer(/${type})` });
  const inline = (type: string, content: object) => ({ href: `#n:inline(${type})`, id: `item_${type}`, [type]: { ...content } });
  const document = (name: string, type: string, content: Parameters<typeof printDocument>[1]): [string, string] => [`${FOLDER}/${name}.(${type}).xdb`, printDocument(type, content)];

  yield [`bin/Geometries/${uid(0)}`, geometryBytes([{ geometry: body() }])];
  yield [`bin/Skeletons/${uid(1)}`, grannyBytes(BONES)];
  yield [`${FOLDER}/Drake.dds`, ddsBytes(rasterise(256, 256, (u, v) => Object.values(BANDS)[Math.floor(v * 4)](u, (v * 4) % 1)))];
  yield document('Drake', 'Texture', { DestName: { href: 'Drake.dds' }, AddrType: 'WRAP' });
  yield document('Drake', 'Model', {
    Materials: [inline('Material', { Texture: link('Drake', 'Texture'), AlphaMode: 'AM_OPAQUE', Is2Sided: true })],
    Skeleton: inline('Skeleton', { uid: uid(1) }),
    Geometry: inline('Geometry', { uid: uid(0), NumMeshes: 1, MaterialQuantities: [1], MeshNames: ['drake'] }),
  });
  yield document('Drake', 'AnimSet', { animations: Object.keys(CLIPS).map((Kind) => ({ Kind, Anim: link(Kind, 'BasicSkelAnim') })) });
  yield document('Drake', 'Character', { Model: link('Drake', 'Model'), ArenaAnimSet: link('Drake', 'AnimSet') });
  for (const [index, [name, bytes]] of Object.entries(CLIPS).entries()) {
    yield [`bin/animations/${uid(2 + index)}`, bytes];
    yield document(name, 'BasicSkelAnim', { uid: uid(2 + index), SpeedFactor: 1, MovementSpeed: name === 'move' ? STRIDE : 0 });
  }
}
