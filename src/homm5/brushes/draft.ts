// A change of a terrain, and the draft that collects one while a brush works.
import type { Rect } from '../../asset/links';
import { bytesOf } from '../../io/rpc/arrays';
import { cellAt, filledGrid, joinRects } from '../ground/grid';
import type { Floor, Grid, Terrain, TerrainLayer } from '../terrain/terrain';

/** It has every plane, at its full size. */
export type EditableTerrain = Required<Omit<Terrain, 'kind'>>;

export type LayerName = Omit<TerrainLayer, 'weights'>;

type Plane = Grid<Uint8Array | Float32Array>;

export interface Touched {
  /** In vertices. */
  rect: Rect;
  /** Heights or flags changed. */
  isReshaped: boolean;
  /** Layers or the river changed. */
  isRepainted: boolean;
}

/** Holds little more than the bytes that differ, and serves both to undo and to redo. */
export interface TerrainChange extends Touched {
  floor: Floor;
  /** Names of the floor's state before and after, which tell a copy that has fallen out of step. */
  from: string;
  to: string;
  /** By their places among all the layers that are there before or after. Both are empty when they come or go. */
  added: [number, LayerName][];
  dropped: [number, LayerName][];
  /** For each plane that changed: its place in `planesOf`, its first changed byte, and where its runs end. */
  planes: [number, number, number][];
  /** Runs of a count of bytes to skip, a count of bytes that follow, and those: the old ones XOR the new. */
  runs: Uint8Array;
}

const MAX_RUN = 255;

function planesOf({ heights, flags, rampMask, river, passability, layers }: EditableTerrain): Plane[] {
  return [heights, flags, rampMask, river, passability, ...layers.map(({ weights }) => weights)];
}

function addRuns(runs: number[], before: Uint8Array, after: Uint8Array): void {
  for (let at = 0; at < before.length;) {
    const skipped = at;
    while (at < before.length && at - skipped < MAX_RUN && before[at] === after[at]) at++;
    const start = at;
    // One equal byte is cheaper inside a run than between two.
    while (at < before.length && at - start < MAX_RUN && (before[at] !== after[at] || before[at + 1] !== after[at + 1]))
      at++;
    runs.push(start - skipped, at - start);
    for (let byte = start; byte < at; byte++) runs.push(before[byte] ^ after[byte]);
  }
}

function emptyLayer({ flags }: EditableTerrain, { path, tile }: LayerName): TerrainLayer {
  return { path, tile, weights: filledGrid(flags.width, flags.height, 0) };
}

export function reversed(change: TerrainChange): TerrainChange {
  return { ...change, from: change.to, to: change.from, added: change.dropped, dropped: change.added };
}

export function applyChange(terrain: EditableTerrain, { added, dropped, planes, runs }: TerrainChange): void {
  for (const [index, name] of added) terrain.layers.splice(index, 0, emptyLayer(terrain, name));
  const all = planesOf(terrain);
  let at = 0;
  for (const [plane, firstByte, end] of planes) {
    const bytes = bytesOf(all[plane].cells);
    for (let byte = firstByte; at < end;) {
      byte += runs[at++];
      for (let count = runs[at++]; count > 0; count--) bytes[byte++] ^= runs[at++];
    }
  }
  for (const [index] of dropped.toReversed()) terrain.layers.splice(index, 1);
}

/** Changes a terrain in place and remembers what each cell held, so its work grows with the cells and not the map. */
export class TerrainDraft {
  private readonly originals = new Map<Plane, Map<number, number>>();
  private readonly added = new Set<TerrainLayer>();
  /** The least and the greatest x and y, in vertices, since `takeTouched`. */
  private box = [Infinity, Infinity, -1, -1];
  private kinds = { isReshaped: false, isRepainted: false };
  private all?: Touched;

  constructor(readonly terrain: EditableTerrain) {}

  /** A place beyond the plane is passed over. */
  set(plane: Plane, x: number, y: number, value: number): void {
    const old = cellAt(plane, x, y);
    if (old === undefined || old === Math.fround(value)) return;
    const cell = y * plane.width + x;
    const originals = this.originals.get(plane) ?? new Map<number, number>();
    this.originals.set(plane, originals);
    if (!originals.has(cell)) originals.set(cell, old);
    plane.cells[cell] = value;

    const { box, terrain } = this;
    const shift = plane === terrain.river ? 1 : 0;
    box[0] = Math.min(box[0], x >> shift);
    box[1] = Math.min(box[1], y >> shift);
    box[2] = Math.max(box[2], (x + shift) >> shift);
    box[3] = Math.max(box[3], (y + shift) >> shift);
    if (plane === terrain.heights || plane === terrain.flags) this.kinds.isReshaped = true;
    else if (plane !== terrain.rampMask && plane !== terrain.passability) this.kinds.isRepainted = true;
  }

  addLayer(index: number, name: LayerName): TerrainLayer {
    const layer = emptyLayer(this.terrain, name);
    this.terrain.layers.splice(index, 0, layer);
    this.added.add(layer);
    return layer;
  }

  /** What has changed since the last call. */
  takeTouched(): Touched | undefined {
    const { box, kinds, all } = this;
    if (box[2] < 0) return undefined;
    const rect = { x: box[0], y: box[1], width: box[2] - box[0] + 1, height: box[3] - box[1] + 1 };
    this.all = {
      rect: joinRects(all?.rect, rect),
      isReshaped: kinds.isReshaped || all?.isReshaped === true,
      isRepainted: kinds.isRepainted || all?.isRepainted === true,
    };
    this.box = [Infinity, Infinity, -1, -1];
    this.kinds = { isReshaped: false, isRepainted: false };
    return { rect, ...kinds };
  }

  /** Drops the layers that became empty. Undefined if nothing differs. */
  finish(from: string): TerrainChange | undefined {
    const { terrain, originals, added } = this;
    const runs: number[] = [];
    const planes: TerrainChange['planes'] = [];
    planesOf(terrain).forEach((plane, index) => {
      const changed = [...(originals.get(plane) ?? [])].filter(([cell, old]) => !Object.is(plane.cells[cell], old));
      if (changed.length === 0) return;
      const first = changed.reduce((least, [cell]) => Math.min(least, cell), Infinity);
      const after = plane.cells.subarray(first, changed.reduce((most, [cell]) => Math.max(most, cell), 0) + 1);
      const before = after.slice();
      for (const [cell, old] of changed) before[cell - first] = old;
      addRuns(runs, bytesOf(before), bytesOf(after));
      planes.push([index, first * after.BYTES_PER_ELEMENT, runs.length]);
    });

    const isEmpty = (layer: TerrainLayer): boolean =>
      (originals.has(layer.weights) || added.has(layer)) && !layer.weights.cells.some(Boolean);
    const named = (test: (layer: TerrainLayer) => boolean): TerrainChange['added'] =>
      terrain.layers.flatMap((layer, index) => (test(layer) ? [[index, { path: layer.path, tile: layer.tile }]] : []));
    const layers = { added: named((layer) => added.has(layer)), dropped: named(isEmpty) };
    for (const [index] of layers.dropped.toReversed()) terrain.layers.splice(index, 1);
    this.takeTouched();
    if (planes.length === 0 || !this.all) return undefined;
    const to = Math.random().toString(36).slice(2);
    return { ...this.all, ...layers, floor: terrain.floor, from, to, planes, runs: Uint8Array.from(runs) };
  }
}
