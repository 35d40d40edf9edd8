import { type Format, hasExtension } from '../../asset/format';

const claimsName = hasExtension('.xdb');

/** White space, byte-order marks and the other half of a UTF-16 unit. */
const LEADING_BYTES = [0x20, 0x09, 0x0a, 0x0d, 0xef, 0xbb, 0xbf, 0xfe, 0xff, 0];

export const xdbFormat: Format = {
  id: 'xdb',
  label: 'HoMM5 XML document',
  claimsName,
  matches: (head, path) => claimsName(path) && head.find((byte) => !LEADING_BYTES.includes(byte)) === '<'.charCodeAt(0),
  load: async () => (await import('./reader')).xdbReader,
};
