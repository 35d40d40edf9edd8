// A map is edited in three places. The page stamps brushes on its own copy of a floor, so that they show at once. The
// worker holds the whole map and turns commands into edits. The host keeps the files as they were read and the edits
// since, from which a new worker or page starts again.
import type { Method } from '../../io/rpc/peer';
import type { LayerName, TerrainChange } from '../brushes/draft';
import type { RgbaImage } from '../../asset/texture';
import type { GameMap, SharedObject } from '../terrain/map';
import type { Floor } from '../terrain/terrain';
import type { TileImage } from '../terrain/tileImages';
import type { PlacedObject } from '../viewer/messages';

export type Placement = Pick<PlacedObject, 'floor' | 'rotation'> & { x: number; y: number };

/** An object by its number, or the map itself. */
export type Target = number | 'map';

/** The names of elements, and the numbers of `Item`s. */
export type FieldPath = (string | number)[];

export type Command =
  | { kind: 'stroke'; change: TerrainChange }
  | { kind: 'move'; moves: [index: number, to: Placement][] }
  | { kind: 'place'; href: string; at: Placement }
  /** The first object lands on the tile, and the others keep their places around it. */
  | { kind: 'paste'; text: string; floor: Floor; x: number; y: number }
  | { kind: 'delete'; indices: number[] }
  | { kind: 'setField'; target: Target; path: FieldPath; value: string }
  | { kind: 'addItem'; target: Target; path: FieldPath }
  /** The path ends in the item's number. */
  | { kind: 'removeItem'; target: Target; path: FieldPath };

/** What an edit, or its undoing, changes in the picture. An object keeps its number for as long as the map is open. */
export interface Outcome {
  terrain?: TerrainChange;
  objects: [index: number, object: PlacedObject | undefined][];
  shared: [index: number, shared: SharedObject][];
  /** After an edit of the map's own settings. */
  lights?: GameMap['lights'];
  warning?: string;
}

export interface SimpleField {
  path: FieldPath;
  value: string;
  kind: 'text' | 'int' | 'float' | 'bool' | 'enum' | 'reference';
  /** For an enum, its key in `Fields.enums`. */
  enumName?: string;
  /** For a reference, the class of document that it must lead to, where that is known. */
  className?: string;
  description?: string;
}

export interface ListField {
  path: FieldPath;
  count: number;
  canAdd: boolean;
  canRemove: boolean;
}

export interface Fields {
  fields: SimpleField[];
  lists: ListField[];
  enums: Record<string, readonly string[]>;
}

export interface PaletteObject {
  name: string;
  /** Those of its own document, below the game's folder of objects. */
  folders: string[];
  /** Of shared documents. A group has several, of which one is placed at random. */
  hrefs: string[];
}

export interface Palette {
  tiles: LayerName[];
  objects: PaletteObject[];
}

/** Answered on the worker, besides the viewer's jobs. */
export interface EditorJobs {
  palette: Method<void, Palette>;
  shared: Method<string, [index: number, shared: SharedObject]>;
  objectPicture: Method<{ href: string; side: number }, RgbaImage | null>;
  tileImage: Method<{ path: string; side: number }, TileImage | null>;
  fields: Method<Target, Fields>;
  /** The objects' XML, for the clipboard. */
  textOf: Method<number[], string>;
  /** What keeps the game from starting the map. */
  startFaults: Method<void, string[]>;
}

export type HistoryAction = 'undo' | 'redo' | 'save';

/** Which of them have something to do. */
export type HistoryState = Record<HistoryAction, boolean>;

/** Answered by the host. */
export interface EditorHostCalls {
  perform: Method<Command, Outcome>;
  writeClipboard: Method<string>;
  history: Method<void, HistoryState>;
  runHistory: Method<HistoryAction>;
}

export interface EditorEvents {
  /** An undo or a redo. */
  stepped: Outcome;
  historyChanged: HistoryState;
}
