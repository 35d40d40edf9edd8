// No other program reads these files, so the peer is a floor: the time to hash or compress the same bytes.
import { createHash } from 'node:crypto';
import { encodePng } from '../../src/formats/png/writer';
import { parseTerrain } from '../../src/homm5/terrain/parse';
import { topView } from '../../src/homm5/terrain/topView';
import { writeTerrain } from '../../src/homm5/terrain/write';
import { bake } from '../../src/homm5/ground/light';
import { groundMesh } from '../../src/homm5/ground/mesh';
import { wireGround } from '../../src/homm5/viewer/ground';
import { makeTerrain } from '../../test/support/terrains';
import { bestOf, type Suite } from '../suite';

const RUNS = 5;
const TOP_VIEW_SIDE = 1024;
const SIZES = [
  [40, 4],
  [136, 20],
  [320, 48],
];

/** Rolling tiers above a sea, with each layer in patches over about a tenth of the map. */
function patchwork(tiles: number, layerCount: number): Uint8Array {
  const wave = (x: number, y: number, phase: number): number => Math.sin(x / 9 + phase * 2) * Math.cos(y / 7 + phase);
  const patches = Array.from({ length: layerCount }, (_, layer) => [
    `Grass/Patch_${layer}`,
    (x: number, y: number) => (layer === 0 ? 255 : Math.min(255, Math.max(0, (wave(x, y, layer) - 0.65) * 2000))),
  ]);
  const flag = (x: number, y: number): number => 16 * Math.round(1.2 + 1.2 * wave(x / 2, y / 2, 0));
  return writeTerrain(makeTerrain({ tilesX: tiles, flag, layers: Object.fromEntries(patches) }));
}

export const run: Suite = async function* () {
  for (const [tiles, layerCount] of SIZES) {
    const input = `${tiles} tiles, ${layerCount} layers`;
    const bytes = patchwork(tiles, layerCount);
    const terrain = parseTerrain(bytes, 'GroundTerrain.bin');
    const image = topView(terrain, TOP_VIEW_SIDE / tiles);
    const hashing = {
      name: 'SHA-256 of the file',
      value: await bestOf(RUNS, () => createHash('sha256').update(bytes).digest()),
    };
    const time = async (work: string, job: () => unknown) => ({
      work,
      input,
      unit: 'ms' as const,
      value: await bestOf(RUNS, job),
    });
    yield { ...(await time('Parse a terrain', () => parseTerrain(bytes, 'GroundTerrain.bin'))), peer: hashing };
    yield { ...(await time('Write a terrain back', () => writeTerrain(terrain, bytes))), peer: hashing };
    yield await time('Composite the layers', () => wireGround({ ...terrain })); // A copy, since the result is remembered.
    yield await time('Light and mesh the ground', () => groundMesh(terrain, bake(terrain)));
    yield {
      ...(await time(`Top view of ${TOP_VIEW_SIDE} pixels`, () => topView(terrain, TOP_VIEW_SIDE / tiles))),
      peer: { name: 'encoding it as PNG', value: await bestOf(2, () => encodePng(image)) },
    };
  }
};
