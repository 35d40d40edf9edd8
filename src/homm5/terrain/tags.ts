/** The children of /1/1. */
export const TAGS = {
  tilesX: 2,
  tilesY: 3,
  layers: 4,
  height: 5,
  flags: 7,
  rampMask: 8,
  river: 10,
  spareFloats: 13,
  spareByte: 14,
  passability: 15,
  spareCells: 16,
} as const;

/** The children of a layer. The tile's path is a record of the same tag inside `tile`. */
export const LAYER_TAGS = { weights: 2, tile: 3 } as const;
