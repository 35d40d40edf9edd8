import type { FormatReader } from '../../asset/format';
import type { Vec3 } from '../../asset/model';
import { clamp } from '../../asset/numbers';
import type { Grid, Terrain } from './terrain';
import {
  CAVE_GAMMA,
  DEEP_SEA,
  ROCK,
  SHALLOW_SEA,
  SKY_LIGHT,
  SOLID_CAVE_ROCK,
  SUN,
  SUN_LIGHT,
  TILES_PER_TEXTURE,
} from '../ground/look';
import { findCuts, GROUND_FLAG, SEA_LEVEL } from '../ground/shape';
import type { RgbaImage } from '../../asset/texture';
import { shrink } from '../../texture/mips';
import { bakeLight, bakeNormals, drawnHeights } from '../ground/light';
import { paintGround, SHORTLIST_LENGTH, shortlistLayers } from '../ground/paint';
import { loadTileImages, type TileImage } from './tileImages';

/** What is known per vertex and interpolated across a tile. Colours take three places. */
const FIELD = { color: 0, light: 3, liquid: 6, sea: 9, openSea: 10, height: 11, count: 12 };

function vertexFields(terrain: Terrain, colors: Uint8Array, liquids: Uint8Array): Float32Array {
  const normals = bakeNormals(terrain);
  const light = bakeLight(terrain);
  const isCave = terrain.floor === 'underground';
  const fields = new Float32Array(terrain.flags.cells.length * FIELD.count);
  terrain.flags.cells.forEach((flag, vertex) => {
    const [at, four] = [vertex * FIELD.count, vertex * 4];
    const facing = (normals[four] * SUN[0] + normals[four + 1] * SUN[1] + normals[four + 2] * SUN[2]) / 127;
    const sun = (Math.max(facing, 0) * light[four]) / 255;
    const solid = isCave ? clamp((flag - GROUND_FLAG) / 10, 0, 1) : 0;
    for (let channel = 0; channel < 3; channel++) {
      const color = isCave ? 255 * (colors[four + channel] / 255) ** CAVE_GAMMA : colors[four + channel];
      fields[at + FIELD.color + channel] = color + (SOLID_CAVE_ROCK[channel] * 255 - color) * solid;
      fields[at + FIELD.light + channel] = sun * SUN_LIGHT[channel] + (light[four + 1] / 255) * SKY_LIGHT[channel];
      fields[at + FIELD.liquid + channel] = liquids[four + channel];
    }
    fields[at + FIELD.sea] = light[four + 2] / 255;
    fields[at + FIELD.openSea] = light[four + 3] / 255;
    fields[at + FIELD.height] = terrain.heights.cells[vertex];
  });
  return fields;
}

/** Bilinear, with u and v from 0 to 1 across the plane. */
function sample({ width, height, cells }: Grid<Uint8Array>, u: number, v: number): number {
  const x = u * (width - 1);
  const y = v * (height - 1);
  const left = Math.floor(x);
  const bottom = Math.floor(y);
  const at = bottom * width + left;
  const east = left < width - 1 ? 1 : 0;
  const north = bottom < height - 1 ? width : 0;
  const lower = cells[at] + (cells[at + east] - cells[at]) * (x - left);
  const upper = cells[at + north] + (cells[at + north + east] - cells[at + north]) * (x - left);
  return lower + (upper - lower) * (y - bottom);
}

const ramp = (value: number, from: number, to: number): number => clamp((value - from) / (to - from), 0, 1);

function cover(pixel: Vec3, color: ArrayLike<number>, first: number, scale: number, share: number): void {
  for (let channel = 0; channel < 3; channel++)
    pixel[channel] += (color[first + channel] * scale - pixel[channel]) * share;
}

/** Adds how a tile's textures differ from their means at a point, as the viewer's shader does. */
function grainPainter(
  terrain: Terrain,
  shares: (Uint8Array | undefined)[],
  images: readonly (TileImage | undefined)[],
  pixelsPerTile: number,
): (pixel: Vec3, x: number, y: number, cornerWeights: Float32Array) => void {
  const textured = images.flatMap((image, layer) => (image ? { image, shares: shares[layer] } : []));
  if (textured.length === 0) return () => undefined;
  const shortlists = shortlistLayers(
    terrain,
    textured.map(({ shares }) => shares),
  );
  const side = Math.min(textured[0].image.width, Math.ceil(pixelsPerTile * TILES_PER_TEXTURE));
  const small = textured.map(({ image }) => shrink(image, side, side, { linear: true }));
  const rowBytes = 2 * terrain.tilesX * SHORTLIST_LENGTH;
  return (pixel, x, y, weights) => {
    const first = (Math.floor(y) * terrain.tilesX + Math.floor(x)) * SHORTLIST_LENGTH;
    const corner = 2 * Math.floor(y) * rowBytes + 2 * Math.floor(x) * SHORTLIST_LENGTH;
    for (let slot = 0; slot < SHORTLIST_LENGTH; slot++) {
      const lower = corner + slot;
      const upper = lower + rowBytes;
      const { shares } = shortlists;
      const share =
        shares[lower] * weights[0] +
        shares[lower + SHORTLIST_LENGTH] * weights[1] +
        shares[upper + SHORTLIST_LENGTH] * weights[2] +
        shares[upper] * weights[3];
      if (share === 0) continue;
      const layer = shortlists.layers[first + slot];
      const { width, data } = small[layer];
      const column = Math.floor(((x / TILES_PER_TEXTURE) % 1) * width);
      const row = width - 1 - Math.floor(((y / TILES_PER_TEXTURE) % 1) * width);
      for (let channel = 0; channel < 3; channel++) {
        pixel[channel] +=
          share * (data[(row * width + column) * 4 + channel] / 255 - textured[layer].image.mean[channel]);
      }
    }
  };
}

/** The terrain from above, north up. `pixelsPerTile` may be a fraction. */
export function topView(
  stored: Terrain,
  pixelsPerTile: number,
  images: readonly (TileImage | undefined)[] = [],
): RgbaImage {
  const terrain = { ...stored, heights: drawnHeights(stored.heights) };
  const { tilesX, tilesY, river } = terrain;
  const [width, height] = [tilesX, tilesY].map((tiles) => Math.max(1, Math.round(tiles * pixelsPerTile)));
  const { colors, liquids, shares } = paintGround(terrain, images);
  const fields = vertexFields(terrain, colors, liquids);
  const addGrain = grainPainter(terrain, shares, images, pixelsPerTile);
  const cuts = findCuts(terrain);
  const cutWidth = Math.min(0.5, Math.max(0.16, 0.9 / pixelsPerTile));
  const data = new Uint8ClampedArray(width * height * 4).fill(255);
  const here = new Float32Array(FIELD.count);
  const weights = new Float32Array(4);
  const pixel: Vec3 = [0, 0, 0];
  const sea: Vec3 = [0, 0, 0];

  for (let row = 0, at = 0; row < height; row++) {
    const y = ((height - row - 0.5) / height) * tilesY;
    for (let column = 0; column < width; column++, at += 4) {
      const x = ((column + 0.5) / width) * tilesX;
      const tileX = Math.floor(x);
      const tileY = Math.floor(y);
      const u = x - tileX;
      const v = y - tileY;
      weights[0] = (1 - u) * (1 - v);
      weights[1] = u * (1 - v);
      weights[2] = u * v;
      weights[3] = (1 - u) * v;
      const south = (tileY * (tilesX + 1) + tileX) * FIELD.count;
      const north = south + (tilesX + 1) * FIELD.count;
      for (let field = 0; field < FIELD.count; field++) {
        here[field] =
          fields[south + field] * weights[0] +
          fields[south + FIELD.count + field] * weights[1] +
          fields[north + FIELD.count + field] * weights[2] +
          fields[north + field] * weights[3];
      }

      cover(pixel, here, FIELD.color, 1, 1);
      addGrain(pixel, x, y, weights);
      if (river) cover(pixel, here, FIELD.liquid, 1, 0.92 * ramp(sample(river, x / tilesX, y / tilesY), 20, 170));
      const cut = cuts[tileY * tilesX + tileX];
      let above = 0;
      for (let corner = 0; cut > 0 && corner < 4; corner++) above += ((cut >> corner) & 1) * weights[corner];
      for (let channel = 0; channel < 3; channel++) pixel[channel] *= here[FIELD.light + channel];
      const underwater = cut > 0 ? here[FIELD.sea] > 0.5 : here[FIELD.sea] > 0 && here[FIELD.height] < SEA_LEVEL;
      if (underwater) {
        const depth = ramp(here[FIELD.openSea], 0.4, 1);
        cover(sea, SHALLOW_SEA, 0, 255, 1);
        cover(sea, DEEP_SEA, 0, 255, depth);
        cover(pixel, sea, 0, 1, 0.62 + 0.33 * depth);
      }
      if (cut > 0) cover(pixel, ROCK, 0, 120, ramp(Math.abs(above - 0.5), cutWidth, cutWidth / 3));
      data[at] = pixel[0];
      data[at + 1] = pixel[1];
      data[at + 2] = pixel[2];
    }
  }
  return { width, height, data: new Uint8Array(data.buffer) };
}

/** Of a map it shows the surface. */
export const terrainPicture: Required<FormatReader>['picture'] = async (asset, side, open, warnings) => {
  const terrain = asset.kind === 'map' ? (asset.floors.surface ?? asset.floors.underground)?.terrain : asset;
  if (terrain?.kind !== 'terrain') return undefined;
  const images = await loadTileImages(terrain, open, warnings);
  return topView(terrain, side / Math.max(terrain.tilesX, terrain.tilesY), images);
};
