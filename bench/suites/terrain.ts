// No other program that runs here reads these files, so there is no peer.
import { parseTerrain } from '../../src/homm5/terrain/parse';
import { topView } from '../../src/homm5/terrain/topView';
import { writeTerrain } from '../../src/homm5/terrain/write';
import { bake } from '../../src/homm5/ground/light';
import { groundMesh } from '../../src/homm5/ground/mesh';
import { wireGround } from '../../src/homm5/viewer/ground';
import { patchwork } from '../inputs/island';
import { bestOf, type Suite } from '../suite';

const RUNS = 5;
const TOP_VIEW_SIDE = 1024;
const SIZES = [
  [40, 4],
  [136, 20],
  [320, 48],
];

export const run: Suite = async function* () {
  for (const [tiles, layerCount] of SIZES) {
    const input = `${tiles} tiles, ${layerCount} layers`;
    const bytes = patchwork(tiles, layerCount);
    const terrain = parseTerrain(bytes, 'GroundTerrain.bin');
    const time = async (work: string, job: () => unknown) => ({
      work,
      input,
      unit: 'ms' as const,
      value: await bestOf(RUNS, job),
    });
    yield await time('Parse a terrain', () => parseTerrain(bytes, 'GroundTerrain.bin'));
    yield await time('Write a terrain back', () => writeTerrain(terrain, bytes));
    yield await time('Composite the layers', () => wireGround({ ...terrain })); // A copy, since the result is remembered.
    yield await time('Light and mesh the ground', () => groundMesh(terrain, bake(terrain)));
    yield await time(`Top view of ${TOP_VIEW_SIDE} pixels`, () => topView(terrain, TOP_VIEW_SIDE / tiles));
  }
};
