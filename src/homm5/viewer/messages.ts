// The page asks in the order in which it draws: the ground in plain colours, its textures, the objects, their models.
// A version stands for content, so a file that was rewritten unchanged sends nothing.
import type { Fact } from '../../asset/description';
import type { Diagnostic } from '../../asset/diagnostics';
import type { MapObject, SharedObject } from '../terrain/map';
import type { Floor, Terrain } from '../terrain/terrain';
import type { GroundColors, Shortlists } from '../terrain/paint';
import type { LayerLook } from '../ground/look';
import type { Method } from '../../io/rpc/peer';
import type { TextureSupport, WireMesh, WireTexture } from '../../viewers/model/sceneMessages';

export interface LayerInfo extends LayerLook {
  path: string;
  documentPath?: string;
  /** The share of the map on which it shows. */
  coverage: number;
}

export interface Ground extends Omit<Terrain, 'kind' | 'layers'>, GroundColors {
  layers: LayerInfo[];
  liquids: Uint8Array;
}

export interface TileTextures extends GroundColors {
  side: number;
  /** RGBA squares, one after another. Alpha is unused. */
  pixels: Uint8Array;
  /** For each square, the layer that it belongs to and its mean colour. */
  layers: number[];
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

export interface MapContent {
  descriptorPath: string;
  objects: PlacedObject[];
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
