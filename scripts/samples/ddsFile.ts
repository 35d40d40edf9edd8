import type { RgbaImage } from '../../src/asset/texture';
import { encodeBlocks } from '../../src/texture/encode';
import { mipChain } from '../../src/texture/mips';
import { usesAlpha } from '../../src/texture/rgba';

/** DXT1, or DXT5 where alpha is used, with mips. */
export function ddsBytes(image: RgbaImage): Uint8Array {
  const hasAlpha = usesAlpha(image);
  const mips = mipChain(image).map((mip) => encodeBlocks(mip, hasAlpha ? 'bc3' : 'bc1'));
  const header = new Uint32Array(32);
  const fourCc = (letters: string) => Buffer.from(letters).readUInt32LE();
  header.set([fourCc('DDS '), 124, 0xa1007, image.height, image.width, mips[0].length, 0, mips.length]);
  header.set([32, 4, fourCc(hasAlpha ? 'DXT5' : 'DXT1')], 19);
  header[27] = 0x401008; // A texture with mips.
  return new Uint8Array(Buffer.concat([new Uint8Array(header.buffer), ...mips]));
}
