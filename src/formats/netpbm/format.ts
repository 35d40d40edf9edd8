import type { Format } from '../../asset/format';
import { reader } from './reader';

export const netpbmFormat: Format = {
  id: 'netpbm',
  label: 'Netpbm',
  kind: 'texture',
  extensions: ['.ppm', '.pgm', '.pbm', '.pnm', '.pam', '.pfm'],
  textExtensions: ['.ppm', '.pgm', '.pbm', '.pnm'],
  matches(head, hasItsName) {
    // A byte-order mark and the zero halves of UTF-16 are passed over.
    const start = String.fromCharCode(...head.subarray(0, 64).filter((byte) => byte > 0 && byte < 0x80));
    return (hasItsName ? /^\s*P[1-7Ff]/ : /^P[1-7Ff]\s+[#\dA-Z]/).test(start);
  },
  reader: () => reader,
};
