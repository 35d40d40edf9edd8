// The SIMD kernels. Most work on a strip: four rows of RGBA texels, `stride` bytes apart, that make one row of blocks.
import { encodeEacRow, encodeRampRow, encodeChannelRow, encodeFourBitRow } from './alpha';
import { encodeBc1Row } from './bc1';
import { encodeEtc2Row } from './etc2';
import { all, packColour } from './lanes';

export { sumAngles } from './angles';
export { encodeBc6h } from './bc6h';
export { encodeBc7 } from './bc7';
export { fillHiddenRow } from './alpha';
export { compareFloatRow, compareRow, ROW_ERRORS, rowUsesAlpha, rowWorstBlock, rowWorstError } from './compare';
export { addFloatRow, addSourceRow, finishTargetRow, useCurve } from './shrink';

export function encodeBc1(
  strip: usize,
  stride: usize,
  count: i32,
  out: usize,
  isBest: bool,
  width: i32,
  rows: i32,
): void {
  encodeBc1Row(strip, stride, count, out, 8, isBest, width, rows);
}

export function encodeBc3(strip: usize, stride: usize, count: i32, out: usize, isBest: bool): void {
  encodeRampRow(strip, stride, count, out, isBest);
  encodeBc1Row(strip, stride, count, out + 8, 16, isBest, 0, 0);
}

export function encodeBc2(strip: usize, stride: usize, count: i32, out: usize, isBest: bool): void {
  encodeFourBitRow(strip, stride, count, out);
  encodeBc1Row(strip, stride, count, out + 8, 16, isBest, 0, 0);
}

export function encodeBc4(strip: usize, stride: usize, count: i32, out: usize, isBest: bool): void {
  encodeChannelRow(strip, stride, count, out, 8, 0, isBest);
}

export function encodeBc5(strip: usize, stride: usize, count: i32, out: usize, isBest: bool): void {
  encodeChannelRow(strip, stride, count, out, 16, 0, isBest);
  encodeChannelRow(strip, stride, count, out + 8, 16, 1, isBest);
}

export function encodeEtc2Rgb(strip: usize, stride: usize, count: i32, out: usize, isBest: bool): void {
  encodeEtc2Row(strip, stride, count, out, 8, isBest);
}

export function encodeEtc2Rgba(strip: usize, stride: usize, count: i32, out: usize, isBest: bool): void {
  encodeEacRow(strip, stride, count, out, isBest);
  encodeEtc2Row(strip, stride, count, out + 8, 16, isBest);
}

/** Rounds `count` texels of floats from 0 to `maxValue` to bytes. */
export function roundToBytes(floats: usize, count: i32, maxValue: f32, out: usize): void {
  for (let texel = 0; texel < count; texel++) {
    const scaled = f32x4.div(f32x4.mul(v128.load(floats + 16 * texel), all(255)), all(maxValue));
    store<i32>(out + 4 * texel, packColour(i32x4.trunc_sat_f32x4_s(f32x4.add(scaled, all(0.5)))));
  }
}

/** Reserves memory for good, on a multiple of 16 bytes. */
export function allocate(size: usize): usize {
  return heap.alloc(size);
}
