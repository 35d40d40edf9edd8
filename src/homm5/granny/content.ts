// A Granny file's skeleton and animation, checked, and in the terms of asset/animation.
import type { Bone, Clip, Curve, Transform } from '../../asset/animation';
import { countOf, formatCount } from '../../asset/description';
import { AssetError, type Diagnostic } from '../../asset/diagnostics';
import { checkContainer, type Container, damaged, decompressed, readContainer } from './container';
import { type GrannyCurve, type GrannyRoot, readObjects } from './objects';

/** Real files have up to 280. */
const MAX_BONES = 65_536;
const MAX_DEGREE = 3;
/** What an empty curve stands for, whatever the bone has at rest. */
const IDENTITY: Transform = { position: [0, 0, 0], rotation: [0, 0, 0, 1], scale: [1, 0, 0, 0, 1, 0, 0, 0, 1] };

export interface GrannySkeleton {
  name: string;
  bones: Bone[];
}

interface TrackGroup extends Required<Pick<Clip, 'name' | 'marks'>> {
  /** By the bone's name. */
  tracks: Map<string, Record<keyof Transform, Curve>>;
}

export interface GrannyAnimation {
  duration: number;
  groups: TrackGroup[];
}

export interface GrannyContent {
  /** As stored. */
  container: Container;
  /** The first. Those after it are the exporter's cameras. */
  skeleton?: GrannySkeleton;
  animation?: GrannyAnimation;
}

function skeletonOf({ name, bones, at }: GrannyRoot['skeletons'][number]): GrannySkeleton {
  if (bones.length > MAX_BONES)
    throw new AssetError(
      `The skeleton has ${countOf(bones.length, 'bone')}, and the limit is ${formatCount(MAX_BONES)}.`,
      { offset: at },
    );
  return {
    name,
    bones: bones.map(({ at, ...bone }, index) => {
      if (bone.parent >= -1 && bone.parent < index) return bone;
      throw damaged(`Bone ${index} names bone ${bone.parent} as its parent, which does not come before it`, at + 4);
    }),
  };
}

function curveOf({ degree, knots, controls, at }: GrannyCurve, identity: number[]): Curve {
  if (knots.length === 0)
    return { interpolation: 'step', times: Float32Array.of(0), values: Float32Array.from(identity) };
  if (controls.length !== knots.length * identity.length)
    throw damaged(
      `A curve has ${countOf(knots.length, 'knot')}, but ${countOf(controls.length, 'number')} for them`,
      at,
    );
  if (knots.length === 1) return { interpolation: 'step', times: Float32Array.of(0), values: controls };
  if (degree < 0 || degree > MAX_DEGREE)
    throw damaged(`A curve has the degree ${degree}, and 0 to ${MAX_DEGREE} are read`, at);
  if (knots.some((knot, index) => knot < knots[index - 1])) throw damaged('The times of a curve run backwards', at);
  return { interpolation: degree, times: knots, values: controls };
}

function animationOf({ duration, groups, at }: GrannyRoot['animations'][number]): GrannyAnimation {
  if (duration < 0) throw damaged(`The animation lasts ${duration} seconds`, at + 4);
  return {
    // As the exporter meant it: 4.0666666, not 4.066666603088379.
    duration: Number(duration.toPrecision(8)),
    groups: groups.map(({ name, tracks, textTracks }) => ({
      name,
      marks: textTracks.flatMap(({ marks }) => marks.map(({ time, text }) => ({ time, name: text }))),
      tracks: new Map(
        tracks.map((track) => [
          track.name,
          {
            position: curveOf(track.position, IDENTITY.position),
            rotation: curveOf(track.rotation, IDENTITY.rotation),
            scale: curveOf(track.scale, IDENTITY.scale),
          },
        ]),
      ),
    })),
  };
}

export function readGranny(bytes: Uint8Array, diagnostics: Diagnostic[]): GrannyContent {
  const container = readContainer(bytes);
  checkContainer(container, diagnostics);
  const plain = decompressed(container);
  try {
    const { skeletons, animations } = readObjects(plain);
    return {
      container,
      skeleton: skeletons.slice(0, 1).map(skeletonOf).at(0),
      animation: animations.slice(0, 1).map(animationOf).at(0),
    };
  } catch (error) {
    if (plain === container || !(error instanceof AssetError)) throw error;
    const { offset = 0 } = error.details;
    const section = container.sections[plain.sections.findLastIndex((one) => one.size > 0 && one.offset <= offset)];
    throw new AssetError(`${error.message} (Byte ${offset} of the decompressed file.)`, {
      offset: section?.offset ?? offset,
    });
  }
}

/** The animation on a skeleton, whose bones it finds by name. A file also has groups for its exporter's cameras. */
export function clipOf(name: string, { duration, groups }: GrannyAnimation, skeleton: GrannySkeleton): Clip {
  const group =
    groups.find((one) => one.name === skeleton.name) ?? groups.toSorted((a, b) => b.tracks.size - a.tracks.size).at(0);
  const tracks = skeleton.bones.flatMap((one, bone) => {
    const curves = group?.tracks.get(one.name);
    return curves ? [{ bone, ...curves }] : [];
  });
  return { name, duration, tracks, marks: group?.marks };
}
