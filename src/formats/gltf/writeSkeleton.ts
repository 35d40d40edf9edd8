// A model's bones as nodes and one skin, and its clips as animations.
import { Matrix4 } from 'three/src/math/Matrix4.js';
import type { Clip, Curve, Quaternion } from '../../asset/animation';
import { firstFew } from '../../asset/description';
import type { Diagnostic } from '../../asset/diagnostics';
import type { Model, Vec3 } from '../../asset/model';
import { sampleCurve, worldMatrices } from '../../mesh/pose';
import { quoted } from '../faults';
import { CURVES, INTERPOLATIONS } from './constants';
import type { GlbFile } from './glbFile';
import { folded, isIdentity } from './transforms';

/** A curve of a kind that glTF does not have gets keys this often, and more wherever a straight line strays from it. */
const KEYS_PER_SECOND = 10;
const MAX_EVEN_KEYS = 2000;
/** In a position or a quaternion. The errors of a limb's bones add up to under a thousandth of a unit. */
const TOLERANCE = 6e-5;
const MAX_HALVINGS = 6;
/** Less does not show. */
const VISIBLE_SHEAR = 0.01;
const LISTED_CLIPS = 5;

const Z_UP_TO_Y_UP = new Matrix4().set(1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1);

const scaleOf = (values: number[]): number[] => (values.length === 9 ? [values[0], values[4], values[8]] : values);
const hasShear = (values: number[]): boolean =>
  values.length === 9 && values.some((value, at) => at % 4 !== 0 && Math.abs(value) > VISIBLE_SHEAR);

/** A quaternion and its negative are one rotation, but not every player takes the short way between keys. */
function alignedWith(before: number[], value: number[]): number[] {
  const isFlipped = value.length === 4 && before.reduce((dot, part, at) => dot + part * value[at], 0) < 0;
  return isFlipped ? value.map((part) => -part) : value;
}

function strays(from: number[], middle: number[], to: number[]): boolean {
  const sum = alignedWith(from, to).map((part, at) => part + from[at]);
  const divisor = sum.length === 4 ? Math.hypot(...sum) : 2;
  return alignedWith(from, middle).some((part, at) => Math.abs(part - sum[at] / divisor) > TOLERANCE);
}

/** Rising, from 0 to the clip's end: the curve's own, where it bends or jumps, and enough between them. */
function sampleTimes(curve: Curve, duration: number): number[] {
  const { times, interpolation } = curve;
  const isStraight = times.length < 2 || interpolation === 0 || interpolation === 'step';
  const count = isStraight ? 1 : Math.min(Math.ceil(duration * KEYS_PER_SECOND), MAX_EVEN_KEYS);
  const even = Array.from({ length: count + 1 }, (_, key) => (count > 0 ? (duration * key) / count : 0));
  const keys = [...Float32Array.from([...even, ...times.filter((time) => time > 0 && time < duration)]).sort()];
  const between = (start: number, end: number, from: number[], to: number[], halvings: number): void => {
    const time = Math.fround((start + end) / 2);
    const middle = sampleCurve(curve, time);
    if (halvings === 0 || !strays(from, middle, to)) return;
    keys.push(time);
    between(start, time, from, middle, halvings - 1);
    between(time, end, middle, to, halvings - 1);
  };
  const values = isStraight ? [] : keys.map((time) => sampleCurve(curve, time));
  for (let key = 1; key < values.length; key++)
    between(keys[key - 1], keys[key], values[key - 1], values[key], MAX_HALVINGS);
  return [...new Set(Float32Array.from(keys).sort())];
}

class ClipWriter {
  hasShear = false;
  readonly channels: object[] = [];
  readonly samplers: object[] = [];
  private readonly inputs = new Map<string, number>();
  private end = -1;

  constructor(
    private readonly file: GlbFile,
    private readonly duration: number,
  ) {}

  add(node: number, path: keyof typeof CURVES, curve: Curve): void {
    const { times, values, interpolation } = this.keysOf(curve);
    const key = times.join();
    const input = this.inputs.get(key) ?? this.file.accessor(times, 'SCALAR', 'keys', { hasLimits: true });
    this.inputs.set(key, input);
    this.end = Math.max(this.end, times[times.length - 1]);
    const output = this.file.accessor(values, path === 'rotation' ? 'VEC4' : 'VEC3', 'keys');
    this.channels.push({ sampler: this.samplers.push({ input, output, interpolation }) - 1, target: { node, path } });
  }

  /** A glTF clip lasts until its last key, so a node that does not move holds it open. */
  finish(stillNode: number): void {
    if (this.end >= Math.fround(this.duration)) return;
    this.add(stillNode, 'translation', {
      interpolation: 'step',
      times: Float32Array.of(this.duration),
      values: new Float32Array(3),
    });
  }

  private keysOf(curve: Curve): { times: Float32Array; values: Float32Array; interpolation: string } {
    const own = Object.entries(INTERPOLATIONS).find(([, name]) => name === curve.interpolation)?.[0];
    const isRising = curve.times.every((time, key) => (key === 0 ? time >= 0 : time > curve.times[key - 1]));
    if (own === 'CUBICSPLINE' && isRising && curve.times.length > 1)
      return { times: curve.times, values: curve.values, interpolation: own };
    const times = own && own !== 'CUBICSPLINE' && isRising ? [...curve.times] : sampleTimes(curve, this.duration);
    let before: number[] = [];
    const values = times.flatMap((time) => {
      const value = sampleCurve(curve, time);
      this.hasShear ||= hasShear(value);
      return (before = alignedWith(before, scaleOf(value)));
    });
    return {
      times: Float32Array.from(times),
      values: Float32Array.from(values),
      interpolation: own === 'STEP' || curve.interpolation === 0 ? 'STEP' : 'LINEAR',
    };
  }
}

/** Gives whether it has shear. */
function writeClip(file: GlbFile, { name, duration, tracks }: Clip, root: number): boolean {
  const writer = new ClipWriter(file, duration);
  for (const track of tracks) {
    for (const [path, key] of Object.entries(CURVES)) {
      const curve = track[key];
      if (curve?.times.length) writer.add(track.bone, path as keyof typeof CURVES, curve);
    }
  }
  writer.finish(root);
  file.add('animations', { name, channels: writer.channels, samplers: writer.samplers });
  return writer.hasShear;
}

/**
 * The bones and clips for the model's vertices once y is up. The turn goes into the top bones themselves: on a node
 * above them, Blender would leave it out of the rest pose.
 */
function withBonesYUp({ skeleton = [], clips = [], upAxis }: Model): Required<Pick<Model, 'skeleton' | 'clips'>> {
  if (upAxis === 'y') return { skeleton, clips };
  const turned = (name: 'position' | 'rotation', curve?: Curve): Curve | undefined =>
    curve && {
      ...curve,
      values: Float32Array.from(folded(Z_UP_TO_Y_UP, name, curve.values, curve.interpolation === 'cubic')),
    };
  const back = Z_UP_TO_Y_UP.clone().invert();
  return {
    skeleton: skeleton.map((bone) => ({
      ...bone,
      ...(bone.parent < 0 && {
        position: folded(Z_UP_TO_Y_UP, 'position', bone.position) as Vec3,
        rotation: folded(Z_UP_TO_Y_UP, 'rotation', bone.rotation) as Quaternion,
      }),
      inverseBind: new Matrix4().fromArray(bone.inverseBind).multiply(back).elements,
    })),
    clips: clips.map((clip) => ({
      ...clip,
      tracks: clip.tracks.map((track) =>
        skeleton[track.bone].parent < 0
          ? { ...track, position: turned('position', track.position), rotation: turned('rotation', track.rotation) }
          : track,
      ),
    })),
  };
}

/**
 * Call before adding any other node: bone i is node i and joint i. The node after them is the parent of all. It is the
 * last joint too if some vertices follow no bone, or if the top bone rests away from its bind pose, since a reader
 * places a skinned mesh by its top joint. Gives that node.
 *
 * @param origin Of the vertices as they are written.
 */
export function writeSkeleton(
  file: GlbFile,
  model: Model,
  origin: Vec3,
  hasStillVertices: boolean,
  diagnostics: Diagnostic[],
): number {
  const { skeleton, clips } = withBonesYUp(model);
  const root = skeleton.length;
  const children = Array.from({ length: root + 1 }, (): number[] | undefined => undefined);
  skeleton.forEach(({ parent }, bone) => (children[parent < 0 ? root : parent] ??= []).push(bone));
  skeleton.forEach(({ name, position, rotation, scale }, bone) => {
    const length = Math.hypot(...rotation);
    const unit = length > 0 ? rotation.map((part) => part / length) : undefined;
    file.add('nodes', { name, children: children[bone], translation: position, rotation: unit, scale: scaleOf(scale) });
  });
  file.add('nodes', { name: 'Skeleton', children: children[root] });

  const matrices = skeleton.map(({ inverseBind }) => new Matrix4().fromArray(inverseBind));
  const isAtBind = worldMatrices(skeleton.slice(0, 1)).every((top) =>
    isIdentity(new Matrix4().fromArray(top).multiply(matrices[0])),
  );
  if (hasStillVertices || !isAtBind) matrices.push(new Matrix4());
  if (matrices.length > 0) {
    // A skinned mesh ignores its node, so its origin goes into each matrix.
    const shift = new Matrix4().makeTranslation(...origin);
    // The last row of a stored matrix may be a rounding off 0, 0, 0, 1, which glTF does not allow.
    const values = matrices.flatMap((matrix) =>
      matrix.multiply(shift).elements.map((value, at) => (at % 4 < 3 ? value : Number(at === 15))),
    );
    const inverseBindMatrices = file.accessor(Float32Array.from(values), 'MAT4', 'matrices');
    file.add('skins', { joints: [...matrices.keys()], skeleton: root, inverseBindMatrices });
  }

  const sheared = clips.filter((clip) => writeClip(file, clip, root)).map(({ name }) => `the clip ${quoted(name)}`);
  if (skeleton.some(({ scale }) => hasShear(scale))) sheared.unshift('the rest pose');
  if (sheared.length > 0) {
    const where = firstFew(sheared, LISTED_CLIPS);
    diagnostics.push({
      severity: 'warning',
      message: `GLB has no shear, so some bones are stretched a little differently in ${where}.`,
    });
  }
  return root;
}
