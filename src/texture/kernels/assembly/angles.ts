// How far a normal map's vectors turn in compression, for four texels at a time.
import { all, mulAdd, sumFloats } from './lanes';

/** From -1 to 1. */
function componentOf(texels: v128, channel: i32): v128 {
  const bytes = v128.and(i32x4.shr_u(texels, 8 * channel), i32x4.splat(255));
  return mulAdd(f32x4.convert_i32x4_s(bytes), all(1 / 127.5), all(-1));
}

function squaredLength(x: v128, y: v128, z: v128): v128 {
  return mulAdd(x, x, mulAdd(y, y, f32x4.mul(z, z)));
}

/** The angle whose cosine is 1 - `gap`, to 0.005%: Abramowitz and Stegun, 4.4.45. */
function angleOf(gap: v128): v128 {
  const nearer = f32x4.pmax(all(0), f32x4.pmin(gap, f32x4.sub(all(2), gap)));
  const cosine = f32x4.sub(all(1), nearer);
  const factor = mulAdd(
    mulAdd(mulAdd(all(-0.0187293), cosine, all(0.074261)), cosine, all(-0.2121144)),
    cosine,
    all(1.5707288),
  );
  const angle = f32x4.mul(f32x4.sqrt(nearer), factor);
  return v128.bitselect(f32x4.sub(all(Mathf.PI), angle), angle, f32x4.gt(gap, all(1)));
}

/** The sum of the angles, in degrees, between two rows of texels. With `lacksZ`, the other's blue is worked out. */
export function sumAngles(source: usize, other: usize, width: i32, lacksZ: bool): f32 {
  let sums = all(0);
  for (let left = 0; left < width; left += 4) {
    const a = v128.load(source + 4 * left);
    const b = v128.load(other + 4 * left);
    const ax = componentOf(a, 0),
      ay = componentOf(a, 1),
      az = componentOf(a, 2);
    const bx = componentOf(b, 0),
      by = componentOf(b, 1);
    const bz = lacksZ
      ? f32x4.sqrt(f32x4.pmax(all(0), f32x4.sub(all(1), squaredLength(bx, by, all(0)))))
      : componentOf(b, 2);
    // From the chord, since a cosine this near to 1 has few digits left.
    const squaredA = squaredLength(ax, ay, az);
    const scale = f32x4.sqrt(f32x4.div(squaredA, squaredLength(bx, by, bz)));
    const chord = squaredLength(
      f32x4.sub(ax, f32x4.mul(bx, scale)),
      f32x4.sub(ay, f32x4.mul(by, scale)),
      f32x4.sub(az, f32x4.mul(bz, scale)),
    );
    const angles = inline.always(angleOf(f32x4.div(chord, f32x4.add(squaredA, squaredA))));
    sums = f32x4.add(sums, v128.and(angles, i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(width - left))));
  }
  return (sumFloats(sums) * 180) / Mathf.PI;
}
