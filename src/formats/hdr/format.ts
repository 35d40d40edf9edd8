import { type Format, startsWith } from '../../asset/format';
import { reader } from './reader';

export const hdrFormat: Format = {
  id: 'hdr',
  label: 'Radiance HDR',
  kind: 'texture',
  extensions: ['.hdr'],
  // The mark is followed by the name of the program that wrote the file.
  matches: (head, hasItsName) =>
    (hasItsName ? ['#?'] : ['#?RADIANCE', '#?RGBE']).some((magic) => startsWith(head, magic)),
  reader: () => reader,
};
