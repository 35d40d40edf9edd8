import type { Located, PicturePick, TerrainPlane } from '../../asset/links';
import { tileName } from './terrain';
import type { RecordRule, RecordTable } from '../container/rules';
import { LAYER_TAGS, layerRecords, TAGS, terrainRecord, tilePathsIn } from './parse';

function plane(name: string, plane: TerrainPlane): RecordRule {
  return {
    name,
    shape: 'grid',
    cell: plane === 'height' ? 'f32' : 'u8',
    region: (items, rect) => ({ kind: 'plane', plane, layer: items.at(0), rect }),
  };
}

export function terrainTable(bytes: Uint8Array): RecordTable {
  const names = tilePathsIn(bytes).map(tileName);
  const layer = `/1/1/${TAGS.layers}/1`;
  const cell = `/1/1/${TAGS.spareCells}/3`;
  return {
    '/1/1': { name: 'Terrain', shape: 'container' },
    [`/1/1/${TAGS.tilesX}`]: { name: 'Tiles in x', shape: 'u32' },
    [`/1/1/${TAGS.tilesY}`]: { name: 'Tiles in y', shape: 'u32' },
    [`/1/1/${TAGS.layers}`]: { name: 'Texture layers', shape: 'list' },
    [layer]: {
      name: ([index]) => `Layer ${index}`,
      shape: 'container',
      value: ([index]) => names[index],
      region: ([index]) => ({ kind: 'plane', plane: 'layer', layer: index }),
    },
    [`${layer}/${LAYER_TAGS.weights}`]: plane('Weights', 'layer'),
    [`${layer}/${LAYER_TAGS.tile}`]: { name: 'Tile reference', shape: 'container' },
    [`${layer}/${LAYER_TAGS.tile}/${LAYER_TAGS.tile}`]: { name: 'Tile path', shape: 'text' },
    [`/1/1/${TAGS.height}`]: plane('Heights', 'height'),
    [`/1/1/${TAGS.flags}`]: plane('Ground flags', 'flags'),
    [`/1/1/${TAGS.rampMask}`]: plane('Ramp mask', 'rampMask'),
    [`/1/1/${TAGS.river}`]: plane('River', 'river'),
    [`/1/1/${TAGS.spareFloats}`]: { name: 'Unknown plane', shape: 'grid', cell: 'f32', unknown: true },
    [`/1/1/${TAGS.spareByte}`]: { name: 'Unknown byte', shape: 'u8', unknown: true },
    [`/1/1/${TAGS.passability}`]: plane('Passability', 'passability'),
    [`/1/1/${TAGS.spareCells}`]: { name: 'Unknown cell grid', shape: 'cellGrid', unknown: true },
    [cell]: { name: ([index]) => `Cell ${index}`, shape: 'container' },
    [`${cell}/2`]: { name: 'Unknown flag', shape: 'u8', unknown: true },
    [`${cell}/3`]: { name: 'Unknown byte', shape: 'u8', unknown: true },
  };
}

export function locateCell(bytes: Uint8Array, pick: PicturePick): Located | undefined {
  if (pick.kind !== 'cell') return undefined;
  const { plane, layer = 0, x, y } = pick;
  const terrain = terrainRecord(bytes);
  const record =
    plane === 'layer' ? layerRecords(terrain).at(layer)?.find(LAYER_TAGS.weights) : terrain.find(TAGS[plane]);
  const size = plane === 'height' ? 4 : 1;
  const grid = record?.grid(size);
  if (!grid || x < 0 || y < 0 || x >= grid.width || y >= grid.height) return undefined;
  return { offset: grid.offset + (y * grid.width + x) * size, size };
}
