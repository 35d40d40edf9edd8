import {
  ClampToEdgeWrapping,
  CompressedTexture,
  DataTexture,
  LinearFilter,
  LinearMipmapLinearFilter,
  MirroredRepeatWrapping,
  NearestFilter,
  RepeatWrapping,
  Texture,
  type WebGLRenderer,
} from 'three';
import type { Diagnostic } from '../../src/asset/diagnostics';
import type { TextureMap } from '../../src/asset/model';
import { type ImageTraits, traitsOf, type TraitsLookup } from '../../src/mesh/draw/appearance';
import type { TextureSupport, WireTexture } from '../../src/viewers/model/sceneMessages';
import { enableBlockFormats, GL_BLOCK_FORMATS } from '../shell/blockFormats';

const SAMPLE_SIDE = 256;
const ANISOTROPY = 4;

export function textureSupport(renderer: WebGLRenderer): TextureSupport {
  return { blockFormats: enableBlockFormats(renderer.getContext()), maxSide: renderer.capabilities.maxTextureSize };
}

interface Loaded {
  texture: Texture;
  traits: ImageTraits;
}

async function decodeFile({ bytes, isColor }: Extract<WireTexture, { coding: 'file' }>): Promise<Loaded> {
  const options = { premultiplyAlpha: 'none', colorSpaceConversion: isColor ? 'default' : 'none' } as const;
  const bitmap = await createImageBitmap(new Blob([bytes as Uint8Array<ArrayBuffer>]), options);
  const [width, height] = [bitmap.width, bitmap.height].map((side) => Math.min(side, SAMPLE_SIDE));
  const sample = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
  if (!sample) throw new Error('No 2D canvas');
  sample.imageSmoothingEnabled = false;
  sample.drawImage(bitmap, 0, 0, width, height);
  return { texture: new Texture(bitmap), traits: traitsOf(sample.getImageData(0, 0, width, height).data, width) };
}

function fromMips({ coding, mips, traits }: Extract<WireTexture, { mips: unknown }>): Loaded {
  const [{ data, width, height }] = mips;
  if (coding !== 'rgba8')
    return { texture: new CompressedTexture(mips, width, height, GL_BLOCK_FORMATS[coding][1]), traits };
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

  get({ path, clamp, mirror, isNearest }: TextureMap): Texture | undefined {
    const [wrapS, wrapT] = [0, 1].map((axis) =>
      clamp?.[axis] ? ClampToEdgeWrapping : mirror?.[axis] ? MirroredRepeatWrapping : RepeatWrapping,
    );
    const magFilter = isNearest ? NearestFilter : LinearFilter;
    const key = [wrapS, wrapT, magFilter, path].join();
    const original = path === null ? undefined : this.loaded.get(path)?.texture;
    if (!original || this.variants.has(key)) return this.variants.get(key);
    const texture = Object.assign(original.clone(), { wrapS, wrapT, magFilter, flipY: false });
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
      this.loaded.set(path, await decodeFile(wire));
    } catch {
      const message = `The texture ${path.split('/').at(-1)} is left out. Its image data is damaged: open it to see where.`;
      this.failures.push({ severity: 'warning', file: path, message });
    }
  }
}
