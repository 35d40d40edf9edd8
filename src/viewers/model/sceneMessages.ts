// The model viewer's calls. Other viewers that draw models send their meshes and textures in the same forms.
import type { Clip, Track } from '../../asset/animation';
import type { Diagnostic } from '../../asset/diagnostics';
import type { Model } from '../../asset/model';
import type { BlockFormat, RgbaImage } from '../../asset/texture';
import type { ImageTraits } from '../../mesh/draw/appearance';
import type { DrawMesh } from '../../mesh/draw/layout';
import type { ArrayType } from '../../io/rpc/arrays';
import type { Method } from '../../io/rpc/peer';
import type { Topology } from '../../mesh/topology';

/** A large array in one of meshoptimizer's lossless codings. That of triangles is deflated too, to a third. */
export interface PackedArray {
  packedAs: 'ATTRIBUTES' | 'TRIANGLES';
  arrayType: ArrayType;
  count: number;
  stride: number;
  bytes: Uint8Array;
}

export type WireMesh = {
  [Key in keyof DrawMesh]: NonNullable<DrawMesh[Key]> extends ArrayBufferView
    ? DrawMesh[Key] | PackedArray
    : DrawMesh[Key];
};

/** What the page's GPU takes. */
export interface TextureSupport {
  blockFormats: BlockFormat[];
  maxSide: number;
}

export type WireTexture = { path: string } & (
  | { coding: 'file'; bytes: Uint8Array; isColor: boolean }
  | { coding: BlockFormat | 'rgba8'; mips: RgbaImage[]; traits: ImageTraits }
  | { coding: 'failed'; failure: Diagnostic }
);

/** A large model has a `coarse` mesh too, with the same parts and fewer triangles. */
export type Detail = 'coarse' | 'full';

export type ClipSummary = Omit<Clip, 'tracks'>;

export interface FirstMesh extends Pick<
  Model,
  'geometryPath' | 'isPartial' | 'nodes' | 'skeleton' | 'missingClips' | 'bonesOnly'
> {
  mesh: WireMesh;
  detail: Detail;
  hasUvs: boolean;
  hasPolygons: boolean;
  clips: ClipSummary[];
}

/** Pairs of the full mesh's vertices. A degenerate triangle gives its three edges. */
export type DefectLines = Record<keyof Topology['counts'], Uint32Array>;

/** Answered on the worker. */
export interface ModelJobs {
  /** The full mesh of a small model, and the coarse one of a large model. */
  firstMesh: Method<void, FirstMesh>;
  /** It leaves out UVs that no texture needs. */
  fullMesh: Method<void, WireMesh>;
  textures: Method<TextureSupport, WireTexture[]>;
  uvs: Method<void, Float32Array | PackedArray>;
  defectCounts: Method<void, Topology['counts']>;
  defectLines: Method<void, DefectLines>;
  /** The full mesh's vertices that stand for a range of the Model's. */
  vertices: Method<{ first: number; count: number }, Uint32Array | PackedArray>;
  /** The Model's `continuesFace`. */
  polygons: Method<void, Uint8Array>;
  /** Of the clip with this index. */
  tracks: Method<number, Track[]>;
  /** A small PNG of a material's texture. */
  texturePicture: Method<string, Uint8Array | null>;
}
