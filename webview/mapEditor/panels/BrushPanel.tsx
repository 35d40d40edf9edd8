import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { BrushShape } from '../../../src/homm5/brushes/area';
import type { LayerName } from '../../../src/homm5/brushes/draft';
import type { Brush } from '../../../src/homm5/brushes/stroke';
import { layerLook } from '../../../src/homm5/ground/look';
import { documentKey } from '../../../src/homm5/ground/rules';
import type { Floor } from '../../../src/homm5/terrain/terrain';
import { Checkbox, Slider, ToolButton } from '../../shell/controls';
import { PREVIEW_SIDE, tilePreview } from '../../terrain/panels/Picture';
import { callEditor } from '../link';
import { MAX_BRUSH_SIZE, type Settings, TOOLS, toolsOf } from '../settings';
import { Palette } from './Palette';
import type { Entry } from './PaletteCell';

const SHAPES: Record<BrushShape, string> = { round: 'Round', square: 'Square', rectangle: 'Rectangle' };

interface BrushPanelProps {
  brush: Brush;
  floor?: Floor;
  settings: Settings;
  onChange: (changes: Partial<Settings>) => void;
  tiles?: LayerName[];
  isPicking: boolean;
  onPick: () => void;
}

function tileEntry(layer: LayerName): Entry<LayerName> {
  const look = layerLook(layer);
  const path = look.liquid ? undefined : layer.tile?.texturePath;
  const picture = async (): ReturnType<Entry<LayerName>['picture']> =>
    tilePreview(look, (path && (await callEditor('tileImage', { path, side: 2 * PREVIEW_SIDE }))) || undefined);
  return { name: look.name, groups: [look.category], key: documentKey(layer.path), value: layer, picture };
}

export function BrushPanel({ brush, floor, settings, onChange, tiles, isPicking, onPick }: BrushPanelProps): VNode {
  const { mode, shape, size, strength, carves } = settings;
  const isLiquid = mode === 'water';
  const entries = useMemo(
    () => tiles?.filter((tile) => !!layerLook(tile).liquid === isLiquid).map(tileEntry),
    [tiles, isLiquid],
  );
  const chooseTool = (tool: Brush['tool']): Partial<Settings> => ({ tools: { ...settings.tools, [mode]: tool } });
  return (
    <>
      <div class="brush">
        <div class="choices" role="group" aria-label="Brush">
          {toolsOf(mode, floor).map((tool) => (
            <ToolButton
              key={tool}
              label={TOOLS[tool].label}
              text={TOOLS[tool].label}
              pressed={tool === brush.tool && !isPicking}
              onClick={() => onChange(chooseTool(tool))}
            />
          ))}
          {mode === 'tiles' && (
            <ToolButton
              label="Pick a tile from the ground"
              text="Pick"
              shortcut="Alt+Click"
              pressed={isPicking}
              onClick={onPick}
            />
          )}
        </div>
        <p class="muted">{TOOLS[brush.tool].hint}</p>
        <div class="choices" role="group" aria-label="Shape">
          {(Object.keys(SHAPES) as BrushShape[]).map((one) => (
            <ToolButton
              key={one}
              label={SHAPES[one]}
              text={SHAPES[one]}
              pressed={one === shape}
              onClick={() => onChange({ shape: one })}
            />
          ))}
        </div>
        {shape !== 'rectangle' && (
          <Slider
            label="Size"
            value={size}
            min={1}
            max={MAX_BRUSH_SIZE}
            step={2}
            onChange={(size) => onChange({ size })}
          />
        )}
        {['bulk', 'dig', 'smooth', 'tile'].includes(brush.tool) && (
          <Slider
            label="Strength"
            value={strength}
            text={`${Math.round(strength * 100)}%`}
            min={0.05}
            max={1}
            step={0.05}
            onChange={(strength) => onChange({ strength })}
          />
        )}
        {isLiquid && (
          <Checkbox
            label={brush.tool === 'dry' ? 'Fill a carved bed' : 'Carve a bed'}
            checked={carves}
            onChange={(carves) => onChange({ carves })}
          />
        )}
      </div>
      {(isLiquid || mode === 'tiles') && (
        <Palette
          key={mode}
          noun={isLiquid ? 'liquids' : 'tiles'}
          entries={entries}
          chosen={brush.layer && documentKey(brush.layer.path)}
          onChoose={(layer) => onChange(isLiquid ? { liquid: layer, ...chooseTool('river') } : { tile: layer })}
        />
      )}
    </>
  );
}
