import type { Clip } from '../../src/asset/animation';
import type { DrawMesh } from '../../src/mesh/draw/layout';
import type { FirstMesh, ModelJobs } from '../../src/viewers/model/sceneMessages';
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

/** @param showStandIn Gets a coarse or untextured mesh, if the whole is slow to come. */
export async function loadModel({ renderer }: Stage, showStandIn: (mesh: DrawMesh) => void): Promise<LoadedModel> {
  let timer: number | undefined;
  const loadMeshes = async (): Promise<Omit<LoadedModel, 'textures'>> => {
    const { mesh: wire, detail, ...facts } = await call('firstMesh', undefined);
    const first = await unpackMesh(wire);
    const clips: Promise<Clip>[] = [];
    const loadClip = (index: number): Promise<Clip> =>
      (clips[index] ??= call('tracks', index).then((tracks) => ({ ...facts.clips[index], tracks })));
    const attributes = { ...facts, loadClip, hasColors: first.colors !== undefined, hasSkin: first.skin !== undefined };
    timer = window.setTimeout(() => showStandIn(first), detail === 'full' ? TEXTURE_PATIENCE_MS : 0);
    if (detail === 'full') return { ...attributes, mesh: first };
    return { ...attributes, mesh: await unpackMesh(await call('fullMesh', undefined)), coarse: first };
  };
  const loadTextures = async (): Promise<TextureSet> =>
    new TextureSet().add(await call('textures', textureSupport(renderer)));
  try {
    const [meshes, textures] = await Promise.all([loadMeshes(), loadTextures()]);
    return { ...meshes, textures };
  } finally {
    clearTimeout(timer);
  }
}
