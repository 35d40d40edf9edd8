import { idleClip } from '../../asset/animation';
import type { Diagnostic } from '../../asset/diagnostics';
import type { OpenContext } from '../../asset/format';
import type { Model, ModelPart } from '../../asset/model';
import type { RgbaImage } from '../../asset/texture';
import { withImages } from '../../formats/embeddedImages';
import { loadMaterialImages } from '../../formats/materialImages';
import { expectKind, openAsset } from '../../catalog/open';
import { paceOf } from '../../io/task';
import { appearanceAt, appearancesOf, hidesEverything, texturePathsOf, traitsOf } from '../../mesh/draw/appearance';
import { primitiveCount } from '../../mesh/draw/layout';
import { withNormals } from '../../mesh/normals';
import { posed } from '../../mesh/pose';
import { fitWithin } from '../../texture/pixels';
import { FrameBuffer } from './frameBuffer';
import { Rasteriser } from './rasteriser';
import { SHADED_SLOTS, Shader } from './shading';

const SLICE_PRIMITIVES = 1 << 18;

/** On a transparent square, in its idle pose if it has one. Undefined for a model with nothing to draw. */
export async function modelPicture(
  stored: Model,
  side: number,
  context: OpenContext,
  warnings: Diagnostic[],
): Promise<RgbaImage | undefined> {
  const idle = idleClip(stored.clips);
  const standing = idle ? posed(stored, idle, 0) : stored;
  // Once triangles are smaller than pixels, their own normals look as smooth as generated ones.
  const model = stored.triangles.length / 3 < side * side ? withNormals(standing) : standing;
  const filled = model.parts.filter(({ count }) => count > 0);
  const parts = filled.every(({ undrawn }) => undrawn) ? filled : filled.filter(({ undrawn }) => !undrawn);
  if (parts.length === 0) return undefined;

  const frame = new FrameBuffer(side, side <= 256 ? 3 : 2);
  const paths = model.uvs ? texturePathsOf({ ...model, parts }, SHADED_SLOTS) : [];
  const { byPath, failures } = await loadMaterialImages(paths, context, async (path) => {
    const image = fitWithin(expectKind(await openAsset(path, withImages(context, model)), 'texture'), frame.side);
    return { ...image, traits: traitsOf(image.data, image.width) };
  });
  warnings.push(...failures);
  const painted = appearancesOf(model, (path) => byPath.get(path)?.traits);
  const looks = hidesEverything(model, painted) ? painted.slice(-1) : painted;
  const shaders = new Map(looks.map((look) => [look, new Shader(look, (path) => byPath.get(path))]));

  const rasteriser = new Rasteriser(model, parts, frame);
  const isSolid = ({ material }: ModelPart): boolean => /opaque|cutout/.test(appearanceAt(looks, material).alphaMode);
  const [total, pace] = [primitiveCount(parts), paceOf(context.task)];
  let done = 0;
  for (const part of [...parts.filter(isSolid), ...parts.filter((other) => !isSolid(other))]) {
    const shader = shaders.get(appearanceAt(looks, part.material));
    for (let offset = 0; shader && offset < part.count; offset += SLICE_PRIMITIVES) {
      const count = Math.min(SLICE_PRIMITIVES, part.count - offset);
      rasteriser.draw({ ...part, first: part.first + offset, count }, shader);
      await pace((done += count) / total);
    }
  }
  return frame.resolve();
}
