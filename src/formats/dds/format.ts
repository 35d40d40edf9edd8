import { type Format, startsWith } from '../../asset/format';
import { TEXTURE_FORMATS } from '../../asset/texture';
import { reader } from './reader';
import { writer } from './writer';

export const ddsFormat: Format = {
  id: 'dds',
  label: 'DDS texture',
  kind: 'texture',
  extensions: ['.dds'],
  matches: (head) => startsWith(head, 'DDS '),
  reader: () => reader,
  output: {
    extension: '.dds',
    hint: 'Compressed, with mips',
    pixelFormats: TEXTURE_FORMATS.filter((format) => !format.startsWith('etc')),
    hasMips: true,
    writer: () => writer,
  },
};
