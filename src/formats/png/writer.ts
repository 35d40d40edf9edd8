import { PNG } from 'pngjs';
import type { RgbaImage } from '../../asset/texture';
import { asBuffer } from '../imageCodec';

/** One good filter, rather than trying all five on each row. */
const PAETH_FILTER = 4;

/** 8-bit RGBA. */
export function encodePng({ width, height, data }: RgbaImage): Uint8Array {
  const image = { width, height, data: asBuffer(data) } as PNG;
  return new Uint8Array(PNG.sync.write(image, { filterType: PAETH_FILTER }));
}
