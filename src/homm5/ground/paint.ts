// Compositing is linear: each layer has a share of a vertex, its weight times what the layers above it leave. So the
// layers' mean colours are summed here once, and a pixel adds only how its tile's textures differ from their means.
// A frame then costs the same with 64 layers as with 4, and a layer that misses the shortlist loses only its grain.
import type { Vec3 } from '../../asset/model';
import type { Terrain } from '../terrain/terrain';
import { BARE_GROUND, type LayerLook, layerLook, LIQUID_COLORS, PATTERNS } from './look';
import { isWet, valuesOf } from './rules';
import type { MapSize } from './shape';

/** What the paint is worked out from. It may be a part cut from a terrain. */
export type Painted = Pick<Terrain, 'tilesX' | 'tilesY' | 'flags' | 'river' | 'layers'>;

/** Textures that one tile blends. */
export const SHORTLIST_LENGTH = 4;

export interface GroundColors {
  /** RGBA per vertex: the land layers' mean colours, composited. */
  colors: Uint8Array;
  /** Per vertex, the share of each of the PATTERNS. Textured layers have none. */
  patterns: Uint8Array;
}

export interface Paint extends GroundColors {
  looks: LayerLook[];
  /** Per vertex, the colour of the strongest liquid, and in alpha whether that is lava. */
  liquids: Uint8Array;
  /** Per layer, the share of the map on which it shows. */
  coverage: number[];
  /** Per textured land layer, its share of each vertex. */
  shares: (Uint8Array | undefined)[];
}

function fillColor(target: Uint8Array, at: number, color: Vec3, alpha: number): void {
  for (let channel = 0; channel < 3; channel++) target[at * 4 + channel] = Math.round(color[channel] * 255);
  target[at * 4 + 3] = alpha;
}

function paintLiquids({ layers, flags }: Painted, looks: LayerLook[], coverage: number[]): Uint8Array {
  const liquids = new Uint8Array(flags.cells.length * 4);
  const packed = new Uint32Array(liquids.buffer);
  const strongest = new Uint8Array(packed.length);
  const wet = [...looks.keys()].filter((index) => looks[index].liquid);
  for (const index of wet)
    coverage[index] = layers[index].weights.cells.reduce((sum, w) => sum + w, 0) / 255 / packed.length;

  // A river's soft edge reaches past its layer's last vertex, where it takes the map's commonest liquid.
  const commonest = looks.at(wet.toSorted((a, b) => coverage[b] - coverage[a]).at(0) ?? looks.length);
  fillColor(liquids, 0, commonest?.color ?? LIQUID_COLORS.water, commonest?.liquid === 'lava' ? 255 : 0);
  packed.fill(packed[0]);
  if (wet.length < 2) return liquids;
  const { width } = flags;
  const around = [0, -1, 1, -width, width, -width - 1, -width + 1, width - 1, width + 1];
  for (const index of wet) {
    const { color, liquid } = looks[index];
    layers[index].weights.cells.forEach((weight, at) => {
      if (weight === 0) return;
      for (const step of around) {
        const strength = step === 0 ? Math.max(weight, 2) : 1;
        if (!(strength > strongest[at + step])) continue;
        strongest[at + step] = strength;
        fillColor(liquids, at + step, color, liquid === 'lava' ? 255 : 0);
      }
    });
  }
  return liquids;
}

/** Land layers cover each other in file order. Liquids lie over all of them. */
export function paintGround(terrain: Painted, images: readonly ({ mean: Vec3 } | undefined)[] = []): Paint {
  const { layers } = terrain;
  const { width } = terrain.flags;
  const vertexCount = terrain.flags.cells.length;
  const looks = layers.map((layer, index) => {
    const look = layerLook(layer);
    return { ...look, color: images[index]?.mean ?? look.color };
  });
  const uncovered = new Float32Array(vertexCount).fill(1);
  const colors = new Float32Array(vertexCount * 4);
  const patterns = new Float32Array(vertexCount * 4);
  const coverage = layers.map(() => 0);
  const shares: Paint['shares'] = layers.map(() => undefined);

  const cover = (weights: Uint8Array, [red, green, blue]: Vec3, pattern: number, ownShares?: Uint8Array): number => {
    let total = 0;
    for (let at = 0; at < vertexCount; at++) {
      if (weights[at] === 0) continue;
      const share = weights[at] * uncovered[at];
      uncovered[at] -= share / 255;
      total += share;
      colors[at * 4] += share * red;
      colors[at * 4 + 1] += share * green;
      colors[at * 4 + 2] += share * blue;
      if (ownShares) ownShares[at] = share + 0.5;
      else patterns[at * 4 + pattern] += share;
    }
    return total / 255 / vertexCount;
  };
  // Where a river runs, it is the river plane that shows the liquid, with a finer outline than a layer has.
  const river = terrain.river ? valuesOf(terrain.river) : () => 0;
  const dryPart = (weights: Uint8Array): Uint8Array =>
    weights.map((weight, at) => (weight > 0 && isWet(river, at % width, Math.floor(at / width)) ? 0 : weight));
  for (const [index, { liquid, color }] of [...looks.entries()].reverse()) {
    if (liquid) cover(dryPart(layers[index].weights.cells), color, PATTERNS.indexOf('soil'));
  }
  for (let index = layers.length - 1; index >= 0; index--) {
    const { liquid, color, pattern } = looks[index];
    if (liquid) continue;
    if (images[index]) shares[index] = new Uint8Array(vertexCount);
    coverage[index] = cover(layers[index].weights.cells, color, PATTERNS.indexOf(pattern), shares[index]);
  }
  cover(new Uint8Array(vertexCount).fill(255), BARE_GROUND, PATTERNS.indexOf('soil'));

  const toBytes = (values: Float32Array): Uint8Array => new Uint8Array(new Uint8ClampedArray(values).buffer);
  const liquids = paintLiquids(terrain, looks, coverage);
  return { looks, colors: toBytes(colors), patterns: toBytes(patterns), liquids, coverage, shares };
}

export interface Shortlists {
  /** Per tile, its strongest textured layers, strongest first. */
  layers: Uint8Array;
  /** Those layers' shares at the tile's corners: an RGBA image with 2 x 2 texels per tile. */
  shares: Uint8Array;
}

/** @param shares By the number that the shortlists are to hold, which is below 256. */
export function shortlistLayers({ tilesX, tilesY }: MapSize, shares: Paint['shares']): Shortlists {
  const tileCount = tilesX * tilesY;
  const layers = new Uint8Array(tileCount * SHORTLIST_LENGTH);
  const strengths = new Uint16Array(layers.length);
  const width = tilesX + 1;
  shares.forEach((own, layer) => {
    for (let tile = 0; own && tile < tileCount; tile++) {
      const at = tile + Math.floor(tile / tilesX);
      const strength = own[at] + own[at + 1] + own[at + width] + own[at + width + 1];
      const first = tile * SHORTLIST_LENGTH;
      for (let slot = first + SHORTLIST_LENGTH - 1; slot >= first && strength > strengths[slot]; slot--) {
        if (slot < first + SHORTLIST_LENGTH - 1) {
          strengths[slot + 1] = strengths[slot];
          layers[slot + 1] = layers[slot];
        }
        strengths[slot] = strength;
        layers[slot] = layer;
      }
    }
  });
  const corners = new Uint8Array(layers.length * 4);
  for (let y = 0, at = 0; y < 2 * tilesY; y++) {
    for (let x = 0; x < 2 * tilesX; x++) {
      const first = ((y >> 1) * tilesX + (x >> 1)) * SHORTLIST_LENGTH;
      const vertex = ((y + 1) >> 1) * width + ((x + 1) >> 1);
      for (let slot = first; slot < first + SHORTLIST_LENGTH; slot++, at++) {
        if (strengths[slot] > 0) corners[at] = shares[layers[slot]]?.[vertex] ?? 0;
      }
    }
  }
  return { layers, shares: corners };
}
