import { type Plane, type Ray, Vector3 } from 'three';
import type { Vec3 } from '../../src/asset/model';
import { type DrawMesh, type DrawPart, indicesOf } from '../../src/mesh/draw/layout';
import { boxOf } from '../scene/meshBuffers';

export interface TrianglePick {
  /** The Model's triangle. */
  index: number;
  part: number;
  point: Vec3;
}

/**
 * The nearest triangle along a ray in world space.
 * @param sidesOf How many sides of a part are drawn.
 * @param section Relative to the mesh's origin. What lies on its positive side is cut away.
 */
export function pickTriangle(
  mesh: DrawMesh,
  worldRay: Ray,
  sidesOf: (part: number) => number,
  section?: Plane,
): TrianglePick | undefined {
  const origin = new Vector3(...mesh.origin);
  const ray = worldRay.clone();
  ray.origin.sub(origin);
  const [a, b, c, hit] = [new Vector3(), new Vector3(), new Vector3(), new Vector3()];
  let nearest: TrianglePick | undefined;
  let nearestDistance = Infinity;
  mesh.parts.forEach((part, partIndex) => {
    const sides = sidesOf(partIndex);
    if (sides === 0 || part.primitive !== 'triangles' || !part.bounds || !worldRay.intersectsBox(boxOf(part.bounds)))
      return;
    const indices = indicesOf(mesh, part, part.start);
    for (let at = 0; at < indices.length; at += 3) {
      a.fromArray(mesh.positions, indices[at] * 3);
      b.fromArray(mesh.positions, indices[at + 1] * 3);
      c.fromArray(mesh.positions, indices[at + 2] * 3);
      if (!ray.intersectTriangle(a, b, c, sides === 1, hit)) continue;
      if (section && section.distanceToPoint(hit) > 0) continue;
      const distance = hit.distanceToSquared(ray.origin);
      if (!(distance < nearestDistance)) continue;
      nearestDistance = distance;
      nearest = { index: part.first + at / 3, part: partIndex, point: hit.add(origin).toArray() };
    }
  });
  return nearest;
}

export interface Run {
  start: number;
  count: number;
}

/** Where a range of the Model's triangles lies in the mesh, in as few runs as it takes. */
export function runsOf(parts: readonly DrawPart[], first: number, count: number): Run[] {
  const pieces = parts.flatMap((part): Run[] => {
    const from = Math.max(first, part.first);
    const to = Math.min(first + count, part.first + part.count);
    return part.primitive === 'triangles' && from < to
      ? [{ start: part.start + from - part.first, count: to - from }]
      : [];
  });
  const runs: Run[] = [];
  for (const piece of pieces.sort((one, other) => one.start - other.start)) {
    const last = runs.at(-1);
    if (last && last.start + last.count === piece.start) last.count += piece.count;
    else runs.push(piece);
  }
  return runs;
}
