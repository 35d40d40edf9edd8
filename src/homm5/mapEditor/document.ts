// A map's terrains and texts. They change only through edits, each of which names the bytes or the span that it touches.
import { AssetError } from '../../asset/diagnostics';
import { applyChange, type EditableTerrain } from '../brushes/draft';
import { filledGrid } from '../ground/grid';
import { drawnHeights } from '../ground/light';
import { parseTerrain } from '../terrain/parse';
import { type Floor, FLOORS, type Grid, type Terrain } from '../terrain/terrain';
import { writeTerrain } from '../terrain/write';
import { parseExactly, startTagOf } from '../xdb/splice';
import { child, parseXml, type XmlElement } from '../xdb/xml';
import type { Edit, Part, Span } from './edit';

export interface MapFile {
  path: string;
  bytes: Uint8Array;
}

export type MapFiles = { descriptor: MapFile } & Partial<Record<Floor | 'tag', MapFile>>;

/** The planes that a file may lack, or hold empty at another size. Each has its cells per tile, and their usual value. */
const OPTIONAL_PLANES = [
  ['rampMask', 1, 0],
  ['river', 2, 0],
  ['passability', 1, 1],
] as const;

function fitsTerrain({ tilesX, tilesY }: Terrain, plane: Grid<Uint8Array> | undefined, perTile: number): boolean {
  return plane?.width === tilesX * perTile + 1 && plane.height === tilesY * perTile + 1;
}

function editableTerrain({ path, bytes }: MapFile, floor: Floor): EditableTerrain {
  const refuse = (cause: string): AssetError =>
    new AssetError(`${cause}, so brushes cannot work on it. Mend it through Export Terrain Planes.`, { file: path });
  const terrain = parseTerrain(bytes.slice(), path);
  if (!drawnHeights(terrain.heights).cells.every((height, cell) => height === terrain.heights.cells[cell]))
    throw refuse('The terrain has a height that is no number or is far out of range');
  for (const [name, perTile, usual] of OPTIONAL_PLANES) {
    if (fitsTerrain(terrain, terrain[name], perTile)) continue;
    if (terrain[name]?.cells.some((value) => value !== usual)) throw refuse(`The ${name} plane has another size`);
    terrain[name] = filledGrid(terrain.tilesX * perTile + 1, terrain.tilesY * perTile + 1, usual);
  }
  return { ...(terrain as Required<Terrain>), floor };
}

/** A plane that the file lacked is written only once something is painted on it. */
function terrainBytes(edited: EditableTerrain, { path, bytes }: MapFile): Uint8Array {
  const [original, terrain] = [parseTerrain(bytes, path), { ...edited } as Terrain];
  for (const [name, perTile, usual] of OPTIONAL_PLANES) {
    if (!fitsTerrain(original, original[name], perTile) && edited[name].cells.every((value) => value === usual))
      terrain[name] = undefined;
  }
  return writeTerrain(terrain, bytes);
}

export class MapDocument {
  readonly floors: Partial<Record<Floor, EditableTerrain>> = {};
  /** By floor: the `to` of its latest change. */
  readonly states: Record<Floor, string> = { surface: '', underground: '' };
  private readonly texts = new Map<Part, string>();
  private mapTree?: XmlElement;
  private count = 0;

  /** @param descriptor From `parseExactly`. */
  constructor(
    readonly files: MapFiles,
    { text, root } = parseExactly(files.descriptor.path, files.descriptor.bytes),
  ) {
    const objects = child(root, 'objects');
    const start = objects ? objects.from + startTagOf(text, objects).length : 0;
    let at = start;
    for (const { to } of objects?.children ?? []) this.texts.set(this.count++, text.slice(at, (at = to)));
    this.texts.set('map', text.slice(0, start) + text.slice(at));
    if (files.tag) this.texts.set('tag', parseExactly(files.tag.path, files.tag.bytes).text);
    for (const floor of FLOORS) if (files[floor]) this.floors[floor] = editableTerrain(files[floor], floor);
  }

  /** The number that the next new object gets. */
  get objectCount(): number {
    return this.count;
  }

  textOf(part: Part): string {
    return this.texts.get(part) ?? '';
  }

  /** Its spans count from the start of the part. Undefined for a deleted object. */
  treeOf(part: Part): XmlElement | undefined {
    const text = this.textOf(part);
    if (part === 'map') return (this.mapTree ??= parseXml(text).root);
    return /<[^!?]/.test(text.replace(/<!--.*?-->/gs, '')) ? parseXml(text).root : undefined;
  }

  /** The edit that gives these parts these texts. */
  editTo(texts: ReadonlyMap<Part, string>): Edit {
    const spans = [...texts].flatMap(([part, after]): Span[] => {
      const before = this.textOf(part);
      if (before === after) return [];
      const shorter = Math.min(before.length, after.length);
      let [at, kept] = [0, 0];
      while (at < shorter && before[at] === after[at]) at++;
      while (at + kept < shorter && before[before.length - 1 - kept] === after[after.length - 1 - kept]) kept++;
      return [
        { part, at, before: before.slice(at, before.length - kept), after: after.slice(at, after.length - kept) },
      ];
    });
    return { spans };
  }

  apply({ terrain: change, spans }: Edit): void {
    if (change) {
      const terrain = this.floors[change.floor];
      if (!terrain || this.states[change.floor] !== change.from)
        throw new AssetError('The terrain changed during the stroke, so the stroke was not kept.');
      applyChange(terrain, change);
      this.states[change.floor] = change.to;
    }
    for (const { part, at, before, after } of spans) {
      const text = this.textOf(part);
      this.texts.set(part, text.slice(0, at) + after + text.slice(at + before.length));
      if (part === 'map') this.mapTree = undefined;
      else if (part !== 'tag') this.count = Math.max(this.count, part + 1);
    }
  }

  serialise(): MapFiles {
    const [rest, objects] = [this.textOf('map'), child(this.treeOf('map'), 'objects')];
    const at = objects ? objects.from + startTagOf(rest, objects).length : 0;
    const items = Array.from({ length: this.count }, (_, index) => this.textOf(index)).join('');
    const encode = ({ path }: MapFile, text: string): MapFile => ({ path, bytes: new TextEncoder().encode(text) });
    const files: MapFiles = { descriptor: encode(this.files.descriptor, rest.slice(0, at) + items + rest.slice(at)) };
    if (this.files.tag) files.tag = encode(this.files.tag, this.textOf('tag'));
    for (const floor of FLOORS) {
      const [file, terrain] = [this.files[floor], this.floors[floor]];
      if (file && terrain) files[floor] = { path: file.path, bytes: terrainBytes(terrain, file) };
    }
    return files;
  }
}
