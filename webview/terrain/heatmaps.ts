// The data views. Each palette feeds both the shader and the legend, so the two cannot disagree.
import { formatNumber } from '../../src/asset/description';
import type { Vec3 } from '../../src/asset/model';
import { clamp } from '../../src/asset/numbers';
import { type Grid, heightRange, valueCounts } from '../../src/homm5/terrain/terrain';
import { hexColor, layerLook, mixColors } from '../../src/homm5/ground/look';
import { flagName, GROUND_FLAG, isRamp, RIVER_THRESHOLD, tierOf } from '../../src/homm5/ground/shape';
import type { Ground } from '../../src/homm5/viewer/messages';

export const VIEWS = {
  ground: 'Ground',
  height: 'Height',
  flags: 'Tiers and ramps',
  river: 'River',
  layer: 'One layer',
  rampMask: 'Ramp mask',
};

export type View = keyof typeof VIEWS;

export interface LegendData {
  title: string;
  scale?: { colors: Vec3[]; from: string; to: string };
  swatches?: { color: Vec3; label: string }[];
  note?: string;
}

export interface Heatmap {
  source: 'height' | 'flags' | 'plane';
  /** 256 RGBA colours, for the values of `range` from end to end. */
  palette: Uint8Array;
  range: [number, number];
  contourStep?: number;
  plane?: Grid<Uint8Array>;
  legend: LegendData;
}

const HEIGHT_COLORS = [0x2c4f8c, 0x3a9a8f, 0x8cc063, 0xe6d67a, 0xc98a4b, 0x96604f, 0xf2efea].map(hexColor);
const WEIGHT_COLORS = [0x30323a, 0x7a3b8f, 0xe0663f, 0xfbe77c].map(hexColor);
const RIVER_COLORS = [0x45464b, 0x2a6fb8, 0x8fe3ff].map(hexColor);
const TIER_COLORS = [0x2f6db3, 0x5d9e57, 0xb5c46a, 0xd9b26a, 0xb07c5a, 0x9a7fa8, 0xc3c6d6, 0xf4f4f4].map(hexColor);
const RAMP_COLOR = hexColor(0xf0508c);
const BEACH_COLOR = hexColor(0x7fd8e0);
const CAVE_COLORS = { floor: hexColor(0xd9c58c), wall: hexColor(0xc0703f), rock: hexColor(0x41404a) };
const NO_PLANE = { width: 1, height: 1, cells: new Uint8Array(1) };

function paletteOf(colorAt: (value: number) => Vec3): Uint8Array {
  const entries = Array.from({ length: 256 }, (_, value) => [...colorAt(value), 1]);
  return Uint8Array.from(entries.flat(), (channel) => Math.round(channel * 255));
}

function gradient(colors: Vec3[]): Uint8Array {
  return paletteOf((value) => {
    const along = (value / 255) * (colors.length - 1);
    return mixColors(colors[Math.floor(along)], colors[Math.ceil(along)], along % 1);
  });
}

function heightHeatmap(ground: Ground): Heatmap {
  const [lowest, highest] = heightRange(ground);
  const range: Heatmap['range'] = [lowest, highest > lowest ? highest : lowest + 1];
  const contourStep = 2 ** Math.ceil(Math.log2((range[1] - lowest) / 20));
  const [from, to] = range.map((height) => formatNumber(height, 3));
  const legend = {
    title: 'Height',
    scale: { colors: HEIGHT_COLORS, from, to },
    note: `A contour every ${formatNumber(contourStep, 3)}`,
  };
  return { source: 'height', palette: gradient(HEIGHT_COLORS), range, contourStep, legend };
}

function flagHeatmap({ flags, floor }: Ground): Heatmap {
  const colorOf = (flag: number): Vec3 => {
    if (floor === 'underground')
      return CAVE_COLORS[flag <= GROUND_FLAG ? 'floor' : flag < 2 * GROUND_FLAG ? 'wall' : 'rock'];
    if (isRamp(flag)) return flag < GROUND_FLAG ? BEACH_COLOR : RAMP_COLOR;
    return TIER_COLORS[clamp(tierOf(flag), 0, TIER_COLORS.length - 1)];
  };
  const present = [...valueCounts(flags).entries()].filter(([, count]) => count > 0).map(([flag]) => flag);
  const swatches = [...Map.groupBy(present, (flag) => flagName(flag, floor))].map(([name, values]) => ({
    color: colorOf(values[0]),
    label: `${name[0].toUpperCase()}${name.slice(1)} (${values.length > 3 ? `${values[0]}…${values.at(-1)}` : values.join(', ')})`,
  }));

  return {
    source: 'flags',
    palette: paletteOf(colorOf),
    plane: flags,
    range: [0, 255],
    legend: { title: 'Ground flags', swatches },
  };
}

function planeHeatmap(
  title: string,
  plane: Grid<Uint8Array> | undefined,
  colors: Vec3[],
  top: number,
  note?: string,
): Heatmap {
  const legend = plane
    ? { title, scale: { colors, from: '0', to: String(top) }, note }
    : { title, note: 'This terrain has none.' };
  return { source: 'plane', palette: gradient(colors), range: [0, top], plane: plane ?? NO_PLANE, legend };
}

/** Undefined for the ground as it looks. */
export function heatmapOf(view: View, ground: Ground, layer: number): Heatmap | undefined {
  switch (view) {
    case 'ground':
      return undefined;
    case 'height':
      return heightHeatmap(ground);
    case 'flags':
      return flagHeatmap(ground);
    case 'river':
      return planeHeatmap('River', ground.river, RIVER_COLORS, 255, `A tile is water above ${RIVER_THRESHOLD}`);
    case 'rampMask':
      return planeHeatmap('Ramp mask', ground.rampMask, [RIVER_COLORS[0], RAMP_COLOR], 1);
    case 'layer': {
      const shown = ground.layers.at(layer);
      if (!shown) return planeHeatmap('Layer', undefined, WEIGHT_COLORS, 255);
      return planeHeatmap(`Weight of ${layerLook(shown).name}`, shown.weights ?? NO_PLANE, WEIGHT_COLORS, 255);
    }
  }
}
