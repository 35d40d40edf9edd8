// A mesh may come back from a modelling program turned or scaled, together with its joints. The game's skeleton stays as
// it is, so the mesh is moved onto that. Only the joints' places count, since Blender turns their axes too.
import { Matrix4 } from 'three/src/math/Matrix4.js';
import { Vector3 } from 'three/src/math/Vector3.js';
import type { Bone } from '../../asset/animation';
import { countOf } from '../../asset/description';
import type { Diagnostic } from '../../asset/diagnostics';
import type { Model } from '../../asset/model';
import { worldMatrices } from '../../mesh/pose';
import { MAX_BONES } from './importSkin';

/** As a share of the skeleton's size. */
const TOLERANCE = 1e-3;

/** One joint's place in the source's bind pose, and in the game's. */
type Pair = { from: Vector3; to: Vector3 };

const placeOf = ({ inverseBind }: Bone): Vector3 =>
  new Vector3().setFromMatrixPosition(new Matrix4().fromArray(inverseBind).invert());

/** Where a bone at rest takes the vertices that it moves. */
function restMatrix(skeleton: Bone[], bone: Bone): Matrix4 {
  return new Matrix4()
    .fromArray(worldMatrices(skeleton)[skeleton.indexOf(bone)])
    .multiply(new Matrix4().fromArray(bone.inverseBind));
}

/** At `a`, with its first axis reaching `b` and its second towards `c`, all of one length. */
function frameOf([a, b, c]: Vector3[]): Matrix4 {
  const x = b.clone().sub(a);
  const z = x.clone().cross(c.clone().sub(a)).setLength(x.length());
  return new Matrix4().makeBasis(x, z.clone().cross(x).setLength(x.length()), z).setPosition(a);
}

/** For each joint, the move that takes it and the two that lie farthest from it to their places. */
function* fitsOf(pairs: Pair[]): Generator<Matrix4> {
  const farthest = (distance: (to: Vector3) => number): Pair =>
    pairs.reduce((best, pair) => (distance(pair.to) > distance(best.to) ? pair : best));
  for (const a of pairs) {
    const b = farthest((to) => to.distanceTo(a.to));
    const offLine = (to: Vector3): number => b.to.clone().sub(a.to).cross(to.clone().sub(a.to)).length();
    const c = farthest(offLine);
    if (offLine(c.to) > 0.01 * b.to.distanceToSquared(a.to))
      yield frameOf([a.to, b.to, c.to]).multiply(frameOf([a.from, b.from, c.from]).invert());
  }
}

/** In the game's axes, column by column. Undefined where the mesh is in its place. */
export function bindPlacement(
  { skin, skeleton: joints = [], upAxis }: Model,
  bones: Bone[] = [],
  diagnostics: Diagnostic[],
): number[] | undefined {
  // A joint that moves nothing may have any bind matrix.
  const used = new Set(skin?.bones.filter((_, slot) => skin.weights[slot] > 0));
  const jointsByName = new Map(
    joints.flatMap((joint, index) => (used.has(index) ? [[joint.name, joint] as const] : [])).reverse(),
  );
  const common = bones.filter(({ name }) => jointsByName.has(name)).slice(0, MAX_BONES);
  if (common.length === 0) return undefined;
  const turn = new Matrix4().makeRotationX(upAxis === 'y' ? Math.PI / 2 : 0);
  const pairs = common.map((bone) => ({
    from: placeOf(jointsByName.get(bone.name)!).applyMatrix4(turn),
    to: placeOf(bone),
  }));
  const reach = TOLERANCE * Math.max(TOLERANCE, ...pairs.map(({ to }) => to.distanceTo(pairs[0].to)));
  const missesOf = (matrix: Matrix4): number =>
    pairs.filter(({ from, to }) => !(from.clone().applyMatrix4(matrix).distanceTo(to) <= reach)).length;

  // Joints on one line do not tell a turn, so the two rest poses are made to agree first.
  const sourceRest = turn
    .clone()
    .multiply(restMatrix(joints, jointsByName.get(common[0].name)!))
    .multiply(turn.clone().invert());
  let best = restMatrix(bones, common[0]).invert().multiply(sourceRest);
  let misses = missesOf(best);
  for (const fit of misses > 0 ? fitsOf(pairs) : [])
    if (missesOf(fit) < Math.min(misses, pairs.length / 2)) [best, misses] = [fit, missesOf(fit)];
  if (misses > 0) {
    const message = `The source has ${countOf(misses, 'joint')} at another place than the game’s skeleton, which stays as it is. The mesh may bend wrongly there.`;
    diagnostics.push({ severity: 'warning', message });
  }
  const isMoved = best.elements.some((value, at) => Math.abs(value - Number(at % 5 === 0)) > 1e-5);
  return isMoved && best.determinant() > 0 ? best.elements : undefined;
}
