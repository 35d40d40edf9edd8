import type { Bounds, Vec3 } from '../asset/model';

/** How many of its own sizes a model may lie from zero before float32 costs it four bits of detail. */
const NEAR_SIZES = 16;

/** Over x, y, z triples, leaving out NaN. Null when nothing is left. */
export function boundsOf(coordinates: Float32Array | Float64Array): Bounds | null {
  // Each on its own: taken from an array, V8 keeps them as objects on the heap.
  let minX = Infinity;
  let minY = Infinity;
  let minZ = Infinity;
  let maxX = -Infinity;
  let maxY = -Infinity;
  let maxZ = -Infinity;
  for (let at = 0; at < coordinates.length; at += 3) {
    const x = coordinates[at];
    const y = coordinates[at + 1];
    const z = coordinates[at + 2];
    if (x < minX) minX = x;
    if (x > maxX) maxX = x;
    if (y < minY) minY = y;
    if (y > maxY) maxY = y;
    if (z < minZ) minZ = z;
    if (z > maxZ) maxZ = z;
  }
  return minX <= maxX ? { min: [minX, minY, minZ], max: [maxX, maxY, maxZ] } : null;
}

export function longestSide({ min, max }: Bounds): number {
  return Math.max(max[0] - min[0], max[1] - min[1], max[2] - min[2]);
}

/** The `origin` for a model with these bounds: its centre when it lies far out, else zero. */
export function originFor(bounds: Bounds | null): Vec3 {
  if (!bounds) return [0, 0, 0];
  const centre = bounds.min.map((min, axis) => (min + bounds.max[axis]) / 2) as Vec3;
  return centre.some((distance) => Math.abs(distance) > NEAR_SIZES * longestSide(bounds)) ? centre : [0, 0, 0];
}

/** The coordinates at `indices`, or all, less `origin`. */
export function relativePositions(
  coordinates: Float32Array | Float64Array,
  origin: Vec3,
  indices?: Uint32Array,
): Float32Array {
  const [x, y, z] = origin;
  const positions = new Float32Array(indices ? indices.length * 3 : coordinates.length);
  for (let vertex = 0; vertex * 3 < positions.length; vertex++) {
    const from = (indices ? indices[vertex] : vertex) * 3;
    positions[vertex * 3] = coordinates[from] - x;
    positions[vertex * 3 + 1] = coordinates[from + 1] - y;
    positions[vertex * 3 + 2] = coordinates[from + 2] - z;
  }
  return positions;
}
