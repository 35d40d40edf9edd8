import { type Ray, Vector3 } from 'three';
import type { Bounds, Vec3 } from '../../../src/asset/model';
import { clamp } from '../../../src/asset/numbers';
import { heightRange, TILE_SIZE } from '../../../src/homm5/terrain/terrain';
import type { Rect } from '../../../src/asset/links';
import { cornersOf, crop, pastePart, widen } from '../../../src/homm5/ground/grid';
import { bake, type Baked, rebake } from '../../../src/homm5/ground/light';
import { type Daylight, OWN_DAYLIGHT } from '../../../src/homm5/ground/look';
import { paintGround, shortlistLayers } from '../../../src/homm5/ground/paint';
import { GROUND_FLAG, groundHeight, SEA_LEVEL, type Spot } from '../../../src/homm5/ground/shape';
import type { Ground, GroundDetail, TileTextures } from '../../../src/homm5/viewer/messages';
import type { TileImage } from '../../../src/homm5/terrain/tileImages';
import { boxOf } from '../../scene/meshBuffers';

const RAY_STEP = 0.25;
/** In vertices. A liquid's colour reaches one beyond its layer. */
const PAINT_REACH = 2;

/** One floor's ground, with what follows from it and the questions that the page asks of it. */
export class Land {
  baked: Baked;
  daylight = OWN_DAYLIGHT;
  hasSea: boolean;
  /** The layers have their weights, and `textures` is there if any has a texture. */
  hasDetail = false;
  textures?: TileTextures;
  readonly bounds: Bounds;

  constructor(readonly ground: Ground) {
    const [lowest, highest] = heightRange(ground);
    this.baked = bake(ground);
    this.hasSea = ground.floor === 'surface' && ground.flags.cells.includes(0);
    this.bounds = { min: [0, 0, lowest], max: [ground.tilesX * TILE_SIZE, ground.tilesY * TILE_SIZE, highest] };
  }

  addDetail({ weights, textures }: GroundDetail): void {
    const { layers, flags } = this.ground;
    layers.forEach((layer, index) => (layer.weights = { ...flags, cells: weights[index] }));
    this.textures = textures;
    this.hasDetail = true;
  }

  /** Follow it with a `repaint` of the whole. */
  addTexture(path: string, { width: side, data, mean }: TileImage): void {
    const { ground } = this;
    const { colors, patterns } = this.textures ?? ground;
    const { pixels = [], paths = [], means = [], shortlists = shortlistLayers(ground, []) } = this.textures ?? {};
    const joined = new Uint8Array(pixels.length + data.length);
    joined.set(pixels);
    joined.set(data, pixels.length);
    this.textures = {
      colors,
      patterns,
      side,
      pixels: joined,
      paths: [...paths, path],
      means: [...means, ...mean],
      shortlists,
    };
  }

  /** Gives whether the light is another than before. */
  setDaylight(daylight: Daylight): boolean {
    if (JSON.stringify(daylight) === JSON.stringify(this.daylight)) return false;
    this.daylight = daylight;
    this.baked = bake(this.ground, daylight.toSun);
    return true;
  }

  /** Follows a change of heights or flags, and gives the vertices that now look different. */
  reshape(changed: Rect): Rect {
    const { ground, bounds } = this;
    const [lowest, highest] = heightRange({ heights: crop(ground.heights, changed) });
    bounds.min[2] = Math.min(bounds.min[2], lowest);
    bounds.max[2] = Math.max(bounds.max[2], highest);
    this.hasSea ||= ground.floor === 'surface' && crop(ground.flags, changed).cells.includes(0);
    return rebake(ground, this.baked, changed, this.daylight.toSun);
  }

  /** Follows a change of layers or river, and gives the vertices whose colours it worked out. */
  repaint(changed: Rect): Rect {
    const { ground, textures } = this;
    const [kept, read] = [1, 2].map((reaches) => widen(changed, reaches * PAINT_REACH, ground.flags));
    const tiles = { ...read, width: read.width - 1, height: read.height - 1 };
    const part = {
      tilesX: tiles.width,
      tilesY: tiles.height,
      flags: crop(ground.flags, read),
      river: ground.river && crop(ground.river, cornersOf(tiles, 2)),
      layers: ground.layers.map((layer) => ({ ...layer, weights: crop(layer.weights!, read) })),
    };
    const { paths = [], means = [] } = textures ?? {};
    const meanOf = (slot: number): { mean: Vec3 } | undefined =>
      slot < 0 ? undefined : { mean: means.slice(slot * 3, slot * 3 + 3) as Vec3 };
    const paint = paintGround(
      part,
      part.layers.map(({ path }) => meanOf(paths.indexOf(path))),
    );

    const paste = (from: Uint8Array, to: Uint8Array, perTile: number): void =>
      pastePart(from, read, kept, to, ground.flags, perTile);
    paste(paint.colors, (textures ?? ground).colors, 0);
    paste(paint.patterns, (textures ?? ground).patterns, 0);
    paste(paint.liquids, ground.liquids, 0);
    if (!textures) return kept;
    const lists = shortlistLayers(
      part,
      paths.map((path) => paint.shares[part.layers.findIndex((layer) => layer.path === path)]),
    );
    paste(lists.layers, textures.shortlists.layers, 1);
    paste(lists.shares, textures.shortlists.shares, 2);
    return kept;
  }

  /** Of the ground that a hero walks on, or on a floor that has none, of any. */
  get usualHeight(): number {
    const { flags, heights } = this.ground;
    const walked = heights.cells.filter((_, vertex) => flags.cells[vertex] === GROUND_FLAG).sort();
    return walked.at(walked.length >> 1) ?? this.bounds.min[2];
  }

  heightAt({ x, y }: Spot): number {
    return groundHeight(this.ground, this.baked.cuts, x, y);
  }

  /** Of the sea where that lies above the ground. */
  surfaceAt(spot: Spot): number {
    const isSea = this.hasSea && this.ground.flags.cells[this.vertexNear(spot)] < GROUND_FLAG;
    return Math.max(this.heightAt(spot), isSea ? SEA_LEVEL : -Infinity);
  }

  vertexNear({ x, y }: Spot): number {
    const { tilesX, tilesY } = this.ground;
    return clamp(Math.round(y), 0, tilesY) * (tilesX + 1) + clamp(Math.round(x), 0, tilesX);
  }

  /** Where the ray first meets the ground, or the sea if that is drawn. */
  hit(ray: Ray, seesSea: boolean): (Spot & { distance: number }) | undefined {
    const box = boxOf(this.bounds)
      .expandByVector(new Vector3(0, 0, SEA_LEVEL + 1))
      .expandByScalar(1e-3);
    const point = box.containsPoint(ray.origin) ? ray.origin.clone() : ray.intersectBox(box, new Vector3());
    if (!point) return undefined;
    const spotAt = (distance: number): Spot => {
      ray.at(distance, point);
      return { x: point.x / TILE_SIZE, y: point.y / TILE_SIZE };
    };
    const isUnder = (distance: number): boolean => {
      const spot = spotAt(distance);
      return point.z <= (seesSea ? this.surfaceAt(spot) : this.heightAt(spot));
    };
    let far = point.distanceTo(ray.origin) + 1e-4;
    while (!isUnder(far)) {
      if (!box.containsPoint(point)) return undefined;
      far += RAY_STEP;
    }
    if (!box.containsPoint(point)) return undefined;
    for (let step = RAY_STEP / 2; step > 1e-3; step /= 2) if (isUnder(far - step)) far -= step;
    const { x, y } = spotAt(far);
    return { x: clamp(x, 0, this.ground.tilesX - 1e-3), y: clamp(y, 0, this.ground.tilesY - 1e-3), distance: far };
  }
}
