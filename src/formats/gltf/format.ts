import type { Format } from '../../asset/format';
import { writer } from './writer';

export const gltfFormat: Format = {
  id: 'gltf',
  label: 'glTF',
  kind: 'mesh',
  matches: () => false,
  reader: () => ({}),
  output: { extension: '.glb', writer: () => writer },
};
