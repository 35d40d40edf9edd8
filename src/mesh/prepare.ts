// What a cook does to a model between its reader and its writer.
import type { Model } from '../asset/model';
import { NO_CREASES, type NormalOptions, withNormals } from './normals';
import { orderForVertexCache } from './vertexCache';

/** The model with every normal, and its triangles in an order that a GPU draws fast. */
export function prepareForRuntime(source: Model, { creaseAngle }: NormalOptions): Model {
  // With some normals of its own, the rest are made as the viewer makes them.
  const model = withNormals(source, { creaseAngle: creaseAngle ?? (source.normals ? undefined : NO_CREASES) });
  const ranges = model.parts.filter(({ primitive }) => primitive === 'triangles');
  return { ...model, triangles: orderForVertexCache(model.triangles, model.positions.length / 3, ranges) };
}
