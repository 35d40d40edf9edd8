/** `min` wins where the range is empty. */
export function clamp(value: number, min: number, max: number): number {
  return Math.max(min, Math.min(max, value));
}

const HALF_SCALES = Array.from({ length: 32 }, (_, exponent) => 2 ** (Math.max(1, exponent) - 25));

export function halfToFloat(half: number): number {
  const exponent = (half >> 10) & 31;
  const fraction = half & 1023;
  const size =
    exponent === 31 ? (fraction ? NaN : Infinity) : (exponent ? 1024 + fraction : fraction) * HALF_SCALES[exponent];
  return half & 0x8000 ? -size : size;
}

let halves: Float32Array | undefined;

/** The value of each half float, for loops that convert millions. */
export function halfFloats(): Float32Array {
  return (halves ??= new Float32Array(1 << 16).map((_, half) => halfToFloat(half)));
}

export function roundUp(value: number, unit: number): number {
  return unit * Math.ceil(value / unit);
}
