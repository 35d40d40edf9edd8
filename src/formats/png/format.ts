import { type Format, startsWith } from '../../asset/format';
import { reader } from './reader';
import { writer } from './writer';

export const pngFormat: Format = {
  id: 'png',
  label: 'PNG',
  kind: 'texture',
  extensions: ['.png'],
  previewedExtensions: ['.png'],
  matches: (head) => startsWith(head, '\x89PNG\r\n\x1a\n'),
  reader: () => reader,
  output: { extension: '.png', pixelFormats: ['rgba8'], writer: () => writer },
};
