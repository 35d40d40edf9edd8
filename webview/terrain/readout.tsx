import type { VNode } from 'preact';
import { formatNumber } from '../../src/asset/description';
import type { PicturePick } from '../../src/asset/links';
import { cellNear, flagName, riverAt } from '../../src/homm5/ground/shape';
import type { LoadedMap } from './mapLoader';
import { Swatch } from './panels/Legend';
import type { Spot } from './scene/land';
import { obstacleAt, OBSTACLES } from './tints';
import type { View } from './heatmaps';

/** The stored cell at a spot, of the plane that the view shows. */
export function pickAt(
  { land: { ground } }: LoadedMap,
  { x, y }: Spot,
  view: View,
  layer: number,
  showsPassability: boolean,
): PicturePick {
  if (view === 'ground' && showsPassability && ground.passability) {
    return { kind: 'cell', plane: 'passability', x: Math.floor(x), y: Math.floor(y) };
  }
  const plane = view === 'ground' ? 'height' : view;
  const [column, row] = cellNear(ground, (plane === 'river' && ground.river) || ground.flags, x, y);
  return { kind: 'cell', plane, layer: plane === 'layer' ? layer : undefined, x: column, y: row };
}

function Value({ label, children }: { label: string; children: string | number }): VNode {
  return (
    <span>
      <span class="muted">{label}</span> {children}
    </span>
  );
}

/** Passability is the tile's. The other values are stored at vertices, and are those of the nearest. */
export function Readout({ map: { land, detail }, spot }: { map: LoadedMap; spot: Spot }): VNode {
  const { heights, flags, layers, floor } = land.ground;
  const [tileX, tileY] = [Math.floor(spot.x), Math.floor(spot.y)];
  const vertex = land.vertexNear(spot);
  const obstacle = obstacleAt(land, tileX, tileY);
  const riverValue = riverAt(land.ground, spot.x, spot.y);
  const weights = layers.map((layer, index) => ({ ...layer, index, weight: detail?.weights[index][vertex] ?? 0 }));
  return (
    <>
      <Value label="Tile">{`${tileX}, ${tileY}`}</Value>
      <Value label="Vertex">{`${Math.round(spot.x)}, ${Math.round(spot.y)}`}</Value>
      <Value label="Height">{formatNumber(heights.cells[vertex], 4)}</Value>
      <Value label="Flag">{`${flags.cells[vertex]} ${flagName(flags.cells[vertex], floor)}`}</Value>
      <span>{obstacle ? OBSTACLES[obstacle].label : 'Passable'}</span>
      {riverValue > 0 && <Value label="River">{riverValue}</Value>}
      {weights
        .filter(({ weight }) => weight > 0)
        .reverse()
        .map(({ index, name, color, weight }) => (
          <span key={index} class="weight">
            <Swatch color={color} />
            <Value label={name}>{weight}</Value>
          </span>
        ))}
    </>
  );
}
