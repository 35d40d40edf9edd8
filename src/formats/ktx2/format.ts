import { type Format, startsWith } from '../../asset/format';
import { TEXTURE_FORMATS } from '../../asset/texture';
import { reader } from './reader';
import { writer } from './writer';

export const ktx2Format: Format = {
  id: 'ktx2',
  label: 'KTX2 texture',
  kind: 'texture',
  extensions: ['.ktx2'],
  matches: (head) => startsWith(head, '\xabKTX 20\xbb\r\n\x1a\n'),
  reader: () => reader,
  output: {
    extension: '.ktx2',
    hint: 'Compressed, with mips',
    pixelFormats: TEXTURE_FORMATS,
    hasMips: true,
    writer: () => writer,
  },
};
