import { type Format, startsWith } from '../../asset/format';
import { reader } from './reader';
import { writer } from './writer';

export const hmeshFormat: Format = {
  id: 'hmesh',
  label: 'Helio mesh',
  kind: 'mesh',
  extensions: ['.hmesh'],
  matches: (head) => startsWith(head, 'MEX1') || startsWith(head, 'MEX2'),
  reader: () => reader,
  output: { extension: '.hmesh', isCookedOnly: true, writer: () => writer },
};
