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
