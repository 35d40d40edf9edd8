import { plainStorage, type Storage } from '../surfaces/layout';

export const MAGIC = 'HEX1';

/** Byte offsets of the header's fields. A u32 offset for each mip follows it. */
export const AT = { width: 4, height: 6, format: 8, mipCount: 9, flags: 10, offsets: 16 };

export const LINEAR_FLAG = 1;

/** By the number in the header. */
export const HTEX_FORMATS = ['rgba8', 'bc1', 'bc3', 'etc2-rgb8', 'etc2-rgba8'] as const;

export type HtexFormat = (typeof HTEX_FORMATS)[number];

export function formatName(format: HtexFormat): string {
  return format.toUpperCase().replace('-', ' ');
}

export function storageOf(format: HtexFormat, linear: boolean): Storage {
  // Alpha makes a texture BC3, so BC1 is opaque here.
  return { ...plainStorage(format, formatName(format)), linear, ...(format === 'bc1' && { channels: 'rgb' }) };
}
