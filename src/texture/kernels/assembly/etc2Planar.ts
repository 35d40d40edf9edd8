// The planar mode: a gradient from the block's origin to a colour four texels right of it and one four texels below.
import { bestError, HALF, HALVES, inRangeByte, keep, overflowingByte, weighedSums } from './etc2Block';
import { clamp, squares, sumLanes, widen } from './lanes';

/** The ideal origin, right and bottom colours, each an f32x4. */
const CORNERS = memory.data(48, 16);
/** By channel, the levels of the three corners, from the lowest byte up. */
const LEVELS = memory.data(12, 4);

function blockSums(leftWeights: v128, rightWeights: v128): v128 {
  return f32x4.convert_i32x4_s(i32x4.add(weighedSums(HALVES, leftWeights), weighedSums(HALVES + HALF, rightWeights)));
}

/** Fits CORNERS by least squares, and gives the error before any rounding. */
function fitCorners(): f32 {
  const down = i16x8(-3, -1, 1, 3, -3, -1, 1, 3);
  const mean = f32x4.mul(blockSums(i16x8.splat(1), i16x8.splat(1)), f32x4.splat(0.0625));
  const slopeX = f32x4.mul(
    blockSums(i16x8(-3, -3, -3, -3, -1, -1, -1, -1), i16x8(1, 1, 1, 1, 3, 3, 3, 3)),
    f32x4.splat(0.025),
  );
  const slopeY = f32x4.mul(blockSums(down, down), f32x4.splat(0.025));
  const origin = f32x4.sub(mean, f32x4.mul(f32x4.add(slopeX, slopeY), f32x4.splat(1.5)));
  v128.store(CORNERS, origin);
  v128.store(CORNERS, f32x4.add(origin, f32x4.mul(slopeX, f32x4.splat(4))), 16);
  v128.store(CORNERS, f32x4.add(origin, f32x4.mul(slopeY, f32x4.splat(4))), 32);

  let energy = i32x4.splat(0);
  for (let at = HALVES; at < HALVES + 48; at += 16)
    energy = i32x4.add(energy, i32x4.add(squares(v128.load(at)), squares(v128.load(at + HALF))));
  const slopes = f32x4.add(f32x4.mul(slopeX, slopeX), f32x4.mul(slopeY, slopeY));
  const explained = f32x4.add(f32x4.mul(f32x4.mul(mean, mean), f32x4.splat(16)), f32x4.mul(slopes, f32x4.splat(20)));
  return (
    <f32>sumLanes(energy) -
    f32x4.extract_lane(explained, 0) -
    f32x4.extract_lane(explained, 1) -
    f32x4.extract_lane(explained, 2)
  );
}

function sideError(texels: usize, quarters: v128): v128 {
  const decoded = i16x8.min_s(i16x8.max_s(i16x8.shr_s(quarters, 2), i16x8.splat(0)), i16x8.splat(255));
  return squares(i16x8.sub(decoded, v128.load(texels)));
}

function channelError(channel: i32, origin: i32, right: i32, bottom: i32): i32 {
  const across = i16x8.splat(<i16>(right - origin));
  const down = i16x8.mul(i16x8.splat(<i16>(bottom - origin)), i16x8(0, 1, 2, 3, 0, 1, 2, 3));
  const left = i16x8.add(
    i16x8.add(i16x8.splat(<i16>(4 * origin + 2)), down),
    i16x8.mul(across, i16x8(0, 0, 0, 0, 1, 1, 1, 1)),
  );
  const texels = HALVES + 16 * channel;
  return sumLanes(i32x4.add(sideError(texels, left), sideError(texels + HALF, i16x8.add(left, i16x8.shl(across, 1)))));
}

function levelBelow(corner: i32, channel: i32, top: i32): i32 {
  return clamp(<i32>((load<f32>(CORNERS + 16 * corner + 4 * channel) * <f32>top) / 255), 0, top - 1);
}

/** Tries the level on each side of each corner. A flat block only tries equal corners, so that it stays flat. */
function fitChannel(channel: i32, isFlat: bool): i32 {
  const bits = channel === 1 ? 7 : 6;
  const top = (1 << bits) - 1;
  const below = levelBelow(0, channel, top) | (levelBelow(1, channel, top) << 8) | (levelBelow(2, channel, top) << 16);
  let best = i32.MAX_VALUE;
  for (let choice = 0; choice < 8; choice += isFlat ? 7 : 1) {
    const levels = below + ((choice * 0x4081) & 0x010101);
    const error = channelError(
      channel,
      widen(levels & 255, bits),
      widen((levels >> 8) & 255, bits),
      widen(levels >> 16, bits),
    );
    if (error >= best) continue;
    best = error;
    store<i32>(LEVELS + 4 * channel, levels);
  }
  return best;
}

function level(channel: usize, corner: usize): i32 {
  return load<u8>(LEVELS + 4 * channel + corner);
}

export function tryPlanar(isFlat: bool): void {
  if (fitCorners() > <f32>bestError) return;
  const error = fitChannel(0, isFlat) + fitChannel(1, isFlat) + fitChannel(2, isFlat);
  if (error > bestError) return;
  const green = level(1, 0);
  const blue = level(2, 0);
  const rightRed = level(0, 1);
  const high =
    (inRangeByte((level(0, 0) << 1) | (green >> 6)) << 24) |
    (inRangeByte(((green & 63) << 1) | (blue >> 5)) << 16) |
    (overflowingByte((blue >> 1) & 15) << 8) |
    (((blue & 1) << 7) | ((rightRed >> 1) << 2) | 2 | (rightRed & 1));
  keep(error, high, (level(1, 1) << 25) | (level(2, 1) << 19) | (level(0, 2) << 13) | (level(1, 2) << 6) | level(2, 2));
}
