// The filter for mips and resizing, one source row at a time. A texel is an f32x4 of its weighted linear red, green and blue, and its alpha.
import { all, mulAdd } from './lanes';

/** Full intensity in linear units: fine enough that the darkest sRGB bytes stay 19 units apart. */
const FULL: f32 = 255 * 256;

// The curve in use: an f32x4 for each value of each channel, and the nearest byte for each linear unit.
const REDS = memory.data(256 * 16, 16);
const GREENS = memory.data(256 * 16, 16);
const BLUES = memory.data(256 * 16, 16);
const WEIGHTS = memory.data(256 * 16, 16);
const NEAREST_BYTES = memory.data(65_536);
let isSrgb = false;
let isWeighted = false;
let hasCurve = false;

/** The weight of a fully transparent texel, whose colour then only counts where nothing is visible. */
const HIDDEN_WEIGHT: f32 = 1e-15;

function toLinear(byte: f64): f32 {
  if (!isSrgb) return <f32>(256 * byte);
  const value = byte / 255;
  return FULL * <f32>(value <= 0.04045 ? value / 12.92 : Math.pow((value + 0.055) / 1.055, 2.4));
}

/** Chooses between sRGB and linear values, and whether alpha weights them. */
export function useCurve(srgb: bool, weighted: bool): void {
  if (hasCurve && isSrgb === srgb && isWeighted === weighted) return;
  hasCurve = true;
  isSrgb = srgb;
  isWeighted = weighted;
  for (let byte = 0, start = 0; byte < 256; byte++) {
    const linear = toLinear(byte);
    v128.store(16 * byte, f32x4(linear, 0, 0, 1), REDS);
    v128.store(16 * byte, f32x4(0, linear, 0, 0), GREENS);
    v128.store(16 * byte, f32x4(0, 0, linear, 0), BLUES);
    v128.store(16 * byte, isWeighted ? f32x4.splat(<f32>byte + HIDDEN_WEIGHT) : f32x4(1, 1, 1, <f32>byte), WEIGHTS);
    const end = byte === 255 ? 65_536 : <i32>nearest(toLinear(<f64>byte + 0.5));
    memory.fill(NEAREST_BYTES + start, <u8>byte, end - start);
    start = end;
  }
}

/** A `Sample` of f32 is linear and weighted already. */
function texelAt<Sample>(at: usize): v128 {
  if (isFloat<Sample>()) return v128.load(at);
  const red = v128.load(16 * <usize>load<u8>(at), REDS);
  const green = v128.load(16 * <usize>load<u8>(at, 1), GREENS);
  const blue = v128.load(16 * <usize>load<u8>(at, 2), BLUES);
  return f32x4.mul(v128.or(v128.or(red, green), blue), v128.load(16 * <usize>load<u8>(at, 3), WEIGHTS));
}

/** Interpolates linearly between the two nearest texels. */
function addStretchedRow<Sample>(row: usize, sourceWidth: i32, share: f32, sums: usize, width: i32): void {
  const step = <f64>sourceWidth / <f64>width;
  for (let x = 0; x < width; x++, sums += 16) {
    const centre = max(0, (<f64>x + 0.5) * step - 0.5);
    const left = texelAt<Sample>(row + 4 * sizeof<Sample>() * <i32>centre);
    const right = texelAt<Sample>(row + 4 * sizeof<Sample>() * min(<i32>centre + 1, sourceWidth - 1));
    const rightShare = share * <f32>(centre - floor(centre));
    v128.store(sums, mulAdd(left, all(share - rightShare), mulAdd(right, all(rightShare), v128.load(sums))));
  }
}

/** Adds a source row to the `width` sums of a target row, in which it has `share`. Each gets the area that it covers. */
function addRow<Sample>(row: usize, sourceWidth: i32, share: f32, sums: usize, width: i32): void {
  const size = 4 * sizeof<Sample>();
  if (width > sourceWidth) return addStretchedRow<Sample>(row, sourceWidth, share, sums, width);
  const scale = f32x4.splat(share * (<f32>width / <f32>sourceWidth));
  const end = sums + 16 * width;
  if (sourceWidth === 2 * width) {
    for (; sums < end; sums += 16, row += 2 * size) {
      v128.store(
        sums,
        f32x4.add(v128.load(sums), f32x4.mul(f32x4.add(texelAt<Sample>(row), texelAt<Sample>(row + size)), scale)),
      );
    }
    return;
  }
  // Lengths are in units that make both grids whole: a source texel is `width` across, and a target `sourceWidth`.
  const perUnit: f32 = 1 / <f32>width;
  let carried = f32x4.splat(0);
  for (let room = 0; sums < end; sums += 16) {
    let sum = carried;
    for (room += sourceWidth; room > width; room -= width, row += size) sum = f32x4.add(sum, texelAt<Sample>(row));
    const last = texelAt<Sample>(row);
    sum = f32x4.add(sum, f32x4.mul(last, f32x4.splat(<f32>room * perUnit)));
    room -= width;
    row += size;
    carried = f32x4.mul(last, f32x4.splat(<f32>-room * perUnit));
    v128.store(sums, f32x4.add(v128.load(sums), f32x4.mul(sum, scale)));
  }
}

export function addSourceRow(row: usize, sourceWidth: i32, share: f32, sums: usize, width: i32): void {
  addRow<u8>(row, sourceWidth, share, sums, width);
}

export function addFloatRow(row: usize, sourceWidth: i32, share: f32, sums: usize, width: i32): void {
  addRow<f32>(row, sourceWidth, share, sums, width);
}

function unitNormal(mean: v128): v128 {
  const vector = f32x4.replace_lane(f32x4.sub(mean, f32x4.splat(FULL / 2)), 3, 0);
  const squares = f32x4.mul(vector, vector);
  const length = sqrt(f32x4.extract_lane(squares, 0) + f32x4.extract_lane(squares, 1) + f32x4.extract_lane(squares, 2));
  // Normals that cancel out leave only rounding noise, so they give way to the surface's own normal.
  if (length < FULL / 128) return f32x4(FULL / 2, FULL / 2, FULL, 0);
  return f32x4.add(f32x4.mul(vector, f32x4.splat(FULL / 2 / length)), f32x4.splat(FULL / 2));
}

/** Turns the sums into texels, and clears them for the next row. */
export function finishTargetRow(sums: usize, width: i32, out: usize, isNormalMap: bool): void {
  // Adding 2^23 leaves a whole number in a float's low bits. Alpha is 256 units to a byte, and halves round up.
  const rounder = f32x4(8388608, 8388608, 8388608, 32768.5);
  for (const end = sums + 16 * width; sums < end; sums += 16, out += 4) {
    const sum = v128.load(sums);
    v128.store(sums, f32x4.splat(0));
    let mean = sum;
    if (isWeighted) mean = f32x4.div(sum, f32x4.shuffle(sum, sum, 3, 3, 3, 3));
    else if (isNormalMap) mean = unitNormal(sum);
    const units = f32x4.add(f32x4.shuffle(mean, sum, 0, 1, 2, 7), rounder);
    store<u8>(out, load<u8>(<usize>i16x8.extract_lane_u(units, 0), NEAREST_BYTES));
    store<u8>(out, load<u8>(<usize>i16x8.extract_lane_u(units, 2), NEAREST_BYTES), 1);
    store<u8>(out, load<u8>(<usize>i16x8.extract_lane_u(units, 4), NEAREST_BYTES), 2);
    v128.store8_lane(out, units, 13, 3);
  }
}
