import { dataView } from '../../io/byteSource';
import { AT, HTEX_FORMATS, type HtexFormat, LINEAR_FLAG, MAGIC } from './header';

interface HtexContent {
  width: number;
  height: number;
  format: HtexFormat;
  linear: boolean;
  /** Encoded, largest first. */
  mips: readonly Uint8Array[];
}

export function writeHtex({ width, height, format, linear, mips }: HtexContent): Uint8Array {
  let offset = AT.offsets + 4 * mips.length;
  const file = new Uint8Array(mips.reduce((size, mip) => size + mip.length, offset));
  const view = dataView(file);
  file.set(new TextEncoder().encode(MAGIC));
  view.setUint16(AT.width, width, true);
  view.setUint16(AT.height, height, true);
  file[AT.format] = HTEX_FORMATS.indexOf(format);
  file[AT.mipCount] = mips.length;
  file[AT.flags] = linear ? LINEAR_FLAG : 0;
  for (const [index, mip] of mips.entries()) {
    view.setUint32(AT.offsets + 4 * index, offset, true);
    file.set(mip, offset);
    offset += mip.length;
  }
  return file;
}
