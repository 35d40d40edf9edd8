import type { Format } from '../../asset/format';
import { reader } from './reader';

/** White space, byte-order marks and the other half of a UTF-16 unit. */
const LEADING_BYTES = [0x20, 0x09, 0x0a, 0x0d, 0xef, 0xbb, 0xbf, 0xfe, 0xff, 0];

export const xdbFormat: Format = {
  id: 'xdb',
  label: 'HoMM5 XML document',
  kind: 'document',
  extensions: ['.xdb'],
  previewedExtensions: ['.xdb'],
  matches: (head, hasItsName) => hasItsName && head.find((byte) => !LEADING_BYTES.includes(byte)) === '<'.charCodeAt(0),
  reader: () => reader,
};
