import type { BlockFormat } from '../../src/asset/texture';

/** Each format's extension and GL constant. three.js names formats by the same numbers. */
export const GL_BLOCK_FORMATS = {
  bc1: ['WEBGL_compressed_texture_s3tc', 0x83f1],
  bc2: ['WEBGL_compressed_texture_s3tc', 0x83f2],
  bc3: ['WEBGL_compressed_texture_s3tc', 0x83f3],
  bc4: ['EXT_texture_compression_rgtc', 0x8dbb],
  bc5: ['EXT_texture_compression_rgtc', 0x8dbd],
  bc6h: ['EXT_texture_compression_bptc', 0x8e8f],
  'bc6h-signed': ['EXT_texture_compression_bptc', 0x8e8e],
  bc7: ['EXT_texture_compression_bptc', 0x8e8c],
  'etc2-rgb8': ['WEBGL_compressed_texture_etc', 0x9274],
  'etc2-rgba8': ['WEBGL_compressed_texture_etc', 0x9278],
} as const satisfies Record<BlockFormat, [extension: string, constant: number]>;

/** Enables the formats that this GPU takes compressed, and gives them. */
export function enableBlockFormats(gl: WebGLRenderingContextBase): BlockFormat[] {
  const all = Object.keys(GL_BLOCK_FORMATS) as BlockFormat[];
  return all.filter((format) => gl.getExtension(GL_BLOCK_FORMATS[format][0]));
}
