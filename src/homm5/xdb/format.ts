import type { Format } from '../../asset/format';
import { decodeText } from '../../io/text';
import { reader } from './reader';

export const xdbFormat: Format = {
  id: 'xdb',
  label: 'HoMM5 XML document',
  kind: 'document',
  extensions: ['.xdb'],
  previewedExtensions: ['.xdb'],
  modelsIn: async (root, files) => (await import('./guidIndex')).modelsIn(root, files),
  hasOwnRoots: true,
  matches: (head, hasItsName) => hasItsName && /^\s*</.test(decodeText(head)),
  reader: () => reader,
};
