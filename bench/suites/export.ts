import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'pathe';
import { MeshStandardMaterial } from 'three';
import { GLTFExporter } from 'three/addons/exporters/GLTFExporter.js';
import { OBJExporter } from 'three/addons/exporters/OBJExporter.js';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';
import { countOf } from '../../src/asset/description';
import { expectKind } from '../../src/catalog/open';
import { exportAsset } from '../../src/export/exportAsset';
import { thumbnailPng } from '../../src/viewers/thumbnail/thumbnail';
import { openPath, testContext } from '../../test/support/assets';
import { sheetObj } from '../../test/support/models';
import { bestOf, cached, type Suite } from '../suite';

/** GLTFExporter reads its own blobs back through the browser's FileReader. */
class BlobReader {
  result?: ArrayBuffer;
  onloadend?: () => void;

  async readAsArrayBuffer(blob: Blob) {
    this.result = await blob.arrayBuffer();
    this.onloadend?.();
  }
}

function load(path: string) {
  const group = new OBJLoader().parse(readFileSync(path, 'utf8'));
  // GLTFExporter warns of any other material.
  for (const mesh of group.children) Object.assign(mesh, { material: new MeshStandardMaterial() });
  return group;
}

const PEERS = {
  obj: {
    name: 'three.js OBJLoader + OBJExporter',
    convert: async (path: string) => new OBJExporter().parse(load(path)),
  },
  glb: {
    name: 'three.js OBJLoader + GLTFExporter',
    convert: async (path: string) =>
      new Uint8Array((await new GLTFExporter().parseAsync(load(path), { binary: true })) as ArrayBuffer),
  },
};

export const run: Suite = async function* () {
  Object.assign(globalThis, { FileReader: BlobReader });
  for (const [side, runs] of [
    [50, 7],
    [160, 3],
    [506, 1],
  ]) {
    const source = await cached(`sheet-${side}.obj`, (path) => writeFileSync(path, sheetObj(side)));
    const input = countOf(2 * side * side, 'triangle');
    for (const [format, { name, convert }] of Object.entries(PEERS)) {
      const target = join(dirname(source), `exported.${format}`);
      const value = await bestOf(runs, () => exportAsset({ source, target, force: true }, testContext()));
      const peer = await bestOf(runs, async () => writeFileSync(target, await convert(source)));
      yield {
        work: `Export OBJ as ${format.toUpperCase()}`,
        input,
        value,
        unit: 'ms',
        peer: { name, value: peer },
        target: { minRatio: 2 },
      };
    }
    const model = expectKind(await openPath(source), 'mesh');
    yield {
      work: 'Model thumbnail, 128 px',
      input,
      value: await bestOf(3, () => thumbnailPng(model, 128, testContext())),
      unit: 'ms',
    };
  }
};
