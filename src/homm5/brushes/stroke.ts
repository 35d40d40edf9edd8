// One press of the mouse with a brush, from the first stamp to the change that it leaves.
import { cellAt, rectBetween } from '../ground/grid';
import { GROUND_FLAG, type MapSize, type Spot } from '../ground/shape';
import { type Area, areaAround, type BrushShape, cornersIn, forEachTile } from './area';
import { carveCave, caveArea } from './caves';
import { type EditableTerrain, type LayerName, TerrainDraft } from './draft';
import { bulk, type Level, smooth, stepTiers, type TierTool } from './heights';
import { paintRiver, paintTile } from './layers';

export type BrushTool =
  'bulk' | 'dig' | 'smooth' | TierTool | 'floor' | 'wall' | 'tile' | 'river' | 'dry' | 'block' | 'open';

export interface Brush {
  tool: BrushTool;
  shape: BrushShape;
  /** An odd count of tiles. */
  size: number;
  /** From 0 to 1. */
  strength: number;
  /** What `tile` and `river` paint with. */
  layer?: LayerName;
  carves?: boolean;
}

/** The tiles that the brush touches at a spot. A rectangle reaches there from `start`. */
export function areaOf(brush: Brush, map: MapSize, spot: Spot, start = spot): Area {
  const { tool, shape, size } = brush;
  const [x, y, startX, startY] = [spot.x, spot.y, start.x, start.y].map(Math.floor);
  const area = shape === 'rectangle' ? { ...rectBetween(startX, startY, x, y), shape } : areaAround(x, y, size, shape);
  return tool === 'floor' || tool === 'wall' ? caveArea(area, map) : area;
}

export class Stroke {
  readonly draft: TerrainDraft;
  private readonly level: Level;
  private latest?: Spot;

  constructor(
    terrain: EditableTerrain,
    readonly brush: Brush,
    readonly start: Spot,
  ) {
    const { flags, heights } = terrain;
    const nearest = Math.round(start.y) * flags.width + Math.round(start.x);
    this.draft = new TerrainDraft(terrain);
    this.level = { flag: flags.cells[nearest], height: heights.cells[nearest] };
    if (brush.tool !== 'ramp') return;
    // A ramp is laid at the foot of a cut, from whichever side of it the stroke begins.
    const near = cornersIn(areaAround(Math.floor(start.x), Math.floor(start.y), 1, 'square'), terrain);
    this.level.flag = Math.min(...near.map(([x, y]) => cellAt(flags, x, y) ?? GROUND_FLAG));
  }

  /** Stamps each tile on the way there, so that a quick hand leaves no gaps. A rectangle is stamped once, at its end. */
  moveTo(spot: Spot): void {
    const [x, y] = [Math.floor(spot.x), Math.floor(spot.y)];
    const from = this.brush.shape === 'rectangle' ? undefined : this.latest;
    this.latest = { x, y };
    if (!from) return this.stamp(spot);
    const [across, up] = [Math.abs(x - from.x), Math.abs(y - from.y)];
    for (let [stepsX, stepsY] = [0, 0]; stepsX < across || stepsY < up;) {
      if ((stepsX + 0.5) * up < (stepsY + 0.5) * across) stepsX++;
      else stepsY++;
      this.stamp({ x: from.x + stepsX * Math.sign(x - from.x), y: from.y + stepsY * Math.sign(y - from.y) });
    }
  }

  private stamp(spot: Spot): void {
    const { draft, brush, level } = this;
    const { tool, strength, layer, carves = false } = brush;
    const { terrain } = draft;
    const area = areaOf(brush, terrain, spot, this.start);
    switch (tool) {
      case 'bulk':
      case 'dig':
        return bulk(draft, area, tool === 'dig' ? -strength : strength);
      case 'smooth':
        return smooth(draft, area, strength);
      case 'floor':
      case 'wall':
        return carveCave(draft, area, tool === 'wall');
      case 'tile':
        return layer && paintTile(draft, area, layer, strength);
      case 'river':
        return layer && paintRiver(draft, area, layer, carves);
      case 'dry':
        return paintRiver(draft, area, undefined, carves);
      case 'block':
      case 'open':
        return forEachTile(area, terrain, (x, y) => draft.set(terrain.passability, x, y, Number(tool === 'open')));
      default:
        return stepTiers(draft, area, tool, level);
    }
  }
}
