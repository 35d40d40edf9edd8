import { loadChannel, packColour, spreadColour } from './lanes';

/**
 * A block has few colours to spend. Where only some of its texels can be seen, the others take their mean colour, so
 * that whatever a paint program left under alpha 0 does not tint them.
 */
export function fillHiddenRow(strip: usize, stride: usize, blockCount: i32): void {
  for (let block = strip; block < strip + 16 * blockCount; block += 16) {
    const hidden = i8x16.bitmask(i8x16.eq(loadChannel(block, stride, 3), i8x16.splat(0)));
    if (hidden === 0 || hidden === 0xffff) continue;
    let sum = i32x4.splat(0);
    let weight = 0;
    for (let texel = 0; texel < 16; texel++) {
      const colour = load<i32>(texelAt(block, stride, texel));
      sum = i32x4.add(sum, i32x4.mul(spreadColour(colour), i32x4.splat(colour >>> 24)));
      weight += colour >>> 24;
    }
    const mean = f32x4.nearest(f32x4.div(f32x4.convert_i32x4_s(sum), f32x4.splat(<f32>weight)));
    const fill = packColour(i32x4.trunc_sat_f32x4_s(mean)) & 0xffffff;
    for (let texel = 0; texel < 16; texel++) if ((hidden >> texel) & 1) store<i32>(texelAt(block, stride, texel), fill);
  }
}

function texelAt(block: usize, stride: usize, texel: i32): usize {
  return block + stride * (texel >> 2) + 4 * (texel & 3);
}
