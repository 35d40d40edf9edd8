import { type Format, startsWith } from '../../asset/format';
import { reader } from './reader';

export const KTX2_MAGIC = '\xabKTX 20\xbb\r\n\x1a\n';

export const ktx2Format: Format = {
  id: 'ktx2',
  label: 'KTX2 texture',
  kind: 'texture',
  extensions: ['.ktx2'],
  matches: (head) => startsWith(head, KTX2_MAGIC),
  reader: () => reader,
};
