import { countOf } from '../../asset/description';
import { AssetError } from '../../asset/diagnostics';
import type { Texture } from '../../asset/texture';
import { samplesLike } from '../../texture/rgba';
import { figuresOf } from './figures';
import type { Figures } from './messages';
import { Plane, planesOf } from './plane';

const shapeOf = ({ width, height, surfaces }: Texture): string =>
  `${width} × ${height}${surfaces.length > 1 ? ` with ${countOf(surfaces.length, 'face')}` : ''}`;

/** Mip 0 of each face, one below the other. */
function facesOf(texture: Texture): Plane {
  const faces = planesOf(texture).map(([plane]) => plane.decoded());
  const [{ format, surface }] = faces;
  if (faces.length === 1) return faces[0];
  const data = samplesLike(surface.data, faces.length * surface.data.length);
  faces.forEach((face, index) => data.set(face.surface.data, index * surface.data.length));
  return new Plane(format, { width: surface.width, height: faces.length * surface.height, data });
}

/** The figures of `helio diff`. Throws for two textures that differ in shape. */
export function diffTextures(picture: Texture, reference: Texture): Figures & { worstFace?: number } {
  if (shapeOf(picture) !== shapeOf(reference))
    throw new AssetError(
      `The images differ in size: the first is ${shapeOf(picture)}, and the second ${shapeOf(reference)}.`,
    );
  const figures = figuresOf(facesOf(picture), facesOf(reference));
  const { worstPixel } = figures;
  if (!worstPixel || picture.surfaces.length === 1) return figures;
  const { x, y } = worstPixel;
  return { ...figures, worstPixel: { x, y: y % picture.height }, worstFace: Math.floor(y / picture.height) };
}
