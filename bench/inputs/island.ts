import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'pathe';
import { terrainBytes } from '../../scripts/samples/gameData';
import { SURFACE } from '../../scripts/samples/island';
import { ROOT } from '../../scripts/project';
import { writeTerrain } from '../../src/homm5/terrain/write';
import { printDocument } from '../../src/homm5/xdb/write';
import { makeTerrain } from '../../test/support/terrains';
import { cached } from '../suite';

/** A GroundTerrain.bin, alone in its folder, of the sample island repeated to this size. */
export async function islandTerrain(tiles: number): Promise<string> {
  const folder = await cached(`island-${tiles}`, (path) => {
    mkdirSync(path);
    writeFileSync(join(path, 'GroundTerrain.bin'), terrainBytes(SURFACE, tiles));
  });
  return join(folder, 'GroundTerrain.bin');
}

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

/** The samples' data root with a patchwork map whose layers have textures, and whose objects stand on a lattice. */
export async function crowdedMap(tiles: number, layerCount: number, objectsPerSide: number): Promise<string> {
  const root = await cached(`crowded-${tiles}-${layerCount}-${objectsPerSide}`, (path) => {
    cpSync(join(ROOT, 'samples/homm5'), path, { recursive: true });
    const tileFolder = join(path, 'MapObjects/_(AdvMapTile)/Grass');
    for (let layer = 0; layer < layerCount; layer++)
      cpSync(join(tileFolder, `${['Grass', 'Meadow', 'Moss'][layer % 3]}.xdb`), join(tileFolder, `Patch_${layer}.xdb`));
    const objects = Array.from({ length: objectsPerSide ** 2 }, (_, index) => {
      const [x, y] = [index % objectsPerSide, Math.floor(index / objectsPerSide)].map((at) =>
        Math.floor((at * tiles) / objectsPerSide),
      );
      const href = `/MapObjects/${['Pine', 'Boulder', 'Oak'][index % 3]}.(AdvMapStaticShared).xdb#xpointer(/AdvMapStaticShared)`;
      const AdvMapStatic = { Pos: { x, y, z: 0 }, Rot: 0, Floor: 0, Name: '', Shared: { href }, ScalePercent: 100 };
      return { href: '#n:inline(AdvMapStatic)', id: `item_${index}`, AdvMapStatic };
    });
    const folder = join(path, 'Maps/Crowded');
    mkdirSync(folder);
    writeFileSync(join(folder, 'GroundTerrain.bin'), patchwork(tiles, layerCount));
    writeFileSync(
      join(folder, 'map.xdb'),
      printDocument('AdvMapDesc', { objects, GroundTerrainFileName: { href: 'GroundTerrain.bin' } }),
    );
  });
  return join(root, 'Maps/Crowded/map.xdb');
}
