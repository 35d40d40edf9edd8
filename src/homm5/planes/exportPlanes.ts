import { join } from 'pathe';
import { hasArchiveName } from '../../formats/zip/archiveNames';
import { AssetError } from '../../asset/diagnostics';
import { parseTerrain } from '../terrain/parse';
import { PLANE_FILES } from '../terrain/names';
import { type FileContent, type FileSystem, readFile, writeFile } from '../../io/fileSystem';
import { type Manifest, terrainReference } from './manifest';
import { encodePlane } from './planeImage';
import { chooseHeightScale, layerImageName, PLANE_NAMES, planePixels } from './planes';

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
  const pixels = planePixels(terrain, heightScale);
  const manifest: Manifest = {
    version: 1,
    ...terrainReference(folder, terrainPath),
    floor: terrain.floor,
    heightScale,
    layers: terrain.layers.map(({ path }, index) => ({ image: layerImageName(index, path), tile: path })),
  };

  // The manifest comes last, so that a folder that has one is whole.
  const outputs = new Map<string, FileContent>([
    [PLANE_FILES.original, original],
    ...PLANE_NAMES.map((name) => [`${name}.png`, encodePlane(pixels[name])] as const),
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
