import type { Grid, Terrain, TerrainLayer } from './terrain';
import { decodeText } from '../../io/text';
import { fileDraft, gridDraft, listDraft, newFileDraft, RecordDraft, u32Draft } from '../container/writer';
import { LAYER_TAGS, TAGS } from './parse';

export const EMPTY_GRID = { width: 0, height: 0, cells: new Uint8Array() };

function blankFile(): RecordDraft {
  const planes = [TAGS.rampMask, TAGS.river, TAGS.spareFloats].map((tag) => gridDraft(tag, EMPTY_GRID));
  const spareByte = new RecordDraft(TAGS.spareByte, Uint8Array.of(0));
  return newFileDraft([new RecordDraft(1, [listDraft(TAGS.layers, []), ...planes, spareByte])]);
}

/** Part by part, so that a record inside the grid that we do not know stays. */
function putGrid(parent: RecordDraft, tag: number, grid: Grid<ArrayBufferView> | undefined): void {
  for (const part of grid ? gridDraft(tag, grid).children : []) parent.child(tag).put(part);
}

/** A layer keeps its record, with whatever that holds and we do not know, when others come, go or move. */
function putLayers(list: RecordDraft, layers: readonly TerrainLayer[]): void {
  const { children } = list;
  const unclaimed = children.filter(({ tag }) => tag === 1);
  const places = unclaimed.map((item) => children.indexOf(item));
  const pathOf = (item: RecordDraft): string =>
    decodeText(item.child(LAYER_TAGS.tile).child(LAYER_TAGS.tile).serialise());
  for (const place of places.slice(layers.length).reverse()) children.splice(place, 1);
  layers.forEach(({ path, weights }, index) => {
    const own = unclaimed.findIndex((item) => pathOf(item) === path);
    const item = own < 0 ? new RecordDraft(1, []) : unclaimed.splice(own, 1)[0];
    children[places.at(index) ?? children.length] = item;
    putGrid(item, LAYER_TAGS.weights, weights);
    if (own < 0) item.child(LAYER_TAGS.tile).put(new RecordDraft(LAYER_TAGS.tile, new TextEncoder().encode(path)));
  });
  list.put(u32Draft(2, layers.length));
}

/**
 * The file for a terrain. With `original`, its planes and layers go into that file's records and all else stays byte
 * for byte, as does a plane that `terrain` lacks.
 */
export function writeTerrain(terrain: Omit<Terrain, 'kind' | 'floor'>, original?: Uint8Array): Uint8Array<ArrayBuffer> {
  const file = original ? fileDraft(original) : blankFile();
  const record = file.child(1).child(1);
  record.put(u32Draft(TAGS.tilesX, terrain.tilesX));
  record.put(u32Draft(TAGS.tilesY, terrain.tilesY));
  putLayers(record.child(TAGS.layers), terrain.layers);
  putGrid(record, TAGS.height, terrain.heights);
  for (const plane of ['flags', 'rampMask', 'river', 'passability'] as const)
    putGrid(record, TAGS[plane], terrain[plane]);
  return file.serialise();
}
