import { AssetError, type Diagnostic } from '../asset/diagnostics';
import { HEAD_BYTES } from '../asset/format';
import type { Texture } from '../asset/texture';
import { bmpCodec } from './bmp/decode';
import { bmpFormat } from './bmp/format';
import { decodeWith } from './imageCodec';
import { jpegCodec } from './jpeg/decode';
import { jpegFormat } from './jpeg/format';
import { decodeNetpbm } from './netpbm/decode';
import { netpbmFormat } from './netpbm/format';
import { pngCodec } from './png/decode';
import { pngFormat } from './png/format';
import { tgaCodec } from './tga/decode';
import { tgaFormat } from './tga/format';

/**
 * Decodes a source image in memory. A file that is cut short or has samples out of range still gives a picture, with
 * an error in `diagnostics`.
 */
export function decodeImage(bytes: Uint8Array, path: string, diagnostics: Diagnostic[]): Texture {
  const head = bytes.subarray(0, HEAD_BYTES);
  if (netpbmFormat.matches(head, path)) return decodeNetpbm(bytes, diagnostics);
  if (pngFormat.matches(head, path)) return decodeWith(pngCodec, bytes);
  if (jpegFormat.matches(head, path)) return decodeWith(jpegCodec, bytes);
  if (bmpFormat.matches(head, path)) return decodeWith(bmpCodec, bytes);
  if (tgaFormat.matches(head, path)) return decodeWith(tgaCodec, bytes);
  if (bytes.length === 0) throw new AssetError('The file is empty.');
  throw new AssetError('This is not a netpbm, PNG, JPEG, TGA or BMP image. Save it as one of those.', { offset: 0 });
}
