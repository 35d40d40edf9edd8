// Meshes and their textures on the way to a page. The model viewer and the map viewer both use these.
import type { Diagnostic } from '../../asset/diagnostics';
import type { BlockFormat, RgbaImage } from '../../asset/texture';
import type { ImageTraits } from '../../mesh/draw/appearance';
import type { DrawMesh } from '../../mesh/draw/layout';
import type { ArrayType } from '../../io/rpc/arrays';

/** A large array in one of meshoptimizer's lossless codings. */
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
  | { coding: 'file'; bytes: Uint8Array }
  | { coding: BlockFormat | 'rgba8'; mips: RgbaImage[]; traits: ImageTraits }
  | { coding: 'failed'; failure: Diagnostic }
);
