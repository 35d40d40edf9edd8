import type { Topology } from '../../mesh/topology';
import type { Method } from '../../io/rpc/peer';
import type { PackedArray, TextureSupport, WireMesh, WireTexture } from './sceneMessages';

/** A large model has a `coarse` mesh too, with the same parts and fewer triangles. */
export type Detail = 'coarse' | 'full';

export interface FirstMesh {
  mesh: WireMesh;
  detail: Detail;
  hasUvs: boolean;
  hasBones: boolean;
  /** The file that holds the triangles, where that is not the one that was opened. */
  geometryPath?: string;
}

/** The ends of line segments, relative to the mesh's origin. A degenerate triangle gives its three edges. */
export type DefectLines = Record<keyof Topology['counts'], Float32Array>;

/** Answered on the worker. */
export interface ModelJobs {
  /** The full mesh of a small model, and the coarse one of a large model. */
  firstMesh: Method<void, FirstMesh>;
  /** It leaves out UVs that no texture needs. */
  fullMesh: Method<void, WireMesh>;
  textures: Method<TextureSupport, WireTexture[]>;
  uvs: Method<void, Float32Array | PackedArray>;
  /** RGBA8 for each vertex. */
  boneColors: Method<Detail, Uint8Array | PackedArray>;
  defectCounts: Method<void, Topology['counts']>;
  defectLines: Method<void, DefectLines>;
  /** Of a range of the Model's vertices, relative to the mesh's origin. */
  vertexPositions: Method<{ first: number; count: number }, Float32Array | PackedArray>;
}
