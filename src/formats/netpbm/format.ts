import { type Format, hasExtension } from '../../asset/format';

const claimsName = hasExtension('.ppm', '.pgm', '.pbm', '.pnm', '.pam', '.pfm');

export const netpbmFormat: Format = {
  id: 'netpbm',
  label: 'Netpbm',
  claimsName,
  matches(head, path) {
    // A byte-order mark and the zero halves of UTF-16 are passed over.
    const start = String.fromCharCode(...head.subarray(0, 64).filter((byte) => byte > 0 && byte < 0x80));
    return (claimsName(path) ? /^\s*P[1-7Ff]/ : /^P[1-7Ff]\s+[#\dA-Z]/).test(start);
  },
  load: async () => (await import('./reader')).reader,
};
