import { readFileSync, statSync } from 'node:fs';
import { NodeIO } from '@gltf-transform/core';
import { PLYLoader } from 'three/addons/loaders/PLYLoader.js';
import { STLLoader } from 'three/addons/loaders/STLLoader.js';
import { formatBytes, formatCount } from '../../src/asset/description';
import { expectKind } from '../../src/catalog/open';
import { openPath } from '../../test/support/assets';
import {
  binaryPlyFile,
  CLOUD_POINTS,
  cloudPlyFile,
  glbFile,
  MESH_TRIANGLES,
  stlFile,
  textPlyFile,
} from '../inputs/meshes';
import { bestOfBoth, type Row } from '../suite';

const bufferOf = (path: string) => readFileSync(path).buffer;
const PEERS = {
  'three.js PLYLoader': (path: string) => new PLYLoader().parse(bufferOf(path)),
  'three.js STLLoader': (path: string) => new STLLoader().parse(bufferOf(path)),
  'glTF Transform': (path: string) => new NodeIO().read(path),
};

export async function* run(): AsyncGenerator<Row> {
  const triangles = `${formatCount(MESH_TRIANGLES)} triangles`;
  const cases = [
    [`Binary PLY, ${triangles}`, binaryPlyFile, 'three.js PLYLoader', 2],
    [`Text PLY, ${triangles}`, textPlyFile, 'three.js PLYLoader', 5],
    [`Binary PLY, ${formatCount(CLOUD_POINTS)} coloured points`, cloudPlyFile, 'three.js PLYLoader', 2],
    [`Binary STL, ${triangles}`, stlFile, 'three.js STLLoader', 1 / 1.3],
    [`GLB, ${triangles}`, glbFile, 'glTF Transform', 1 / 1.3],
  ] as const;
  for (const [label, make, name, minRatio] of cases) {
    const path = await make();
    const [value, theirs] = await bestOfBoth(
      3,
      async () => expectKind(await openPath(path), 'mesh'),
      () => PEERS[name](path),
    );
    const input = `${label}, ${formatBytes(statSync(path).size)}`;
    yield {
      work: 'Read a model from its file',
      input,
      value,
      unit: 'ms',
      peer: { name, value: theirs },
      target: { minRatio },
    };
  }
}
