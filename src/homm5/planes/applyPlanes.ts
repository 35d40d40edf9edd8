// Turns painted images into a terrain that differs from the original only where they do, and by the ground rules.
import { join } from 'pathe';
import { AssetError, type Diagnostic } from '../../asset/diagnostics';
import type { Floor, Grid, Terrain, TerrainLayer } from '../terrain/terrain';
import { findFlagFault, followFlags, followRiver, followShoreline, type Ground, sinkNewRiver } from './groundRules';
import type { FileSystem } from '../../io/fileSystem';
import { filledGrid } from '../ground/grid';
import type { Manifest } from './manifest';
import { pixelPlace, type Pixels, readPlane } from './planeImage';
import { type HeightScale, layerImageName, pixelToHeight, planePixels } from './planes';

const FLAGS: Record<Floor, readonly number[]> = {
  surface: Array.from({ length: 15 }, (_, step) => step * 8),
  underground: [16, 17, 19, 21, 23, 24, 26, 28, 30, 32],
};

export interface EditedTerrain {
  terrain: Terrain;
  /** For each layer, the original's layer that it was exported from. */
  origins: (TerrainLayer | undefined)[];
}

/** An image as it was exported, and as it is now. */
interface Painting<Plane> {
  path: string;
  exported: Plane;
  painted: Plane;
  changed: number[];
}

function changedCells(before: Pixels, after: Pixels): number[] {
  const cells: number[] = [];
  for (let cell = 0; cell < before.cells.length; cell++) if (before.cells[cell] !== after.cells[cell]) cells.push(cell);
  return cells;
}

function paintedHeights(
  { path, exported, painted, changed }: Painting<Grid<Uint16Array>>,
  original: Grid<Float32Array>,
  scale: HeightScale,
): Grid<Float32Array> {
  // Widening 8 bits to 16 multiplies by 257. A fill with such a grey is a real edit; everything moving a little is not.
  const moved = changed.filter((cell) => Math.abs(painted.cells[cell] - exported.cells[cell]) < 257).length;
  if (moved > changed.length / 2 && painted.cells.every((pixel) => pixel % 257 === 0)) {
    throw new AssetError(
      'The image has 16 bits but only 256 levels: it was reduced to 8 bits on the way. Paint it in a program’s 16-bit mode.',
      { file: path },
    );
  }
  const cells = original.cells.slice();
  for (const cell of changed) cells[cell] = pixelToHeight(painted.cells[cell], scale);
  return { ...original, cells };
}

function paintedFlags({ path, painted, changed }: Painting<Grid<Uint8Array>>, floor: Floor): Grid<Uint8Array> {
  const impossible = changed.find((cell) => !FLAGS[floor].includes(painted.cells[cell]));
  if (impossible === undefined) return painted;
  const found = `The pixel ${pixelPlace(painted, impossible)} is ${painted.cells[impossible]}, which is no ${floor} flag.`;
  throw new AssetError(`${found} Paint with a hard pencil in one of the greys ${FLAGS[floor].join(', ')}.`, {
    file: path,
  });
}

/** Undefined while the terrain has no such plane and nothing is painted. */
function paintedPassability(
  { path, exported, painted, changed }: Painting<Grid<Uint8Array>>,
  original: Terrain,
  diagnostics: Diagnostic[],
): Grid<Uint8Array> | undefined {
  const { width, height } = exported;
  const flipped = changed.filter((cell) => painted.cells[cell] >= 128 !== exported.cells[cell] >= 128);
  // The plane has a cell for each vertex but is read by tile, and the game's files keep the spare ones open.
  const tiles = flipped.filter((cell) => cell % width < original.tilesX && Math.floor(cell / width) < original.tilesY);
  const message = 'The top row and the right column stand for no tile, so paint there is left out.';
  if (tiles.length < flipped.length) diagnostics.push({ severity: 'info', file: path, message });
  if (tiles.length === 0) return original.passability;
  const cells = (original.passability ?? filledGrid(width, height, 1)).cells.slice();
  for (const cell of tiles) cells[cell] = Number(painted.cells[cell] >= 128);
  return { width, height, cells };
}

export async function applyPlanes(
  files: FileSystem,
  folder: string,
  manifest: Manifest,
  original: Terrain,
  diagnostics: Diagnostic[],
): Promise<EditedTerrain> {
  const read = async <Plane extends Pixels>(name: string, exported: Plane): Promise<Painting<Plane>> => {
    const path = join(folder, name);
    const painted = await readPlane(files, path, exported);
    return { path, exported, painted, changed: changedCells(exported, painted) };
  };
  const exported = planePixels(original, manifest.heightScale);
  const flags = await read('flags.png', exported.flags);
  const before: Ground = { ...original, river: exported.river };
  const after: Ground = {
    heights: paintedHeights(await read('height.png', exported.height), original.heights, manifest.heightScale),
    flags: paintedFlags(flags, manifest.floor),
    river: (await read('river.png', exported.river)).painted,
  };
  const passability = paintedPassability(await read('passability.png', exported.passability), original, diagnostics);
  const layers: TerrainLayer[] = [];
  for (const { image, tile } of manifest.layers)
    layers.push({ path: tile, weights: await readPlane(files, join(folder, image), original.flags) });

  const { width, height } = original.flags;
  const hasMask = original.rampMask?.width === width && original.rampMask.height === height;
  const maskBefore = (hasMask && original.rampMask) || filledGrid(width, height, 0);
  const mask = { ...maskBefore, cells: maskBefore.cells.slice() };
  if (manifest.floor === 'surface') {
    followShoreline(before, after);
    followFlags(before.flags, after.flags, mask);
  }
  const broken = findFlagFault(before, after, manifest.floor);
  if (broken) {
    const image = flags.changed.includes(broken.vertex) ? 'flags.png' : 'height.png';
    const message = `At the pixel ${pixelPlace(after.flags, broken.vertex)}, ${broken.fault}. No map of the game has that.`;
    throw new AssetError(`${message} The brushes of Helio: Edit Map keep these rules.`, { file: join(folder, image) });
  }
  sinkNewRiver(before, after, manifest.floor);
  followRiver(before, after, layers);

  const unclaimed = new Map(original.layers.map((layer, index) => [layerImageName(index, layer.path), layer]));
  const origins = manifest.layers.map(({ image }) => {
    const origin = unclaimed.get(image);
    unclaimed.delete(image);
    return origin;
  });
  const river = changedCells(before.river, after.river).length > 0 ? after.river : original.river;
  const rampMask = changedCells(maskBefore, mask).length > 0 ? mask : original.rampMask;
  return { terrain: { ...original, ...after, passability, river, rampMask, layers }, origins };
}
