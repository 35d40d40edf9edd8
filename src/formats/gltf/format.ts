import { type Format, startsWith } from '../../asset/format';
import { decodeText } from '../../io/text';
import { reader } from './reader';
import { writer } from './writer';

export const gltfFormat: Format = {
  id: 'gltf',
  label: 'glTF',
  kind: 'mesh',
  extensions: ['.gltf', '.glb'],
  previewedExtensions: ['.gltf'],
  textExtensions: ['.gltf'],
  materialExtensions: ['.gltf', '.glb'],
  matches: (head, hasItsName) => startsWith(head, 'glTF') || (hasItsName && /^\s*\{/.test(decodeText(head))),
  reader: () => reader,
  output: { extension: '.glb', hint: 'one file, with its textures and clips inside', writer: () => writer },
};
