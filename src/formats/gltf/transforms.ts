// Between a node's matrix and its position, rotation and scale.
import { Matrix4 } from 'three/src/math/Matrix4.js';
import { Quaternion } from 'three/src/math/Quaternion.js';
import { Vector3 } from 'three/src/math/Vector3.js';
import type { Bone } from '../../asset/animation';

export type CurveName = 'position' | 'rotation' | 'scale';

export function matrixOf(
  position: ArrayLike<number> = [0, 0, 0],
  rotation: ArrayLike<number> = [0, 0, 0, 1],
  scale: ArrayLike<number> = [1, 1, 1],
): Matrix4 {
  const turn = new Quaternion(rotation[0], rotation[1], rotation[2], rotation[3]).normalize();
  return new Matrix4().compose(new Vector3().fromArray(position), turn, new Vector3().fromArray(scale));
}

/** What float32 and an exporter's arithmetic leave of a matrix. */
const TOLERANCE = 1e-5;

export const isClose = (a: readonly number[], b: readonly number[]): boolean =>
  a.every((value, at) => Math.abs(value - b[at]) <= TOLERANCE * Math.max(1, Math.abs(value)));

export const isIdentity = ({ elements }: Matrix4): boolean => isClose(elements, new Matrix4().elements);

export function partsOf(matrix: Matrix4): Pick<Bone, CurveName> {
  const [position, rotation, scale] = [new Vector3(), new Quaternion(), new Vector3()];
  matrix.decompose(position, rotation, scale);
  return { position: position.toArray(), rotation: rotation.toArray(), scale: scale.toArray() };
}

/** Whether it only moves, turns and scales evenly, so that a bone under it can take it over. */
export function canBeFolded(matrix: Matrix4): boolean {
  const { position, rotation, scale } = partsOf(matrix);
  return isClose(matrix.elements, matrixOf(position, rotation, [scale[0], scale[0], scale[0]]).elements);
}

/** A bone's values, with such a matrix above it folded in. A cubic curve's tangents are directions, which do not move. */
export function folded(above: Matrix4, name: CurveName, values: ArrayLike<number>, isCubic = false): number[] {
  const { position, rotation, scale } = partsOf(above);
  const result = Array.from(values);
  if (name === 'scale') return result.map((value) => value * scale[0]);
  const [turn, shift] = [new Quaternion(...rotation), new Vector3(...position)];
  for (let at = 0; at < result.length; at += name === 'rotation' ? 4 : 3) {
    if (name === 'rotation') new Quaternion().fromArray(result, at).premultiply(turn).toArray(result, at);
    else
      new Vector3()
        .fromArray(result, at)
        .applyMatrix4(above)
        .addScaledVector(shift, isCubic && at % 9 !== 3 ? -1 : 0)
        .toArray(result, at);
  }
  return result;
}
