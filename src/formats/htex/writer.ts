import type { FormatWriter } from '../../asset/format';
import type { Texture } from '../../asset/texture';
import { dataView } from '../../io/byteSource';
import type { TextureFormat } from '../../texture/codecs';
import { AT, HTEX_FORMATS, LINEAR_FLAG, MAGIC } from './header';

export function writeHtex({ width, height, pixelFormat, linear, surfaces }: Texture): Uint8Array {
  const mips = surfaces[0].map(({ data }) => data);
  let offset = AT.offsets + 4 * mips.length;
  const file = new Uint8Array(mips.reduce((size, mip) => size + mip.length, offset));
  const view = dataView(file);
  file.set(new TextEncoder().encode(MAGIC));
  view.setUint16(AT.width, width, true);
  view.setUint16(AT.height, height, true);
  file[AT.format] = HTEX_FORMATS.indexOf(pixelFormat as TextureFormat);
  file[AT.mipCount] = mips.length;
  file[AT.flags] = linear ? LINEAR_FLAG : 0;
  for (const [index, mip] of mips.entries()) {
    view.setUint32(AT.offsets + 4 * index, offset, true);
    file.set(mip, offset);
    offset += mip.length;
  }
  return file;
}

export const writer: FormatWriter<Texture> = { encodeBytes: writeHtex };
