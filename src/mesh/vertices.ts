import type { Model, Vec3 } from '../asset/model';
import { gather, IntList, sequence } from './arrays';

/** The model with vertex i a copy of its vertex `sources[i]`. The caller renumbers the primitives. */
export function selectVertices(model: Model, sources: Uint32Array): Model {
  const { positions, normals, tangents, uvs, colors, skin, positionIndices } = model;
  return {
    ...model,
    positions: gather(positions, 3, sources),
    normals: normals && gather(normals, 3, sources),
    tangents: tangents && gather(tangents, 4, sources),
    uvs: uvs && gather(uvs, 2, sources),
    colors: colors && gather(colors, 4, sources),
    skin: skin && { bones: gather(skin.bones, 4, sources), weights: gather(skin.weights, 4, sources) },
    positionIndices: positionIndices ? gather(positionIndices, 1, sources) : sources,
  };
}

/** Past this many copies of one vertex, a corner gets a new one unless it matches a recent one. */
const SEARCHED_COPIES = 16;

export interface Split {
  /** With their new vertices. */
  corners: Uint32Array;
  /** For `selectVertices`: every vertex, and then the copies. */
  sources: Uint32Array;
  /** For each of those, a corner that has its values. */
  firstCorners: Uint32Array;
}

/** Copies each vertex whose corners differ in `values`, which are `width` for each corner. */
export function splitByCorner(corners: Uint32Array, vertexCount: number, values: Int32Array, width: number): Split {
  // Per vertex and copy: its source, one more than its first corner, and the next copy of its source.
  const [sources, firsts, nexts] = [new IntList(), new IntList(), new IntList()];
  for (const list of [sources, firsts, nexts]) list.extend(vertexCount);
  sources.data.set(sequence(vertexCount));
  const isAlike = (a: number, b: number): boolean => {
    for (let column = 0; column < width; column++)
      if (values[a * width + column] !== values[b * width + column]) return false;
    return true;
  };
  const split = corners.map((vertex, corner) => {
    firsts.data[vertex] ||= corner + 1;
    for (let copy = vertex, tried = 0; tried < SEARCHED_COPIES; tried++) {
      if (isAlike(firsts.data[copy] - 1, corner)) return copy;
      if ((copy = nexts.data[copy]) === 0) break;
    }
    sources.push(vertex);
    firsts.push(corner + 1);
    nexts.push(nexts.data[vertex]);
    return (nexts.data[vertex] = sources.length - 1);
  });
  return {
    corners: split,
    sources: sources.unsigned(),
    firstCorners: firsts.unsigned().map((first) => Math.max(first - 1, 0)),
  };
}

/** The same shape, standing with y up. Its bones are left as they are. */
export function withYUp(model: Model): Model {
  if (model.upAxis === 'y') return model;
  const turned = <Vectors extends Float32Array | Vec3>(vectors: Vectors, width = 3): Vectors => {
    const copy = vectors.slice() as Vectors;
    for (let at = 0; at < copy.length; at += width) {
      copy[at + 1] = vectors[at + 2];
      copy[at + 2] = 0 - vectors[at + 1];
    }
    return copy;
  };
  const { positions, origin, normals, tangents, bounds } = model;
  return {
    ...model,
    upAxis: 'y',
    positions: turned(positions),
    origin: turned(origin),
    normals: normals && turned(normals),
    tangents: tangents && turned(tangents, 4),
    bounds: bounds && {
      min: [bounds.min[0], bounds.min[2], 0 - bounds.max[1]],
      max: [bounds.max[0], bounds.max[2], 0 - bounds.min[1]],
    },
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

/** Scales the x, y, z of each vector to unit length in place. One with no direction becomes zero. */
export function normalise(vectors: Float32Array, width: 3 | 4 = 3): void {
  for (let at = 0; at < vectors.length; at += width) {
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

/** In place, as glTF wants them: unit length, and a sign of 1 or -1. */
export function normaliseTangents(tangents: Float32Array): void {
  normalise(tangents, 4);
  for (let at = 0; at < tangents.length; at += 4) {
    if (tangents[at] === 0 && tangents[at + 1] === 0 && tangents[at + 2] === 0) tangents[at] = 1;
    tangents[at + 3] = tangents[at + 3] < 0 ? -1 : 1;
  }
}

export function isZeroVector(vectors: Float32Array, index: number): boolean {
  return vectors[index * 3] === 0 && vectors[index * 3 + 1] === 0 && vectors[index * 3 + 2] === 0;
}
