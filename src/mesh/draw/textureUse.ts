// What a texture's pixels say about the way to draw it, and where on it a surface lies.
import type { TextureMap } from '../../asset/model';

export interface ImageTraits {
  /** `binary` is on or off but for soft edges, and `empty` is transparent throughout. */
  alpha: 'opaque' | 'binary' | 'smooth' | 'empty';
  /** Exporters often name a normal map on a `bump` line. */
  isNormalMap: boolean;
  /** A bit for each cell of a square grid over the image, set where it is transparent. */
  clearCells?: Uint8Array;
}

const MAX_SAMPLED_PIXELS = 1 << 16;
const SOFT_EDGE_SHARE = 0.25;
export const CELLS = 128;
const CLEAR = 8;

function clearCellsOf(rgba: Uint8Array | Uint8ClampedArray, width: number): Uint8Array {
  const height = rgba.length / 4 / width;
  const bits = new Uint8Array((CELLS * CELLS) / 8);
  for (let cell = 0; cell < CELLS * CELLS; cell++) {
    const x = Math.floor((((cell % CELLS) + 0.5) * width) / CELLS);
    const y = Math.floor(((Math.floor(cell / CELLS) + 0.5) * height) / CELLS);
    if (rgba[(y * width + x) * 4 + 3] < CLEAR) bits[cell >> 3] |= 1 << (cell & 7);
  }
  return bits;
}

/** @param width Without it, the traits do not say where the image is transparent. */
export function traitsOf(rgba: Uint8Array | Uint8ClampedArray, width?: number): ImageTraits {
  // An odd step does not stay in the same columns of a power-of-two image.
  const step = 4 * (Math.floor(rgba.length / 4 / MAX_SAMPLED_PIXELS) | 1);
  let [count, clear, solid, unitVectors] = [0, 0, 0, 0];
  for (let at = 0; at < rgba.length; at += step, count++) {
    if (rgba[at + 3] < CLEAR) clear++;
    else if (rgba[at + 3] > 255 - CLEAR) solid++;
    const x = rgba[at] / 127.5 - 1;
    const y = rgba[at + 1] / 127.5 - 1;
    const z = rgba[at + 2] / 127.5 - 1;
    if (z > 0.3 && Math.abs(x * x + y * y + z * z - 1) < 0.25 && Math.max(Math.abs(x - z), Math.abs(y - z)) > 0.2)
      unitVectors++;
  }
  const isNormalMap = unitVectors > 0.8 * count;
  if (solid === count) return { alpha: 'opaque', isNormalMap };
  if (clear === count) return { alpha: 'empty', isNormalMap };
  const alpha = count - clear - solid > SOFT_EDGE_SHARE * (count - clear) ? 'smooth' : 'binary';
  return { alpha, isNormalMap, clearCells: width === undefined ? undefined : clearCellsOf(rgba, width) };
}

/** Scale u, scale v, offset u, offset v, for the model's own UVs, whose v runs down. */
export function uvTransformOf({ scale = [1, 1], offset = [0, 0] }: TextureMap): [number, number, number, number] {
  return [scale[0], scale[1], offset[0], 1 - scale[1] - offset[1]];
}

/** The same with the rotation: two rows of three numbers, which take u, v and 1 to the image's x and to its y. */
export function uvMatrixOf(map: TextureMap): number[] {
  const [scaleU, scaleV, offsetU, offsetV] = uvTransformOf(map);
  const [cosine, sine] = [Math.cos(map.rotation ?? 0), Math.sin(map.rotation ?? 0)];
  return [cosine * scaleU, sine * scaleV, offsetU, -sine * scaleU, cosine * scaleV, offsetV];
}
