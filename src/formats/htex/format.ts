import { type Format, startsWith } from '../../asset/format';
import { HTEX_FORMATS } from './header';
import { reader } from './reader';
import { writer } from './writer';

export const htexFormat: Format = {
  id: 'htex',
  label: 'Helio texture',
  kind: 'texture',
  extensions: ['.htex'],
  matches: (head) => startsWith(head, 'HEX1'),
  reader: () => reader,
  output: { extension: '.htex', pixelFormats: HTEX_FORMATS, hasMips: true, isCookedOnly: true, writer: () => writer },
};
