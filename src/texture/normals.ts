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
