// A Model's colours are sRGB, and glTF's are linear and must lie from 0 to 1.
import { toLight, toSrgb } from '../texture/rgba';

export const unit = (value: number): number => Math.max(0, Math.min(1, value || 0));

export const linearOf = (srgb: number): number => unit(toLight(srgb));

export const srgbOf = (linear: number): number => (linear >= 1 ? 1 : unit(toSrgb(linear)));

/** Fine enough that every byte comes back from its linear value. */
const STEPS = 8191;
let srgbBytes: Uint8Array | undefined;

export function srgbByteOf(linear: number): number {
  srgbBytes ??= new Uint8Array(STEPS + 1).map((_, step) => Math.round(toSrgb(step / STEPS) * 255));
  return srgbBytes[Math.round(unit(linear) * STEPS)];
}

/** A channel above this shows that the file counts to 255. A little over 1 is only bright. */
const BRIGHTEST_FRACTION = 2;

/** RGBA8 of a file's colours, which count to 1 or to 255 without saying which. What is NaN or missing becomes 255. */
export function colorBytes(values: Float32Array, length = values.length): Uint8Array {
  let scale = 255;
  for (let at = 0; at < values.length; at++) if (values[at] > BRIGHTEST_FRACTION && at % 4 < 3) scale = 1;
  const bytes = new Uint8ClampedArray(length).fill(255);
  for (let at = 0; at < values.length; at++) {
    const value = values[at];
    // Some files count alpha to 1 and colours to 255. The small step rounds a half up.
    if (!Number.isNaN(value)) bytes[at] = value * (at % 4 === 3 && value <= 1 ? 255 : scale) + 1e-3;
  }
  return new Uint8Array(bytes.buffer);
}
