// The vocabulary that links a picture to its records: a record names its Region, and a Pick leads back to bytes.

export type TerrainPlane = 'height' | 'flags' | 'rampMask' | 'river' | 'passability' | 'layer';

export interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** The part of the picture that a record stands for. Triangles and vertices are indices into the Model's arrays. */
export type Region =
  | { kind: 'surface'; face: number; mip: number; rect?: Rect }
  | { kind: 'triangles'; first: number; count: number }
  | { kind: 'vertices'; first: number; count: number }
  /** `rect` is in the cells of that plane's own grid. */
  | { kind: 'plane'; plane: TerrainPlane; layer?: number; rect?: Rect };

/** One element that the user pointed at. */
export type PicturePick =
  | { kind: 'pixel'; face: number; mip: number; x: number; y: number }
  | { kind: 'triangle'; index: number }
  /** x and y are in the cells of that plane's own grid. */
  | { kind: 'cell'; plane: TerrainPlane; layer?: number; x: number; y: number };

/** Where a pick is stored: its bytes, and for a text format its line too. */
export interface Located {
  offset: number;
  size: number;
  line?: number;
  /** From 1. */
  column?: number;
}
