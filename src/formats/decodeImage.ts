import { AssetError, type Diagnostic } from '../asset/diagnostics';
import { claimsName, type Format, HEAD_BYTES } from '../asset/format';
import type { Texture } from '../asset/texture';
import { bmpCodec } from './bmp/reader';
import { bmpFormat } from './bmp/format';
import { decodeWith } from './imageCodec';
import { jpegCodec } from './jpeg/reader';
import { jpegFormat } from './jpeg/format';
import { decodeNetpbm } from './netpbm/decode';
import { netpbmFormat } from './netpbm/format';
import { pngCodec } from './png/reader';
import { pngFormat } from './png/format';
import { tgaCodec } from './tga/reader';
import { tgaFormat } from './tga/format';

/** The formats that source art comes in. */
const SOURCE_IMAGES: { format: Format; decode: (bytes: Uint8Array, diagnostics: Diagnostic[]) => Texture }[] = [
  { format: netpbmFormat, decode: decodeNetpbm },
  { format: pngFormat, decode: (bytes) => decodeWith(pngCodec, bytes) },
  { format: jpegFormat, decode: (bytes) => decodeWith(jpegCodec, bytes) },
  { format: bmpFormat, decode: (bytes) => decodeWith(bmpCodec, bytes) },
  { format: tgaFormat, decode: (bytes) => decodeWith(tgaCodec, bytes) },
];

export const SOURCE_IMAGE_EXTENSIONS = SOURCE_IMAGES.flatMap(({ format }) => format.extensions ?? []);

/**
 * Decodes a source image in memory. A file that is cut short or has samples out of range still gives a picture, with
 * an error in `diagnostics`.
 */
export function decodeImage(bytes: Uint8Array, path: string, diagnostics: Diagnostic[]): Texture {
  const head = bytes.subarray(0, HEAD_BYTES);
  const found = SOURCE_IMAGES.find(({ format }) => format.matches(head, claimsName(format, path)));
  if (found) return found.decode(bytes, diagnostics);
  if (bytes.length === 0) throw new AssetError('The file is empty.');
  const labels = SOURCE_IMAGES.map(({ format }) => format.label).join(', ');
  throw new AssetError(`This is not an image in a source format. Save it as one of ${labels}.`, { offset: 0 });
}
