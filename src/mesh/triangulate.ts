import earcut from 'earcut';
import { formatCount } from '../asset/description';
import type { Diagnostic } from '../asset/diagnostics';
import { grown, IntList } from './arrays';

/** Ear clipping takes time that grows with the square of a jagged polygon's corners: about a second at this size. */
const MAX_CONCAVE_CORNERS = 20_000;

const LISTED_FACES = 10;

/** Faces as fans of triangles, which are corrected once every position is known. */
export class Fans {
  readonly triangles = new IntList();
  /** The first triangle and the corner count of each face with more than three corners. */
  readonly polygons = new IntList();

  addFan(corners: Int32Array | Uint32Array, first: number, count: number): void {
    let at = this.triangles.extend((count - 2) * 3);
    if (count > 3) {
      this.polygons.push(at / 3);
      this.polygons.push(count);
    }
    const { data } = this.triangles;
    for (let corner = first + 2; corner < first + count; corner++) {
      data[at++] = corners[first];
      data[at++] = corners[corner - 1];
      data[at++] = corners[corner];
    }
  }

  /**
   * @param positionIndices Where each vertex is in `coordinates`. A face that starts with another vertex is passed over.
   * @param firstNumber What the file calls its first position.
   */
  correct(
    coordinates: Float32Array | Float64Array,
    positionIndices: Uint32Array,
    firstNumber: 0 | 1,
    diagnostics: Diagnostic[],
  ): void {
    const { polygons, triangles } = this;
    const triangulator = new Triangulator(coordinates, triangles.unsigned(), positionIndices);
    for (let at = 0, faults = 0; at < polygons.length; at += 2) {
      const first = polygons.data[at];
      const cornerCount = polygons.data[at + 1];
      const vertex = triangles.data[first * 3];
      if (vertex >= positionIndices.length || triangulator.correctFan(first, cornerCount) || ++faults > LISTED_FACES)
        continue;
      const face = `The face of ${formatCount(cornerCount)} corners that starts at position ${positionIndices[vertex] + firstNumber}`;
      const cure = `Split it into faces of up to ${formatCount(MAX_CONCAVE_CORNERS)} corners.`;
      diagnostics.push({ severity: 'error', message: `${face} is concave, and is drawn as a fan. ${cure}` });
    }
  }

  /** `Model.continuesFace`. @param renumber From a triangle's number here to that in `triangles` as they are now. */
  continuations(renumber = (triangle: number): number => triangle): Uint8Array | undefined {
    const { data, length } = this.polygons;
    const continues = length > 0 ? new Uint8Array(this.triangles.length / 3) : undefined;
    for (let at = 0; continues && at < length; at += 2)
      for (
        let triangle = renumber(data[at]) + 1, end = renumber(data[at] + data[at + 1] - 2);
        triangle < end;
        triangle++
      )
        continues[triangle] = 1;
    return continues;
  }
}

/**
 * Corrects polygons that were cut as fans. A polygon of n corners keeps its n - 2 triangles and its winding, so every
 * triangle's number follows from the corner counts alone.
 */
class Triangulator {
  /** Of the polygon in hand: the cross product of each triangle of its fan, and their sum, which is its normal. */
  private crosses = new Float64Array(64);
  private readonly normal = new Float64Array(3);

  /** @param positionIndices Where each vertex is in `coordinates`. */
  constructor(
    private readonly coordinates: Float32Array | Float64Array,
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
