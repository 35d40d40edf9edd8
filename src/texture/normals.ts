// Normal maps, whose red, green and blue run from -1 at 0 to 1 at the maximum value.
import type { Surface } from '../asset/texture';

/** The z that goes with x and y on the side that faces out. */
function zOf(x: number, y: number, length: number): number {
  return Math.sqrt(Math.max(0, length * length - x * x - y * y));
}

/** Scales each texel's vector to unit length, in place. With `lacksZ`, blue is worked out and not read. */
export function normalise(texels: Surface['data'], maxValue: number, lacksZ = false): void {
  const half = maxValue / 2;
  const centre = half + (texels instanceof Float32Array ? 0 : 0.5);
  for (let at = 0; at < texels.length; at += 4) {
    const x = texels[at] - half;
    const y = texels[at + 1] - half;
    const z = lacksZ ? zOf(x, y, half) : texels[at + 2] - half;
    const length = Math.sqrt(x * x + y * y + z * z);
    // Normals that cancel out leave only rounding noise, so they give way to the surface's own normal.
    const scale = length < half / 64 ? 0 : half / length;
    texels[at] = x * scale + centre;
    texels[at + 1] = y * scale + centre;
    texels[at + 2] = (scale === 0 ? half : z * scale) + centre;
  }
}

/** The sum of the angles, in degrees, between `count` packed normals of each array from `start` on. */
export function sumAngles(
  source: Int32Array,
  decoded: Int32Array,
  start: number,
  count: number,
  lacksZ: boolean,
): number {
  let sum = 0;
  for (let at = start; at < start + count; at++) {
    const a = source[at];
    const b = decoded[at];
    const ax = (a & 255) - 127.5,
      ay = ((a >> 8) & 255) - 127.5,
      az = ((a >> 16) & 255) - 127.5;
    const bx = (b & 255) - 127.5,
      by = ((b >> 8) & 255) - 127.5;
    const bz = lacksZ ? zOf(bx, by, 127.5) : ((b >> 16) & 255) - 127.5;
    const cosine =
      (ax * bx + ay * by + az * bz) / Math.sqrt((ax * ax + ay * ay + az * az) * (bx * bx + by * by + bz * bz));
    // Below 25 degrees the first two terms of the series are right to 0.02%, and far quicker.
    const squaredChord = Math.max(0, 2 - 2 * cosine);
    sum += cosine > 0.9 ? Math.sqrt(squaredChord) * (1 + squaredChord * (1 / 24)) : Math.acos(Math.max(-1, cosine));
  }
  return (sum * 180) / Math.PI;
}
