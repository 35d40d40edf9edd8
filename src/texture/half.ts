export const MAX_HALF = 65_504;

const FLOAT = new Float32Array(1);
const BITS = new Int32Array(FLOAT.buffer);

/** The bits of the nearest finite half float. */
export function floatToHalf(value: number): number {
  const size = Math.min(Math.abs(value), MAX_HALF);
  const sign = value < 0 ? 0x8000 : 0;
  if (size < 2 ** -14) return sign | Math.round(size * 2 ** 24);
  FLOAT[0] = size;
  return sign | ((BITS[0] - (112 << 23) + 4096) >> 13);
}
