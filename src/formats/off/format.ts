import type { Format } from '../../asset/format';
import { decodeText } from '../../io/text';
import { reader } from './reader';

export const offFormat: Format = {
  id: 'off',
  label: 'OFF',
  kind: 'mesh',
  extensions: ['.off'],
  textExtensions: ['.off'],
  /** The keyword is optional, so any text with the name goes to the parser. */
  matches(head, hasItsName) {
    const text = decodeText(head);
    return /^(ST)?C?N?OFF\s+(#|\d+\s+\d)/.test(text) || (hasItsName && /^\s*(#|\d|\w*OFF)/.test(text));
  },
  reader: () => reader,
};
