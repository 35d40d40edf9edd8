import fc from 'fast-check';
import { InterpolateDiscrete, Matrix4, Quaternion, QuaternionKeyframeTrack, Vector3, VectorKeyframeTrack } from 'three';
import { expect, test } from 'vitest';
import type { Bone, Curve } from '../../src/asset/animation';
import { defaultMaterial, type Model } from '../../src/asset/model';
import { findClip, posed, sampleCurve, translation, worldMatrices } from '../../src/mesh/pose';

const near = (values: Iterable<number>) => [...values].map((value) => expect.closeTo(value, 3));
const number = fc.integer({ min: -20, max: 20 }).map((value) => value / 10);
const vector = fc.tuple(number, number, number);
const quaternion = fc
  .tuple(number, number, number, number)
  .map((parts) => new Quaternion(...parts).normalize().toArray());
const TIMES = Float32Array.of(0.25, 0.5, 1.5);

test('stepped and linear curves give what three.js gives', () => {
  const keys = fc.tuple(fc.tuple(vector, vector, vector), fc.tuple(quaternion, quaternion, quaternion), number);
  const agrees = fc.property(keys, ([vectors, quaternions, time]) => {
    const cases = [
      ['linear', new VectorKeyframeTrack('a', TIMES, vectors.flat())],
      ['step', new VectorKeyframeTrack('a', TIMES, vectors.flat(), InterpolateDiscrete)],
      ['linear', new QuaternionKeyframeTrack('a', TIMES, quaternions.flat())],
    ] as const;
    for (const [interpolation, track] of cases) {
      const ours = sampleCurve({ interpolation, times: TIMES, values: track.values }, time);
      const theirs = [...track.createInterpolant().evaluate(time)];
      // A quaternion and its negative are one rotation.
      const sign = ours.length === 4 ? Math.sign(ours.reduce((sum, value, at) => sum + value * theirs[at], 0)) : 1;
      expect(ours).toEqual(near(theirs.map((value) => value * sign)));
    }
  });
  fc.assert(agrees);
});

test('a cubic curve follows the polynomial whose values and slopes it holds', () => {
  const values = [...TIMES].flatMap((t) => [3 * t * t, t ** 3, 3 * t * t].flatMap((value) => [value, 0, 0]));
  const curve: Curve = { interpolation: 'cubic', times: TIMES, values: Float32Array.from(values) };
  for (const time of [0.3, 0.5, 1.2]) expect(sampleCurve(curve, time)).toEqual(near([time ** 3, 0, 0]));
});

test('bones compose as three.js composes them', () => {
  const composes = fc.property(
    fc.array(fc.tuple(vector, quaternion, vector), { minLength: 1, maxLength: 4 }),
    (chain) => {
      const bones = chain.map(([position, rotation, scale], at): Bone => ({
        name: '',
        parent: at - 1,
        position,
        rotation,
        scale,
        inverseBind: [],
      }));
      const product = new Matrix4();
      for (const [position, rotation, scale] of chain)
        product.multiply(
          new Matrix4().compose(new Vector3(...position), new Quaternion(...rotation), new Vector3(...scale)),
        );
      expect(worldMatrices(bones).at(-1)).toEqual(near(product.elements));
    },
  );
  fc.assert(composes);
});

test('a model far from zero turns about its bone, and a vertex without weights stays', () => {
  const turn: Curve = { interpolation: 'step', times: Float32Array.of(0), values: Float32Array.of(0, 0, 1, 1) };
  const model: Model = {
    ...{ kind: 'mesh', upAxis: 'y', origin: [1e7, 0, 0], bounds: null, parts: [], materials: [defaultMaterial('')] },
    ...{ triangles: new Uint32Array(), lines: new Uint32Array(), points: new Uint32Array() },
    positions: Float32Array.of(1, 0, 0, 5, 5, 5),
    normals: Float32Array.of(1, 0, 0, 1, 0, 0),
    skin: { bones: new Uint16Array(8), weights: Float32Array.of(1, 0, 0, 0, 0, 0, 0, 0) },
    skeleton: [
      {
        name: '',
        parent: -1,
        position: [1e7, 0, 0],
        rotation: [0, 0, 0, 1],
        scale: [2, 2, 2],
        inverseBind: translation([-1e7, 0, 0]),
      },
    ],
    clips: [{ name: 'Turn', duration: 1, tracks: [{ bone: 0, rotation: turn }] }],
    missingClips: ['hit'],
  };
  const { positions, normals } = posed(model, findClip(model, 'turn'), 0);
  expect([...positions, ...normals!]).toEqual(near([0, 2, 0, 5, 5, 5, 0, 1, 0, 1, 0, 0]));
  expect(() => findClip(model, 'hit')).toThrow('The file of the clip hit is missing. The model has Turn.');
});
