// What the user has chosen in the editor's panel. It survives a reload of the window.
import type { BrushShape } from '../../src/homm5/brushes/area';
import type { LayerName } from '../../src/homm5/brushes/draft';
import type { Brush, BrushTool } from '../../src/homm5/brushes/stroke';
import type { PaletteObject } from '../../src/homm5/mapEditor/messages';
import type { Floor } from '../../src/homm5/terrain/terrain';
import type { IconName } from '../shell/icons';

export const MODES = {
  select: { label: 'Select', icon: 'inspect', key: 'V' },
  place: { label: 'Add', icon: 'add', key: 'A' },
  height: { label: 'Height', icon: 'triangle-up', key: 'B' },
  tiles: { label: 'Tiles', icon: 'paintcan', key: 'C' },
  water: { label: 'River', icon: 'pulse', key: 'W' },
  mask: { label: 'Mask', icon: 'circle-slash', key: 'M' },
  map: { label: 'Map', icon: 'settings-gear', key: 'S' },
} satisfies Record<string, { label: string; icon: IconName; key: string }>;

export type Mode = keyof typeof MODES;
export type BrushMode = 'height' | 'tiles' | 'water' | 'mask';

export const TOOLS: Record<BrushTool, { label: string; hint: string; mode: BrushMode; floor?: Floor }> = {
  bulk: { mode: 'height', label: 'Bulk', hint: 'Piles up a soft hill.' },
  dig: { mode: 'height', label: 'Dig', hint: 'Digs a soft hollow, which stays dry.' },
  smooth: { mode: 'height', label: 'Smooth', hint: 'Evens out slopes, and keeps cliffs.' },
  raise: {
    mode: 'height',
    floor: 'surface',
    label: 'Raise',
    hint: 'Lifts the tier that you start on by one. Sea drains.',
  },
  lower: {
    mode: 'height',
    floor: 'surface',
    label: 'Lower',
    hint: 'Sinks the tier that you start on by one. A pit floods.',
  },
  plateau: {
    mode: 'height',
    floor: 'surface',
    label: 'Plateau',
    hint: 'Spreads the tier and height that you start on.',
  },
  ramp: {
    mode: 'height',
    floor: 'surface',
    label: 'Ramp',
    hint: 'Drag along a cliff to open it. A shore becomes a beach.',
  },
  floor: { mode: 'height', floor: 'underground', label: 'Floor', hint: 'Cuts a cave out of the rock.' },
  wall: { mode: 'height', floor: 'underground', label: 'Wall', hint: 'Fills a cave with rock.' },
  tile: { mode: 'tiles', label: 'Paint', hint: 'Alt+click picks a tile from the ground.' },
  river: { mode: 'water', label: 'Paint', hint: 'It skips the sea and ramps.' },
  dry: { mode: 'water', label: 'Erase', hint: 'Takes away river, bog and lava.' },
  block: { mode: 'mask', label: 'Block', hint: 'Heroes cannot enter these tiles.' },
  open: { mode: 'mask', label: 'Erase', hint: 'Cliffs, water and objects still block.' },
};

export const MAX_BRUSH_SIZE = 41;

export interface Settings {
  mode: Mode;
  tools: Partial<Record<Mode, BrushTool>>;
  shape: BrushShape;
  size: number;
  strength: number;
  carves: boolean;
  tile?: LayerName;
  liquid?: LayerName;
  object?: PaletteObject;
}

export const DEFAULT_SETTINGS: Settings = {
  mode: 'select',
  tools: {},
  shape: 'round',
  size: 3,
  strength: 0.6,
  carves: false,
};

export function toolsOf(mode: Mode, floor: Floor | undefined): BrushTool[] {
  return (Object.keys(TOOLS) as BrushTool[]).filter(
    (tool) => TOOLS[tool].mode === mode && (TOOLS[tool].floor ?? floor) === floor,
  );
}

/** Undefined in a mode without a brush. */
export function brushOf(
  { mode, tools, tile, liquid, shape, size, strength, carves }: Settings,
  floor: Floor | undefined,
): Brush | undefined {
  const offered = toolsOf(mode, floor);
  const tool = offered.find((one) => one === tools[mode]) ?? offered.at(0);
  return tool && { tool, shape, size, strength, carves, layer: mode === 'tiles' ? tile : liquid };
}
