import {
  ClampToEdgeWrapping,
  type CompressedPixelFormat,
  CompressedTexture,
  DataTexture,
  LinearFilter,
  LinearMipmapLinearFilter,
  RED_GREEN_RGTC2_Format,
  RepeatWrapping,
  RGB_ETC2_Format,
  RGBA_BPTC_Format,
  RGBA_ETC2_EAC_Format,
  RGBA_S3TC_DXT1_Format,
  RGBA_S3TC_DXT3_Format,
  RGBA_S3TC_DXT5_Format,
  Texture,
  type WebGLRenderer,
} from 'three';
import type { Diagnostic } from '../../src/asset/diagnostics';
import type { TextureMap } from '../../src/asset/model';
import type { BlockFormat } from '../../src/asset/texture';
import { type ImageTraits, traitsOf, type TraitsLookup } from '../../src/mesh/draw/appearance';
import type { TextureSupport, WireTexture } from '../../src/protocol/scene';

const GPU_FORMATS: Partial<Record<BlockFormat, [extension: string, format: CompressedPixelFormat]>> = {
  bc1: ['WEBGL_compressed_texture_s3tc', RGBA_S3TC_DXT1_Format],
  bc2: ['WEBGL_compressed_texture_s3tc', RGBA_S3TC_DXT3_Format],
  bc3: ['WEBGL_compressed_texture_s3tc', RGBA_S3TC_DXT5_Format],
  bc5: ['EXT_texture_compression_rgtc', RED_GREEN_RGTC2_Format],
  bc7: ['EXT_texture_compression_bptc', RGBA_BPTC_Format],
  'etc2-rgb8': ['WEBGL_compressed_texture_etc', RGB_ETC2_Format],
  'etc2-rgba8': ['WEBGL_compressed_texture_etc', RGBA_ETC2_EAC_Format],
};

const SAMPLE_SIDE = 256;
const ANISOTROPY = 4;

export function textureSupport({ extensions, capabilities }: WebGLRenderer): TextureSupport {
  const supported = Object.entries(GPU_FORMATS).filter(([, [extension]]) => extensions.has(extension));
  return { blockFormats: supported.map(([format]) => format as BlockFormat), maxSide: capabilities.maxTextureSize };
}

interface Loaded {
  texture: Texture;
  traits: ImageTraits;
}

async function decodeFile(bytes: Uint8Array): Promise<Loaded> {
  const options = { premultiplyAlpha: 'none', colorSpaceConversion: 'none' } as const;
  const bitmap = await createImageBitmap(new Blob([bytes as Uint8Array<ArrayBuffer>]), options);
  const [width, height] = [bitmap.width, bitmap.height].map((side) => Math.min(side, SAMPLE_SIDE));
  const sample = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
  if (!sample) throw new Error('No 2D canvas');
  sample.imageSmoothingEnabled = false;
  sample.drawImage(bitmap, 0, 0, width, height);
  return { texture: new Texture(bitmap), traits: traitsOf(sample.getImageData(0, 0, width, height).data) };
}

function fromMips({ coding, mips, traits }: Extract<WireTexture, { mips: unknown }>): Loaded {
  const [{ data, width, height }] = mips;
  if (coding !== 'rgba8')
    return { texture: new CompressedTexture(mips, width, height, GPU_FORMATS[coding]?.[1]), traits };
  return { texture: Object.assign(new DataTexture(data, width, height), { generateMipmaps: true }), traits };
}

/** Material textures by path. Their values are as stored: shaders do the sRGB decoding. */
export class TextureSet {
  /** A warning for each texture that could not be read. */
  readonly failures: Diagnostic[] = [];
  private readonly loaded = new Map<string, Loaded>();
  private readonly variants = new Map<string, Texture>();

  readonly traits: TraitsLookup = (path) => this.loaded.get(path)?.traits;

  /** Add a model's textures before making its ModelObject. */
  async add(textures: readonly WireTexture[]): Promise<this> {
    await Promise.all(textures.filter(({ path }) => !this.loaded.has(path)).map((texture) => this.load(texture)));
    return this;
  }

  get({ path, clamp = [false, false] }: Pick<TextureMap, 'path' | 'clamp'>): Texture | undefined {
    const key = `${clamp.join()} ${path}`;
    const original = path === null ? undefined : this.loaded.get(path)?.texture;
    if (!original || this.variants.has(key)) return this.variants.get(key);
    const texture = original.clone();
    [texture.wrapS, texture.wrapT] = clamp.map((isClamped) => (isClamped ? ClampToEdgeWrapping : RepeatWrapping));
    texture.flipY = false;
    texture.magFilter = LinearFilter;
    texture.minFilter = texture.mipmaps.length === 1 ? LinearFilter : LinearMipmapLinearFilter;
    texture.anisotropy = ANISOTROPY;
    texture.needsUpdate = true;
    this.variants.set(key, texture);
    return texture;
  }

  dispose(): void {
    for (const texture of this.variants.values()) texture.dispose();
    for (const { texture } of this.loaded.values()) if (texture.image instanceof ImageBitmap) texture.image.close();
  }

  private async load(wire: WireTexture): Promise<void> {
    const { path } = wire;
    if (wire.coding === 'failed') return void this.failures.push(wire.failure);
    if (wire.coding !== 'file') return void this.loaded.set(path, fromMips(wire));
    try {
      this.loaded.set(path, await decodeFile(wire.bytes));
    } catch {
      const message = `The texture ${path.split('/').at(-1)} is left out. Its image data is damaged: open it to see where.`;
      this.failures.push({ severity: 'warning', file: path, message });
    }
  }
}
