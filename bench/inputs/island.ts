import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'pathe';
import { terrainBytes } from '../../scripts/samples/gameData';
import { SURFACE } from '../../scripts/samples/island';
import { cached } from '../suite';

/** A GroundTerrain.bin, alone in its folder, of the sample island repeated to this size. */
export async function islandTerrain(tiles: number): Promise<string> {
  const folder = await cached(`island-${tiles}`, (path) => {
    mkdirSync(path);
    writeFileSync(join(path, 'GroundTerrain.bin'), terrainBytes(SURFACE, tiles));
  });
  return join(folder, 'GroundTerrain.bin');
}
