import type { TextureFormat } from '../../asset/texture';

export const MAGIC = 'HEX1';

/** Byte offsets of the header's fields. A u32 offset for each mip follows it. */
export const AT = { width: 4, height: 6, format: 8, mipCount: 9, flags: 10, offsets: 16 };

export const LINEAR_FLAG = 1;
export const PREMULTIPLIED_FLAG = 2;

/** By the number in the header. */
export const HTEX_FORMATS: readonly TextureFormat[] = [
  'rgba8',
  'bc1',
  'bc3',
  'etc2-rgb8',
  'etc2-rgba8',
  'bc4',
  'bc5',
  'bc6h',
  'bc7',
  'r16',
  'rgba16f',
];
