import type { Rect } from '../../asset/links';
import {
  type BlockFormat,
  mipSide,
  type PixelFormat,
  type Size,
  type Surface,
  type Texture,
} from '../../asset/texture';
import type { Method } from '../../io/rpc/peer';
import type { BlockInfo } from '../../texture/blockInfo';
import type { PackedArray } from '../model/sceneMessages';
import type { Range, Tone } from './tone';

export type { Size };

export interface Point {
  x: number;
  y: number;
}

/** A multiple of 4, so that tiles split no block, and below every GPU's limit. */
export const TILE_SIDE = 512;

/** A level is a surface halved that many times, for showing it small. It is not one of the file's own mips. */
export function levelSize({ width, height }: Size, level: number): Size {
  return { width: mipSide(width, level), height: mipSide(height, level) };
}

/** The level at which the whole surface is one tile. */
export function topLevel({ width, height }: Size): number {
  return Math.max(0, Math.ceil(Math.log2(Math.max(width, height) / TILE_SIDE)));
}

export function tileRect({ width, height }: Size, column: number, row: number): Rect {
  const [x, y] = [column * TILE_SIDE, row * TILE_SIDE];
  return { x, y, width: Math.min(TILE_SIDE, width - x), height: Math.min(TILE_SIDE, height - y) };
}

/** What a picture is compared with. */
export type Against = { kind: 'previous' } | { kind: 'source' } | { kind: 'file'; path: string };

/** How to read a texture's values. */
export type ValueFormat = Pick<Texture, 'pixelFormat' | 'channels' | 'maxValue' | 'isInkBitmap'>;

/** The channels that a file stores, as indices into RGBA. Grey is in the first. */
export function storedChannels({ channels }: Pick<Texture, 'channels'>): { name: string; index: number }[] {
  return [...channels].map((letter) => ({ name: letter.toUpperCase(), index: Math.max(0, 'rgba'.indexOf(letter)) }));
}

/** Where most of a picture's values lie, and what they seem to be. */
export interface Extent extends Range {
  look: 'light' | 'data' | 'signed';
}

export const MAX_LISTED_BAD_PIXELS = 600;

export interface PictureInfo
  extends Size, ValueFormat, Pick<Texture, 'isCube' | 'finishedRows' | 'layers' | 'isNormalMap' | 'isPremultiplied'> {
  faceCount: number;
  mipCount: number;
  /** For floats and 16 bits. */
  extent?: Extent;
  /** Set when there are bad samples: the first of their pixels. */
  badPixels?: Point[];
}

export interface ReferenceInfo extends ValueFormat {
  name: string;
  /** The size of what stands against each of the picture's mips. It is stretched to fit. */
  mips: Size[];
  /** Why the comparison may mislead. */
  caution?: string;
}

export interface Scene {
  /** Later calls name it, and give null once the worker has moved on to another. */
  version: number;
  picture: PictureInfo;
  reference?: ReferenceInfo;
  /** A cook wrote the file, so it has a source to be compared with. */
  isCooked: boolean;
  /** Why there is no reference. */
  problem?: string;
  /** Other files whose change alters the scene. */
  dependencies: string[];
}

/** `difference` is the absolute difference of each channel, and `faults` marks the pixels with bad samples. */
export type Layer = 'picture' | 'reference' | 'difference' | 'faults';

export interface SurfaceRef {
  version: number;
  face: number;
  mip: number;
}

export interface TileAddress extends Omit<SurfaceRef, 'version'> {
  layer: Layer;
  level: number;
  column: number;
  row: number;
}

export interface TileRequest extends SurfaceRef, TileAddress {
  /** These stay compressed. */
  gpuFormats: BlockFormat[];
  /** Of the page's copy from an earlier version. */
  knownHash?: string;
}

export interface TilePixels extends Surface {
  /** `mask` has one byte for each pixel. */
  format: PixelFormat | 'mask';
  maxValue: number;
}

export interface Tile {
  hash: string;
  /** Absent when the page's copy is still right. */
  pixels?: TilePixels;
  /** Set when `pixels` holds only the rows that differ from the page's copy. */
  firstRow?: number;
}

/** Neighbouring pixels are alike, so the mesh codec makes them a half or less, and the link is the slow part. */
export type PackedTile = Omit<Tile, 'pixels'> & {
  pixels?: Omit<TilePixels, 'data'> & { data: TilePixels['data'] | PackedArray };
};

export type SketchRequest = Pick<TileRequest, 'face' | 'mip' | 'gpuFormats'>;

export interface Sketch extends Tile {
  address: TileAddress;
}

/** Four stored values for each pixel of a rectangle. */
export interface Values {
  picture: Float64Array;
  reference?: Float64Array;
}

export interface Histogram {
  /** The values at the two ends of the axis. */
  low: number;
  high: number;
  isLogarithmic: boolean;
  /** R, G, B, A. Values that are not finite and rows that are not written are left out. */
  channels: { bins: Uint32Array; min: number; max: number; mean: number }[];
}

/** Errors are over R, G and B, and A where either picture uses it, with integers scaled to 0 to 1. */
export interface Figures {
  identical: boolean;
  rmse: number;
  maxError: number;
  /** The mean of |picture - reference| / (|reference| + 0.01). */
  relativeError: number;
  /** In dB. Null for no error, and for floats, which have no peak. */
  psnr: number | null;
  /** Samples that differ where one is NaN or infinite. The other figures leave them out. */
  notFiniteCount: number;
  /** The first of those samples, or else the largest error. */
  worstPixel?: Point;
  worstBlock?: Point;
  /** The mean, in degrees, for a normal map. */
  angle?: number;
}

export interface PickedBlock extends BlockInfo {
  bytes: Uint8Array;
  /** Of its pixels that lie within the picture, `columns` to a row. */
  values: Values;
  columns: number;
}

export interface PngRequest extends SurfaceRef {
  layer: Layer;
  tone: Tone;
}

/** Answered on the worker. */
export interface TextureJobs {
  /**
   * `fileLayer` names one of the picture's `layers`. `sketch` asks for a surface's top tile as well, which saves the
   * first picture a round trip.
   */
  scene: Method<{ against?: Against; fileLayer?: string; sketch?: SketchRequest }, Scene & { sketch?: Sketch }>;
  tile: Method<TileRequest, PackedTile | null>;
  values: Method<SurfaceRef & { rect: Rect }, Values | null>;
  histogram: Method<SurfaceRef, Histogram | null>;
  /** For each mip. Null when the two differ in size, or either is unfinished. */
  damage: Method<Omit<SurfaceRef, 'mip'>, Figures[] | null>;
  block: Method<SurfaceRef & Point, PickedBlock | null>;
  /** The next pixel with a bad sample, or the one before, round the picture's end. */
  badPixel: Method<{ version: number; from: Point | null; step: number }, Point | null>;
  png: Method<PngRequest, Uint8Array | null>;
  write: Method<{ target: string; bytes: Uint8Array }>;
  /** The image that is `step` places on in the folder, by name. */
  neighbour: Method<number, { path?: string; index: number; count: number }>;
}

/** As a page remembers it. A file is named by URI, because the path of one that is not on disk lasts only a session. */
export type Comparison = { kind: 'previous' } | { kind: 'source' } | { kind: 'file'; uri: string; name: string };

/** What a command asks of a page. */
export interface TextureRequest {
  /** The options and camera of the page that the user stepped here from. */
  view?: object;
  comparison?: Comparison;
  /** A pixel to zoom in on. */
  focus?: Point & { mip: number };
}

/** Answered in the extension host. */
export interface TextureHostCalls {
  pathOfUri: Method<string, string>;
  chooseComparison: Method;
  savePng: Method<PngRequest>;
  /** Opens a neighbour in the folder with this view. Gives the reason if there is none. */
  openNeighbour: Method<{ step: number; view: object }, string | undefined>;
}
