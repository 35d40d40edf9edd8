// Binds a new mesh to the skeleton of the model that it replaces.
import type { Bone } from '../../asset/animation';
import { countOf, firstFew } from '../../asset/description';
import { AssetError, type Diagnostic } from '../../asset/diagnostics';
import type { Model } from '../../asset/model';
import type { Influences } from './geometryWriter';

/** A geometry file names a bone by one byte. */
export const MAX_BONES = 256;
const NAMES_SHOWN = 5;
const RIGID: Influences = [[0, 1]];

/** Joints are matched by name. One that the skeleton lacks gives its weight to the nearest above it that is there. */
export function influencesFor(
  { skin, skeleton: joints }: Model,
  bones: Bone[] | undefined,
  diagnostics: Diagnostic[],
): (vertex: number) => Influences {
  const warn = (message: string): number => diagnostics.push({ severity: 'warning', message });
  if (!skin || !joints) {
    warn('The source has no skin, so the whole mesh follows the skeleton’s first bone. Export it with its armature.');
    return () => RIGID;
  }
  if (!bones)
    throw new AssetError(
      'The model’s skeleton file was not found, so the joints cannot be matched. Name the game folder.',
      { needsGameData: true },
    );
  // A real skeleton may have two bones of one name, which an export keeps in their order.
  const unused = bones.slice(0, MAX_BONES).map(({ name }): string | undefined => name);
  const own = joints.map(({ name }) => {
    const bone = unused.indexOf(name);
    if (bone >= 0) unused[bone] = undefined;
    return bone;
  });
  const used = new Set(skin.bones.filter((_, slot) => skin.weights[slot] > 0));
  const unknown = [...used].filter((joint) => own[joint] < 0).map((joint) => joints[joint].name);
  const listed = firstFew(unknown, NAMES_SHOWN);
  if (unknown.length > 0 && unknown.length === used.size)
    throw new AssetError(
      `The model’s skeleton has none of the source’s joints (${listed}). Start from a GLB exported from this model.`,
    );
  if (unknown.length > 0)
    warn(
      `The skeleton lacks ${countOf(unknown.length, 'joint')} (${listed}), whose vertices follow the nearest bone above.`,
    );
  const boneOf = (joint: number): number =>
    joint < 0 ? 0 : own[joint] >= 0 ? own[joint] : boneOf(joints[joint].parent);

  return (vertex) => {
    const weights = new Map<number, number>();
    let sum = 0;
    for (let slot = vertex * 4; slot < vertex * 4 + 4; slot++) {
      if (!(skin.weights[slot] > 0)) continue;
      const bone = boneOf(skin.bones[slot]);
      weights.set(bone, (weights.get(bone) ?? 0) + skin.weights[slot]);
      sum += skin.weights[slot];
    }
    return sum === 0 ? RIGID : [...weights].sort((a, b) => b[1] - a[1]).map(([bone, weight]) => [bone, weight / sum]);
  };
}
