import {
  DataTexture,
  type IUniform,
  LinearFilter,
  LinearMipmapLinearFilter,
  NearestFilter,
  RedFormat,
  RepeatWrapping,
  RGBAFormat,
  type Texture,
} from 'three';
import { type Grid, TILE_SIZE } from '../../../src/homm5/terrain/terrain';
import type { Vec3 } from '../../../src/asset/model';
import * as look from '../../../src/homm5/ground/look';
import { SEA_LEVEL } from '../../../src/homm5/ground/shape';

const float = (value: number): string => value.toFixed(4);
const vec3 = (values: readonly number[]): string => `vec3(${values.map(float).join()})`;

/** The constants that the shaders share with the exported top view. */
export const LOOK_DEFINES = {
  ROCK: vec3(look.ROCK),
  SOLID_CAVE_ROCK: vec3(look.SOLID_CAVE_ROCK),
  SHALLOW_SEA: vec3(look.SHALLOW_SEA),
  DEEP_SEA: vec3(look.DEEP_SEA),
  TILES_PER_TEXTURE: float(look.TILES_PER_TEXTURE),
  CAVE_GAMMA: float(look.CAVE_GAMMA),
  TILE_SIZE: float(TILE_SIZE),
  SEA_LEVEL: float(SEA_LEVEL),
};

export type DaylightUniforms = Record<keyof look.Daylight, IUniform<Vec3>>;

/** What shaders/daylight.glsl reads. */
export function daylightUniforms(): DaylightUniforms {
  const { toSun, ambient, lit, shaded } = look.OWN_DAYLIGHT;
  return { toSun: { value: toSun }, ambient: { value: ambient }, lit: { value: lit }, shaded: { value: shaded } };
}

/** A grid of one or four bytes a cell. */
export function gridTexture(
  { width, height, cells }: Grid<Uint8Array>,
  filter: 'linear' | 'nearest' = 'linear',
): DataTexture {
  const texture = new DataTexture(cells, width, height, cells.length === width * height ? RedFormat : RGBAFormat);
  texture.minFilter = texture.magFilter = filter === 'linear' ? LinearFilter : NearestFilter;
  texture.needsUpdate = true;
  return texture;
}

export function tiling<Tiled extends Texture>(texture: Tiled): Tiled {
  texture.wrapS = texture.wrapT = RepeatWrapping;
  texture.magFilter = LinearFilter;
  texture.minFilter = LinearMipmapLinearFilter;
  texture.generateMipmaps = true;
  texture.needsUpdate = true;
  return texture;
}
