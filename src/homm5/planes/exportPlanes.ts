import { join, relative } from 'pathe';
import { hasArchiveName } from '../../formats/zip/archiveNames';
import { AssetError } from '../../asset/diagnostics';
import { parseTerrain } from '../terrain/parse';
import { PLANE_FILES } from '../terrain/format';
import { type FileContent, type FileSystem, readFile, writeFile } from '../../io/fileSystem';
import type { Manifest } from './manifest';
import { encodePlane, type Pixels } from './planeImage';
import { chooseHeightScale, layerImageName, planePixels } from './planes';

export interface ExportRequest {
  terrainPath: string;
  folder: string;
  /** Replace an earlier export, with whatever was painted on it. */
  force?: boolean;
}

/** Gives the names of the files that it wrote. */
export async function exportPlanes(
  { terrainPath, folder, force }: ExportRequest,
  files: FileSystem,
): Promise<string[]> {
  if (/\.xdb$/i.test(terrainPath))
    throw new AssetError('Planes come from one floor. Name the map’s GroundTerrain.bin or UndergroundTerrain.bin.');
  if (hasArchiveName(terrainPath))
    throw new AssetError('This is an archive. Add the path of its GroundTerrain.bin, as helio ls lists it.');
  const original = await readFile(files, terrainPath);
  const terrain = parseTerrain(original, terrainPath);
  const heightScale = chooseHeightScale(terrain);
  const manifest: Manifest = {
    version: 1,
    terrain: relative(folder, terrainPath),
    floor: terrain.floor,
    heightScale,
    layers: terrain.layers.map(({ path }, index) => ({ image: layerImageName(index, path), tile: path })),
  };

  // The manifest comes last, so that a folder that has one is whole.
  const outputs = new Map<string, FileContent>([
    [PLANE_FILES.original, original],
    ...Object.entries<Pixels>(planePixels(terrain, heightScale)).map(
      ([name, plane]) => [`${name}.png`, encodePlane(plane)] as const,
    ),
    ...terrain.layers.map(({ weights }, index) => [manifest.layers[index].image, encodePlane(weights)] as const),
    [PLANE_FILES.manifest, `${JSON.stringify(manifest, null, 2)}\n`],
  ]);
  const present = new Set((await files.list(folder)).map(({ name }) => name.toLowerCase()));
  const taken = [...outputs.keys()].findLast((name) => present.has(name));
  if (taken !== undefined && !force) {
    throw new AssetError(
      `The folder already has a ${taken}, and its images may hold your painting. Choose another folder, or add --force.`,
      { file: folder },
    );
  }
  for (const [name, content] of outputs) await writeFile(files, join(folder, name), content);
  return [...outputs.keys()];
}
