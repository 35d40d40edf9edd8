import type { Model } from '../asset/model';
import { gather, sequence } from './arrays';

/** The model with vertex i a copy of its vertex `sources[i]`. The caller renumbers the primitives. */
export function selectVertices(model: Model, sources: Uint32Array): Model {
  const { positions, normals, uvs, colors, skin, positionIndices } = model;
  return {
    ...model,
    positions: gather(positions, 3, sources),
    normals: normals && gather(normals, 3, sources),
    uvs: uvs && gather(uvs, 2, sources),
    colors: colors && gather(colors, 4, sources),
    skin: skin && { bones: gather(skin.bones, 4, sources), weights: gather(skin.weights, 4, sources) },
    positionIndices: positionIndices ? gather(positionIndices, 1, sources) : sources,
  };
}

/** Draws every vertex as a point, for a model that has nothing else to show. */
export function pointCloudOf(model: Model): Model {
  const points = sequence(model.positions.length / 3);
  return {
    ...model,
    points,
    parts: [{ object: '', group: '', material: -1, primitive: 'points', first: 0, count: points.length }],
  };
}

/** Scales x, y, z triples to unit length in place. One with no direction becomes zero. */
export function normalise(vectors: Float32Array): void {
  for (let at = 0; at < vectors.length; at += 3) {
    const x = vectors[at];
    const y = vectors[at + 1];
    const z = vectors[at + 2];
    const squared = x * x + y * y + z * z;
    if (Math.abs(squared - 1) < 1e-5) continue; // As written, to the last bit.
    const scale = 1 / Math.sqrt(squared);
    const hasDirection = scale > 0 && scale < Infinity;
    vectors[at] = hasDirection ? x * scale : 0;
    vectors[at + 1] = hasDirection ? y * scale : 0;
    vectors[at + 2] = hasDirection ? z * scale : 0;
  }
}

export function isZeroVector(vectors: Float32Array, index: number): boolean {
  return vectors[index * 3] === 0 && vectors[index * 3 + 1] === 0 && vectors[index * 3 + 2] === 0;
}
