// The page asks in the order in which it draws: the ground in plain colours, its textures, the objects, their models.
// A version stands for content, so a file that was rewritten unchanged sends nothing.
import type { Fact } from '../../asset/description';
import type { Diagnostic } from '../../asset/diagnostics';
import type { MapObject, SharedObject } from '../terrain/map';
import type { Floor, Terrain, TerrainLayer } from '../terrain/terrain';
import type { GroundColors, Shortlists } from '../ground/paint';
import type { Daylight } from '../ground/look';
import type { Method } from '../../io/rpc/peer';
import type { TextureSupport, WireMesh, WireTexture } from '../../viewers/model/sceneMessages';

export interface LayerInfo extends Omit<TerrainLayer, 'weights'> {
  /** The share of the map on which it showed when the floor was sent. */
  coverage?: number;
  /** The page puts them here when the detail has come. */
  weights?: TerrainLayer['weights'];
}

export interface Ground extends Omit<Terrain, 'kind' | 'layers'>, GroundColors {
  layers: LayerInfo[];
  liquids: Uint8Array;
  /** Of a floor that is edited: see `TerrainChange.from`. */
  state?: string;
}

export interface TileTextures extends GroundColors {
  side: number;
  /** RGBA squares, one after another. Alpha is unused. */
  pixels: Uint8Array;
  /** For each square, the path of its layers and its mean colour. */
  paths: string[];
  means: number[];
  /** Per tile four squares, and their shares at its corners. */
  shortlists: Shortlists;
}

export interface GroundDetail {
  weights: Uint8Array[];
  textures?: TileTextures;
  diagnostics: Diagnostic[];
}

interface Reply {
  version: string;
  floors: Floor[];
  diagnostics: Diagnostic[];
  /** Files that the reply was made from, or might be. */
  watch: string[];
}

export interface GroundReply extends Reply {
  path: string;
  /** Absent when the page has this version. */
  ground?: Ground;
}

export type PlacedObject = Omit<MapObject, 'properties'>;

export const placedObject = ({ properties: _properties, ...object }: MapObject): PlacedObject => object;

export interface MapContent {
  descriptorPath: string;
  lights: Partial<Record<Floor, Daylight>>;
  /** In the editor, one that was deleted leaves a gap. */
  objects: (PlacedObject | undefined)[];
  shared: SharedObject[];
}

export interface MapReply extends Reply {
  /** Null without a descriptor, and absent when the page is to keep what it has. */
  content?: MapContent | null;
}

export interface ModelsReply {
  /** By the order asked. `problem` is the first thing wrong with the model. */
  models: { mesh?: WireMesh; problem?: Diagnostic }[];
  textures: WireTexture[];
  watch: string[];
  /** Of the files in `watch`. */
  version: string;
}

/** Answered on the worker. */
export interface TerrainJobs {
  /** Without `floor`, or where there is no such floor, that of the opened file. */
  ground: Method<{ floor?: Floor; known?: string }, GroundReply>;
  detail: Method<Floor, GroundDetail>;
  map: Method<{ known?: string }, MapReply>;
  /** Of an object of the latest `map`. */
  properties: Method<number, Fact[]>;
  models: Method<{ paths: string[]; knownTextures: string[]; support: TextureSupport }, ModelsReply>;
  versionOf: Method<string[], string>;
}

/** Where a page looks, for another to start from. */
export interface MapView {
  floor?: Floor;
  camera?: { isOrthographic: boolean };
}

/** Answered by the host. */
export interface TerrainHostCalls {
  noteView: Method<MapView>;
  editMap: Method;
}
