import type { Format } from '../../asset/format';
import { decodeText } from '../../io/text';
import { reader } from './reader';

export const plyFormat: Format = {
  id: 'ply',
  label: 'PLY',
  kind: 'mesh',
  extensions: ['.ply'],
  textExtensions: ['.ply'],
  matches: (head) => /^ply[ \t]*[\r\n]/i.test(decodeText(head.subarray(0, 32))),
  reader: () => reader,
};
