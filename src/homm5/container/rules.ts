// How a format tells the record tree what its tag paths mean. A shape's own parts (counts, sizes, packed data) and the
// file's top level need no rule.
import type { Rect, Region } from '../../asset/links';
import type { ArrayLayout, Scalar } from '../../asset/records';

/** The index of each list item or grid cell that the record is, or lies in, outermost first. */
export type Items = readonly number[];

type Shape =
  | { shape: 'container' | 'list' | 'cellGrid' | 'text' | 'bytes' | Scalar }
  | {
      shape: 'array';
      stride: number;
      element: (items: Items) => ArrayLayout['element'];
    }
  | { shape: 'grid'; cell: 'u8' | 'f32' };

export type RecordRule = Shape & {
  name: string | ((items: Items) => string);
  /** A grid's rows and cells ask with their `rect`. */
  region?: (items: Items, rect?: Rect) => Region | undefined;
  /** Replaces the plain value. */
  value?: (items: Items) => string | undefined;
  /** The layout is known, but not the meaning. */
  unknown?: boolean;
};

/** By tag path, such as "/1/1/5". */
export type RecordTable = Record<string, RecordRule | undefined>;

export const TOP_LEVEL_RULES: RecordTable = {
  '/4': { name: 'Version', shape: 'u32' },
  '/1': { name: 'Body', shape: 'container' },
  '/0': { name: 'Closing record', shape: 'bytes' },
  '/2': { name: 'Closing record', shape: 'bytes' },
  '/5': { name: 'Closing record', shape: 'bytes' },
};

const GRID_SIZE: Record<number, string> = { 1: 'Width', 2: 'Height' };

/** The u32 children that give each shape's size. */
export const SIZE_FIELDS: Partial<Record<RecordRule['shape'], Record<number, string | undefined>>> = {
  array: { 1: 'Count' },
  list: { 2: 'Count' },
  grid: GRID_SIZE,
  cellGrid: GRID_SIZE,
};

/** The tag of a shape's items or packed data. */
export const CONTENT_TAGS: Partial<Record<RecordRule['shape'], number>> = { array: 2, list: 1, grid: 3, cellGrid: 3 };
