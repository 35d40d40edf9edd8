import type { Clip } from '../../src/asset/animation';
import type { DrawMesh } from '../../src/mesh/draw/layout';
import type { FirstMesh, ModelJobs, TextureSupport, WireTexture } from '../../src/viewers/model/sceneMessages';
import type { Stage } from '../scene/stage';
import { TextureSet, textureSupport } from '../scene/textureSet';
import { unpackMesh } from '../scene/unpack';
import { viewerCaller } from '../shell/host';
import type { Attributes } from './viewOptions';

export const call = viewerCaller<ModelJobs>();

/** Textures that take longer than this are not waited for before the first picture. */
const TEXTURE_PATIENCE_MS = 400;

export interface LoadedModel extends Attributes, Omit<FirstMesh, 'mesh' | 'detail'> {
  mesh: DrawMesh;
  /** Of a large model. */
  coarse?: DrawMesh;
  textures: TextureSet;
  /** Fetches a clip's curves, once. */
  loadClip(index: number): Promise<Clip>;
}

/** What a desktop's GPU takes. */
const LIKELY_SUPPORT: TextureSupport = { blockFormats: ['bc1', 'bc2', 'bc3', 'bc5', 'bc7'], maxSide: 16_384 };

export interface ModelRequest {
  mesh: Promise<FirstMesh>;
  textures: Promise<WireTexture[]>;
}

/** It needs no GL context, so the answers can be on their way while that is made. */
export function requestModel(support = LIKELY_SUPPORT): ModelRequest {
  const request = { mesh: call('firstMesh', undefined), textures: call('textures', support) };
  for (const answer of Object.values(request)) answer.catch(() => undefined); // It may go unused.
  return request;
}

/** Asking about each block format waits for the GPU, so it is asked only for a texture that needs it. */
function isSupported(texture: WireTexture, support: () => TextureSupport): boolean {
  if (!('mips' in texture)) return true;
  const { blockFormats, maxSide } = support();
  const [{ width, height }] = texture.mips;
  return Math.max(width, height) <= maxSide && (texture.coding === 'rgba8' || blockFormats.includes(texture.coding));
}

/** @param showStandIn Gets a coarse or untextured mesh, if the whole is slow to come. */
export async function loadModel(
  { renderer }: Stage,
  showStandIn: (mesh: DrawMesh) => void,
  early?: ModelRequest,
): Promise<LoadedModel> {
  const support = (): TextureSupport => textureSupport(renderer);
  const request = early ?? requestModel(support());
  let timer: number | undefined;
  const loadMeshes = async (): Promise<Omit<LoadedModel, 'textures'>> => {
    const { mesh: wire, detail, ...facts } = await request.mesh;
    const first = await unpackMesh(wire);
    const clips: Promise<Clip>[] = [];
    const loadClip = (index: number): Promise<Clip> =>
      (clips[index] ??= call('tracks', index).then((tracks) => ({ ...facts.clips[index], tracks })));
    const attributes = { ...facts, loadClip, hasColors: first.colors !== undefined, hasSkin: first.skin !== undefined };
    timer = window.setTimeout(() => showStandIn(first), detail === 'full' ? TEXTURE_PATIENCE_MS : 0);
    if (detail === 'full') return { ...attributes, mesh: first };
    return { ...attributes, mesh: await unpackMesh(await call('fullMesh', undefined)), coarse: first };
  };
  const loadTextures = async (): Promise<TextureSet> => {
    const sent = await request.textures;
    return new TextureSet().add(
      sent.every((texture) => isSupported(texture, support)) ? sent : await call('textures', support()),
    );
  };
  try {
    const [meshes, textures] = await Promise.all([loadMeshes(), loadTextures()]);
    return { ...meshes, textures };
  } finally {
    clearTimeout(timer);
  }
}
