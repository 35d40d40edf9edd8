// What 1.0.0 stored for its users must open whole, and cook again.
import { createHash } from 'node:crypto';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'pathe';
import { expect, test } from 'vitest';
import { ROOT } from '../../../scripts/project';
import { toRgba8 } from '../../../src/texture/pixels';
import { openPath } from '../../support/assets';
import { tempFolder } from '../../support/files';
import { cook } from './cook';

const RELEASED = join(ROOT, 'test/released/1.0.0');
const { files } = JSON.parse(readFileSync(join(RELEASED, 'outputs.json'), 'utf8'));

test.for(Object.entries(files))('%s of 1.0.0 opens whole', async ([name, expected]) => {
  const { asset, diagnostics } = await openPath(join(RELEASED, name));
  expect(diagnostics).toEqual([]);
  expect(
    asset.kind === 'mesh'
      ? {
          vertexCount: asset.positions.length / 3,
          triangleCount: asset.triangles.length / 3,
          materials: asset.materials.map((material) => material.name),
          textured: asset.materials.filter(({ maps }) => maps.diffuse?.path).length,
        }
      : {
          width: asset.width,
          height: asset.height,
          mipCount: asset.surfaces[0].length,
          pixelFormat: asset.storedAs,
          rgbaSha256: createHash('sha256').update(toRgba8(asset).data).digest('hex'),
        },
  ).toEqual(expected);
});

test('a project of 1.0.0 cooks again with no flag', async () => {
  const folder = tempFolder();
  cpSync(join(RELEASED, 'project'), folder, { recursive: true });
  const { results, diagnostics } = await cook(folder);
  expect(diagnostics).toEqual([]);
  expect(results.map(({ state }) => state)).toEqual(Object.keys(files).map(() => 'fresh'));
  expect(new Set(Object.values((await cook(folder, { check: true })).outcomes))).toEqual(new Set(['unchanged']));
});
