import type { WriteContext } from '../asset/format';
import type { Texture } from '../asset/texture';
import type { CookOptions } from '../cook/importer';
import { cookTexture } from '../cook/importers/texture';
import { layerOptions } from '../cook/options';
import { Snapshot } from '../cook/snapshot';
import { recipeOf, targetOfSource } from '../cook/target';
import type { ExportRequest } from './targets';

/** What helio.json and the materials say that the image is. Their choices of size and platform are for the cook alone. */
function meaningOf(source: string, context: WriteContext): Partial<CookOptions> {
  const snapshot = new Snapshot(context);
  if (!snapshot.registry.find(source) || !snapshot.folders.hasFile(source)) return {};
  const { role, slot, colorSpace, normalMap, alphaCutoff, alphaIsData } = recipeOf(
    snapshot,
    targetOfSource(snapshot, source),
    {},
  ).options;
  return { role, slot, colorSpace, normalMap, alphaCutoff, alphaIsData };
}

/** Encoded for the role that a cook would give it. */
export function asCooked(texture: Texture, { source, format }: ExportRequest, context: WriteContext): Texture {
  return cookTexture(texture, source, layerOptions(meaningOf(source, context), { format }), context.diagnostics).asset;
}
