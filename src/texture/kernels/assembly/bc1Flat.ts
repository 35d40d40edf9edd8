// For each byte value, the pair of endpoints whose interpolated colour comes nearest to it.
import { sumLanes, widen } from './lanes';

/** By steps (2 or 3), then channel width (5 or 6 bits), then value: both endpoints as bytes, and the error. */
const TABLES = memory.data(4 * 256 * 4, 4);

function tableOf(steps: i32, bits: i32): usize {
  return TABLES + 1024 * (2 * (steps - 2) + bits - 5);
}

function fillTable(steps: i32, bits: i32): void {
  const table = tableOf(steps, bits);
  const top = (1 << bits) - 1;
  memory.fill(table, 255, 1024);
  // Close endpoints come first and win ties, since GPUs differ least on them.
  for (let gap = 0; gap <= top; gap++) {
    for (let low = 0; low + gap <= top; low++) {
      tryPair(table, steps, widen(low, bits), widen(low + gap, bits));
      tryPair(table, steps, widen(low + gap, bits), widen(low, bits));
    }
  }
}

function tryPair(table: usize, steps: i32, near: i32, far: i32): void {
  const mixed = ((steps - 1) * near + far) / steps;
  for (let value = max(0, mixed - 2); value <= min(255, mixed + 2); value++) {
    const error = (value - mixed) * (value - mixed);
    if (error < <i32>load<u16>(table + 4 * value, 2)) store<i32>(table + 4 * value, near | (far << 8) | (error << 16));
  }
}

for (let steps = 2; steps <= 3; steps++) for (let bits = 5; bits <= 6; bits++) fillTable(steps, bits);

/** The near endpoint, the far one and the squared error, from the lowest byte up. */
export function flatPair(steps: i32, channel: i32, value: i32): i32 {
  return load<i32>(tableOf(steps, channel === 1 ? 6 : 5) + 4 * value);
}

/** One texel's squared error in each channel. */
export function flatErrors(steps: i32, colour: i32): v128 {
  const red = flatPair(steps, 0, colour & 255),
    green = flatPair(steps, 1, (colour >> 8) & 255);
  return i32x4.shr_u(i32x4(red, green, flatPair(steps, 2, (colour >> 16) & 255), 0), 16);
}

/** 2 where the halfway colour of the three-colour mode is nearer than any third. */
export function flatSteps(colour: i32, allowsHalves: bool): i32 {
  return allowsHalves && sumLanes(flatErrors(2, colour)) < sumLanes(flatErrors(3, colour)) ? 2 : 3;
}

function to565(red: i32, green: i32, blue: i32): u64 {
  return ((red & 0xf8) << 8) | ((green & 0xfc) << 3) | ((blue & 0xf8) >> 3);
}

/** The best block for one packed colour. */
export function flatBlock(steps: i32, colour: i32): u64 {
  const red = flatPair(steps, 0, colour & 255);
  const green = flatPair(steps, 1, (colour >> 8) & 255);
  const blue = flatPair(steps, 2, (colour >> 16) & 255);
  const near = to565(red, green, blue);
  const far = to565(red >> 8, green >> 8, blue >> 8);
  const low = min(near, far);
  const high = max(near, far);
  if (steps === 2 || near === far) return low | (high << 16) | (near === far ? 0 : 0xaaaaaaaa00000000);
  return high | (low << 16) | (near > far ? 0xaaaaaaaa00000000 : 0xffffffff00000000);
}
