// From a clip and a time to bones and vertices. The player, exports and maps all pose through this.
import { Matrix4 } from 'three/src/math/Matrix4.js';
import { Quaternion as Rotation } from 'three/src/math/Quaternion.js';
import type { Bone, Clip, Curve, Quaternion, Transform } from '../asset/animation';
import { AssetError } from '../asset/diagnostics';
import type { Model, Skin, Vec3 } from '../asset/model';
import { boundsOfPositions } from './draw/layout';
import { normalise } from './vertices';

/** The last index up to `last` whose time is not after `time`, or 0. */
function spanAt(times: Float32Array, time: number, last: number): number {
  let first = 0;
  while (first < last) {
    const middle = (first + last + 1) >> 1;
    if (times[middle] <= time) first = middle;
    else last = middle - 1;
  }
  return first;
}

const mix = (from: number[], to: number[], share: number): number[] =>
  from.map((value, at) => value + (to[at] - value) * share);

const slerp = (from: number[], to: number[], share: number): number[] =>
  new Rotation().fromArray(from).slerp(new Rotation().fromArray(to), share).toArray();

function valueAt({ interpolation, times, values }: Curve, wanted: number): number[] {
  const last = times.length - 1;
  const width = values.length / times.length / (interpolation === 'cubic' ? 3 : 1);
  const entry = (index: number): number[] => Array.from(values.subarray(index * width, (index + 1) * width));
  const time = Math.max(times[0], Math.min(wanted, times[last]));
  if (interpolation === 'step') return entry(spanAt(times, time, last));
  if (last === 0) return entry(interpolation === 'cubic' ? 1 : 0);

  const span = spanAt(times, time, last - 1);
  const held = (index: number): number => Math.max(0, Math.min(index, last));
  const shareOf = (from: number, to: number): number => {
    const [start, end] = [times[held(from)], times[held(to)]];
    return end > start ? (time - start) / (end - start) : 1;
  };
  const t = shareOf(span, span + 1);
  if (interpolation === 'linear') return (width === 4 ? slerp : mix)(entry(span), entry(span + 1), t);
  if (interpolation === 'cubic') {
    const [from, leaving, arriving, to] = [1, 2, 3, 4].map((place) => entry(span * 3 + place));
    const bend = (times[span + 1] - times[span]) * t * (1 - t);
    return mix(from, to, t * t * (3 - 2 * t)).map(
      (value, at) => value + bend * ((1 - t) * leaving[at] - t * arriving[at]),
    );
  }
  // De Boor's algorithm.
  const degree = interpolation;
  const points = Array.from({ length: degree + 1 }, (_, index) => entry(held(span + 1 - degree + index)));
  for (let round = 1; round <= degree; round++) {
    for (let index = degree; index >= round; index--)
      points[index] = mix(points[index - 1], points[index], shareOf(span - degree + index, span + 1 + index - round));
  }
  return points[degree];
}

/** A curve holds its first and last values outside its times. Four numbers are a quaternion, and come out unit. */
export function sampleCurve(curve: Curve, time: number): number[] {
  const value = valueAt(curve, time);
  if (value.length !== 4) return value;
  const length = Math.hypot(...value);
  return length > 0 ? value.map((part) => part / length) : [0, 0, 0, 1];
}

/** Each bone's transform relative to its parent. Without a clip, at rest. */
export function localPose(skeleton: readonly Bone[], clip?: Pick<Clip, 'tracks'>, time = 0): Transform[] {
  const pose = skeleton.map(({ position, rotation, scale }) => ({ position, rotation, scale }));
  for (const { bone, position, rotation, scale } of clip?.tracks ?? []) {
    if (position) pose[bone].position = sampleCurve(position, time) as Vec3;
    if (rotation) pose[bone].rotation = sampleCurve(rotation, time) as Quaternion;
    if (scale) pose[bone].scale = sampleCurve(scale, time);
  }
  return pose;
}

const matrixFrom = (elements: readonly number[]): Matrix4 => new Matrix4().fromArray(elements);

export const translation = ([x, y, z]: readonly number[]): number[] => new Matrix4().makeTranslation(x, y, z).elements;

function matrixOf({ position, rotation, scale }: Transform): Matrix4 {
  const s = scale.length === 9 ? scale : [scale[0], 0, 0, 0, scale[1], 0, 0, 0, scale[2]];
  const scaling = new Matrix4().set(s[0], s[1], s[2], 0, s[3], s[4], s[5], 0, s[6], s[7], s[8], 0, 0, 0, 0, 1);
  return new Matrix4()
    .makeRotationFromQuaternion(new Rotation(...rotation).normalize())
    .setPosition(...position)
    .multiply(scaling);
}

/** From each bone's space to the model's. */
export function worldMatrices(skeleton: readonly Bone[], clip?: Pick<Clip, 'tracks'>, time = 0): number[][] {
  const world: number[][] = [];
  localPose(skeleton, clip, time).forEach((local, bone) => {
    const { parent } = skeleton[bone];
    world.push((parent < 0 ? matrixOf(local) : matrixFrom(world[parent]).multiply(matrixOf(local))).elements);
  });
  return world;
}

/** Sixteen numbers for each bone, which move positions that are relative to `origin`. */
export function skinMatrices(skeleton: readonly Bone[], world: readonly number[][], origin: Vec3): Float32Array {
  const [toModel, fromModel] = [origin, origin.map((value) => -value)].map(translation).map(matrixFrom);
  const matrices = new Float32Array(skeleton.length * 16);
  skeleton.forEach(({ inverseBind }, bone) =>
    matrices.set(
      matrixFrom(world[bone]).premultiply(fromModel).multiply(matrixFrom(inverseBind).multiply(toModel)).elements,
      bone * 16,
    ),
  );
  return matrices;
}

/** Moves the x, y and z of each vertex by its bones. `w` is 1 for positions and 0 for directions. */
export function skinned(vectors: Float32Array, { bones, weights }: Skin, matrices: Float32Array, w = 1): Float32Array {
  const moved = vectors.slice();
  for (let at = 0, first = 0; first < weights.length; at += 3, first += 4) {
    if (weights[first] + weights[first + 1] + weights[first + 2] + weights[first + 3] === 0) continue;
    for (let axis = 0; axis < 3; axis++) {
      let sum = 0;
      for (let slot = first; slot < first + 4; slot++) {
        if (weights[slot] === 0) continue;
        const row = bones[slot] * 16 + axis;
        const turned =
          matrices[row] * vectors[at] + matrices[row + 4] * vectors[at + 1] + matrices[row + 8] * vectors[at + 2];
        sum += weights[slot] * (turned + matrices[row + 12] * w);
      }
      moved[at + axis] = sum;
    }
  }
  return moved;
}

/** A still model in the clip's pose at `time`, which is clip time. It has no skin, and no tangents. */
export function posed(model: Model, clip: Clip, time: number): Model {
  const { skeleton, skin, clips, missingClips, tangents, ...still } = model;
  if (!skeleton || !skin) return model;
  const matrices = skinMatrices(skeleton, worldMatrices(skeleton, clip, time), model.origin);
  const positions = skinned(model.positions, skin, matrices);
  const normals = model.normals && skinned(model.normals, skin, matrices, 0);
  if (normals) normalise(normals);
  return { ...still, positions, normals, bounds: boundsOfPositions(positions, model.origin) };
}

/** Throws a message that names the clips that there are. */
export function findClip({ clips = [], missingClips = [] }: Model, name: string): Clip {
  const clip =
    clips.find((one) => one.name === name) ?? clips.find((one) => one.name.toLowerCase() === name.toLowerCase());
  if (clip) return clip;
  const cause = missingClips.includes(name)
    ? `The file of the clip ${name} is missing.`
    : `There is no clip named ${name}.`;
  const names = clips.map((one) => one.name).join(', ');
  throw new AssetError(`${cause} ${names ? `The model has ${names}.` : 'No clips were found for the model.'}`);
}
