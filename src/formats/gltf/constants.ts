// glTF's numbers, which are OpenGL's.

export const COMPONENT_ARRAYS = {
  5120: Int8Array,
  5121: Uint8Array,
  5122: Int16Array,
  5123: Uint16Array,
  5125: Uint32Array,
  5126: Float32Array,
};
export type ComponentType = keyof typeof COMPONENT_ARRAYS;
export type Components = Int8Array | Uint8Array | Int16Array | Uint16Array | Uint32Array | Float32Array;

export const WIDTHS = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT2: 4, MAT3: 9, MAT4: 16 };
export type AccessorType = keyof typeof WIDTHS;

export const MODES = { points: 0, lines: 1, lineLoop: 2, lineStrip: 3, triangles: 4, triangleStrip: 5, triangleFan: 6 };
export const WRAPS = { repeat: 10497, clamp: 33071, mirror: 33648 };
export const NEAREST = 9728;

export const INTERPOLATIONS = { STEP: 'step', LINEAR: 'linear', CUBICSPLINE: 'cubic' } as const;
/** A track's curves, by the property of a node that each moves. */
export const CURVES = { translation: 'position', rotation: 'rotation', scale: 'scale' } as const;

export const GLB_HEADER_BYTES = 12;
export const CHUNK_HEADER_BYTES = 8;
