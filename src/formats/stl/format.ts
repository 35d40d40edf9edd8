import type { Format } from '../../asset/format';
import { decodeText } from '../../io/text';
import { reader } from './reader';

export const stlFormat: Format = {
  id: 'stl',
  label: 'STL',
  kind: 'mesh',
  extensions: ['.stl'],
  textExtensions: ['.stl'],
  /** The binary kind has no magic number, and starts with any 80 bytes. */
  matches: (head, hasItsName) =>
    (hasItsName && head.length > 0) || /^solid\b.*[\r\n]\s*facet normal/.test(decodeText(head)),
  reader: () => reader,
};
