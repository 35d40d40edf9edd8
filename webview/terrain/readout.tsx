import type { VNode } from 'preact';
import { useLayoutEffect, useReducer } from 'preact/hooks';
import { formatNumber } from '../../src/asset/description';
import { layerLook } from '../../src/homm5/ground/look';
import { flagName, riverAt } from '../../src/homm5/ground/shape';
import type { LoadedMap } from './mapLoader';
import { Swatch } from './panels/Legend';
import type { MapScene } from './scene/mapScene';
import { OBSTACLES, obstaclesIn } from './tints';

function Value({ label, children }: { label: string; children: string | number }): VNode {
  return (
    <span>
      <span class="muted">{label}</span> {children}
    </span>
  );
}

/**
 * Passability is the tile's. The other values are stored at vertices, and are those of the nearest. It follows the cursor
 * by itself, so that a move of the mouse renders nothing else.
 */
export function Readout({ map, scene }: { map?: LoadedMap; scene?: MapScene | null }): VNode {
  const [, refresh] = useReducer<number, void>((count) => count + 1, 0);
  useLayoutEffect(() => void (scene && (scene.onPoint = refresh)), [scene]);
  const spot = scene?.spot;
  if (!map || !spot) return <span class="muted">Point at the ground to read its values</span>;
  const { land, content } = map;
  const { heights, flags, layers, floor } = land.ground;
  const [x, y] = [Math.floor(spot.x), Math.floor(spot.y)];
  const vertex = land.vertexNear(spot);
  const [obstacle] = obstaclesIn(land, { x, y, width: 1, height: 1 }, content);
  const riverValue = riverAt(land.ground, spot.x, spot.y);
  return (
    <>
      <Value label="Tile">{`${x}, ${y}`}</Value>
      <Value label="Vertex">{`${Math.round(spot.x)}, ${Math.round(spot.y)}`}</Value>
      <Value label="Height">{formatNumber(heights.cells[vertex], 4)}</Value>
      <Value label="Flag">{`${flags.cells[vertex]} ${flagName(flags.cells[vertex], floor)}`}</Value>
      <span>{obstacle ? OBSTACLES[obstacle].label : 'Passable'}</span>
      {riverValue > 0 && <Value label="River">{riverValue}</Value>}
      {layers.toReversed().map((layer, index) => {
        const weight = layer.weights?.cells[vertex];
        if (!weight) return null;
        const { name, color } = layerLook(layer);
        return (
          <span key={index} class="weight">
            <Swatch color={color} />
            <Value label={name}>{weight}</Value>
          </span>
        );
      })}
    </>
  );
}
