// A model's bones and clips. Matrices act on column vectors, and are stored column by column.

export type Vec3 = [number, number, number];
export type Quaternion = [x: number, y: number, z: number, w: number];

/** Scales, then turns, then moves. */
export interface Transform {
  position: Vec3;
  rotation: Quaternion;
  /** x, y and z, or nine numbers row by row, which may shear. */
  scale: number[];
}

/** Its transform is the one at rest, relative to its parent. */
export interface Bone extends Transform {
  name: string;
  /** An earlier bone, or -1. */
  parent: number;
  /** From the model's space, with its origin added, to the bone's. */
  inverseBind: number[];
}

export interface Curve {
  /**
   * One of glTF's three, where `cubic` has an in-tangent, a value and an out-tangent for each time. A number is the
   * degree of a B-spline, whose times are knots and whose values are controls.
   */
  interpolation: 'step' | 'linear' | 'cubic' | number;
  /** In seconds. There is at least one, and they never fall. */
  times: Float32Array;
  values: Float32Array;
}

/** What has no curve stays as it is at rest. */
export interface Track extends Partial<Record<keyof Transform, Curve>> {
  bone: number;
}

export interface Clip {
  name: string;
  /** In seconds of clip time. */
  duration: number;
  tracks: Track[];
  /** Seconds of clip time in each second of playing. 1 when absent. */
  speed?: number;
  /** How far the body travels in each second of clip time. A player takes it out again, to play on the spot. */
  velocity?: Vec3;
  /** It is made to end, as a death is, and not to loop. */
  holdsEnd?: boolean;
  marks?: { time: number; name: string }[];
}

/** The clip that a model stands in when nothing else is asked for. */
export function idleClip<Named extends { name: string }>(clips: readonly Named[] = []): Named | undefined {
  return clips.find(({ name }) => /^idle0*$/i.test(name)) ?? clips.find(({ name }) => /idle/i.test(name));
}
