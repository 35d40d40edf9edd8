import earcut from 'earcut';
import { grown } from './arrays';

/** Ear clipping takes time that grows with the square of a jagged polygon's corners: about a second at this size. */
export const MAX_CONCAVE_CORNERS = 20_000;

/**
 * Corrects polygons that were cut as fans. A polygon of n corners keeps its n - 2 triangles and its winding, so every
 * triangle's number follows from the corner counts alone.
 */
export class Triangulator {
  /** Of the polygon in hand: the cross product of each triangle of its fan, and their sum, which is its normal. */
  private crosses = new Float64Array(64);
  private readonly normal = new Float64Array(3);

  /** @param positionIndices Where each vertex is in `coordinates`. */
  constructor(
    private readonly coordinates: Float64Array,
    private readonly triangles: Uint32Array,
    private readonly positionIndices: Uint32Array,
  ) {}

  /** The fan is (0, 1, 2), (0, 2, 3) and so on, from the triangle `first`. False where it stays so, past the limit. */
  correctFan(first: number, cornerCount: number): boolean {
    const { triangles } = this;
    const at = first * 3;
    if (this.fanIsRight(at, cornerCount - 2)) return true;
    if (cornerCount === 4) {
      triangles[at + 3] = triangles[at + 1];
      triangles[at + 2] = triangles[at + 5];
      return true;
    }
    if (cornerCount > MAX_CONCAVE_CORNERS) return false;
    const ring = Uint32Array.from(
      { length: cornerCount },
      (_, corner) => triangles[at + (corner < 3 ? corner : corner * 3 - 4)],
    );
    const cut = withEveryCorner(earcut(this.project(ring)), cornerCount);
    if (cut.length === 0) return true;
    // What a polygon that overlaps itself leaves over become triangles with no area.
    for (let index = 0; index < (cornerCount - 2) * 3; index++) triangles[at + index] = ring[cut[index] ?? 0];
    return true;
  }

  private offsetOf(vertex: number): number {
    return this.positionIndices[vertex] * 3;
  }

  /** A fan covers a simple polygon exactly when none of its triangles is flipped. */
  private fanIsRight(at: number, triangleCount: number): boolean {
    if (triangleCount * 3 > this.crosses.length) this.crosses = grown(this.crosses, triangleCount * 3);
    const { coordinates, triangles, crosses, normal } = this;
    const hub = this.offsetOf(triangles[at]);
    const second = this.offsetOf(triangles[at + 1]);
    let ux = coordinates[second] - coordinates[hub];
    let uy = coordinates[second + 1] - coordinates[hub + 1];
    let uz = coordinates[second + 2] - coordinates[hub + 2];
    normal[0] = normal[1] = normal[2] = 0;
    for (let index = 0; index < triangleCount * 3; index += 3) {
      const next = this.offsetOf(triangles[at + index + 2]);
      const vx = coordinates[next] - coordinates[hub];
      const vy = coordinates[next + 1] - coordinates[hub + 1];
      const vz = coordinates[next + 2] - coordinates[hub + 2];
      normal[0] += crosses[index] = uy * vz - uz * vy;
      normal[1] += crosses[index + 1] = uz * vx - ux * vz;
      normal[2] += crosses[index + 2] = ux * vy - uy * vx;
      ux = vx;
      uy = vy;
      uz = vz;
    }
    for (let index = 0; index < triangleCount * 3; index += 3) {
      if (crosses[index] * normal[0] + crosses[index + 1] * normal[1] + crosses[index + 2] * normal[2] <= 0)
        return false;
    }
    return true;
  }

  /** x, y per corner, seen along the normal, so that the ring runs counter-clockwise. */
  private project(ring: Uint32Array): Float64Array {
    const { coordinates, normal } = this;
    const sizes = normal.map(Math.abs);
    const w = sizes.indexOf(Math.max(...sizes));
    const [u, v] = normal[w] > 0 ? [(w + 1) % 3, (w + 2) % 3] : [(w + 2) % 3, (w + 1) % 3];
    // A shear rather than a rotation: it leaves the coordinates of a polygon in an axis plane exact.
    const [uSlope, vSlope] = [normal[u] / normal[w] || 0, normal[v] / normal[w] || 0];
    const flat = new Float64Array(ring.length * 2);
    for (let corner = 0; corner < ring.length; corner++) {
      const at = this.offsetOf(ring[corner]);
      flat[corner * 2] = coordinates[at + u] - uSlope * coordinates[at + w];
      flat[corner * 2 + 1] = coordinates[at + v] - vSlope * coordinates[at + w];
    }
    return flat;
  }
}

/** A cut may skip corners that lie on a straight side. Neighbouring faces meet there, so leaving them out opens a crack. */
function withEveryCorner(cut: number[], cornerCount: number): number[] {
  if (cut.length === (cornerCount - 2) * 3) return cut;
  const isUsed = new Uint8Array(cornerCount);
  for (const corner of cut) isUsed[corner] = 1;
  for (let at = 0; at < cut.length; at += 3) {
    for (let side = 0; side < 3; side++) {
      const [from, to, opposite] = [cut[at + side], cut[at + ((side + 1) % 3)], cut[at + ((side + 2) % 3)]];
      const skipped = (from + 1) % cornerCount;
      let end = skipped;
      while (!isUsed[end]) end = (end + 1) % cornerCount;
      if (end !== to || end === skipped) continue;
      // This triangle keeps the first piece of the side. The last of the new ones takes over its next side.
      cut[at + ((side + 1) % 3)] = skipped;
      for (let corner = skipped; corner !== to; corner = (corner + 1) % cornerCount) {
        isUsed[corner] = 1;
        cut.push(corner, (corner + 1) % cornerCount, opposite);
      }
    }
  }
  return cut;
}
