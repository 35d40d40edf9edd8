// What a cook does to a model between its reader and its writer.
import type { Model } from '../asset/model';
import { NO_CREASES, type NormalOptions, withNormals } from './normals';
import { withTangents } from './tangents';
import { orderForVertexCache } from './vertexCache';
import { withYUp } from './vertices';

/** A library may serve hundreds of models, each of which uses one material of it. */
export function withUsedMaterials(model: Model): Model {
  const used = [...new Set(model.parts.map(({ material }) => material))]
    .filter((index) => index >= 0)
    .sort((a, b) => a - b);
  if (used.length === model.materials.length) return model;
  const numbers = new Map(used.map((index, number) => [index, number]));
  const parts = model.parts.map((part) => ({ ...part, material: numbers.get(part.material) ?? -1 }));
  return { ...model, parts, materials: used.map((index) => model.materials[index]) };
}

/** The model with y up, every normal, tangents where its maps need them, and its triangles in an order that a GPU draws fast. */
export function prepareForRuntime(source: Model, { creaseAngle }: NormalOptions): Model {
  // With some normals of its own, the rest are made as the viewer makes them.
  let model = withNormals(withUsedMaterials(withYUp(source)), {
    creaseAngle: creaseAngle ?? (source.normals ? undefined : NO_CREASES),
  });
  // Blender names its normal maps on bump lines.
  if (model.materials.some(({ maps }) => maps.normal ?? maps.bump)) model = withTangents(model);
  const ranges = model.parts.filter(({ primitive }) => primitive === 'triangles');
  const triangles = orderForVertexCache(model.triangles, model.positions.length / 3, ranges);
  return { ...model, triangles, continuesFace: undefined, smoothingGroups: undefined };
}
