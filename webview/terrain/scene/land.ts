import { type Ray, Vector3 } from 'three';
import type { Bounds } from '../../../src/asset/model';
import { clamp } from '../../../src/asset/numbers';
import { heightRange, TILE_SIZE } from '../../../src/homm5/terrain/terrain';
import { findCuts, GROUND_FLAG, groundHeight, SEA_LEVEL } from '../../../src/homm5/ground/shape';
import type { Ground } from '../../../src/homm5/viewer/messages';
import { boxOf } from '../../scene/meshBuffers';

/** A place on the map, in tiles. */
export interface Spot {
  x: number;
  y: number;
}

const RAY_STEP = 0.25;

/** One floor's ground, with the questions that the page asks of it. */
export class Land {
  readonly cuts: Uint8Array;
  readonly hasSea: boolean;
  readonly bounds: Bounds;

  constructor(readonly ground: Ground) {
    const [lowest, highest] = heightRange(ground);
    this.cuts = findCuts(ground);
    this.hasSea = ground.floor === 'surface' && ground.flags.cells.includes(0);
    this.bounds = { min: [0, 0, lowest], max: [ground.tilesX * TILE_SIZE, ground.tilesY * TILE_SIZE, highest] };
  }

  /** Of the ground that a hero walks on, or on a floor that has none, of any. */
  get usualHeight(): number {
    const { flags, heights } = this.ground;
    const walked = heights.cells.filter((_, vertex) => flags.cells[vertex] === GROUND_FLAG).sort();
    return walked.at(walked.length >> 1) ?? this.bounds.min[2];
  }

  heightAt({ x, y }: Spot): number {
    return groundHeight(this.ground, this.cuts, x, y);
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
