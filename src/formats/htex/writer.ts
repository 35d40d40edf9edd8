import { AssetError } from '../../asset/diagnostics';
import type { FormatWriter } from '../../asset/format';
import type { Texture } from '../../asset/texture';
import { dataView } from '../../io/byteSource';
import { storedBytes, writableFormat } from '../surfaces/writer';
import { AT, HTEX_FORMATS, LINEAR_FLAG, MAGIC, PREMULTIPLIED_FLAG } from './header';

export function writeHtex(texture: Texture): Uint8Array {
  const { width, height, linear, isPremultiplied, isCube, surfaces } = texture;
  if (surfaces.length > 1) {
    const found = isCube ? 'is a cube map' : `has ${surfaces.length} layers`;
    throw new AssetError(`A .htex holds one picture, but this texture ${found}. Choose the container dds or ktx2.`);
  }
  const format = writableFormat(texture, '.htex', HTEX_FORMATS);
  const mips = surfaces[0].map((mip) => storedBytes(format, mip));
  let offset = AT.offsets + 4 * mips.length;
  const file = new Uint8Array(mips.reduce((size, mip) => size + mip.length, offset));
  const view = dataView(file);
  file.set(new TextEncoder().encode(MAGIC));
  view.setUint16(AT.width, width, true);
  view.setUint16(AT.height, height, true);
  file[AT.format] = HTEX_FORMATS.indexOf(format);
  file[AT.mipCount] = mips.length;
  file[AT.flags] = (linear ? LINEAR_FLAG : 0) | (isPremultiplied ? PREMULTIPLIED_FLAG : 0);
  for (const [index, mip] of mips.entries()) {
    view.setUint32(AT.offsets + 4 * index, offset, true);
    file.set(mip, offset);
    offset += mip.length;
  }
  return file;
}

export const writer: FormatWriter<Texture> = { encodeBytes: writeHtex };
