/** Below this sine of its corner's angle, a triangle is a line as far as float32 can tell. */
const MIN_SINE = 1e-7;

/** The index, in a triangle list, of the corner after this one. */
export function nextCorner(corner: number): number {
  return corner % 3 === 2 ? corner - 2 : corner + 1;
}

/** The unit normal of each triangle, or zero for one with no area. It fills `angles` with each corner's, in radians. */
export function faceNormals(positions: Float32Array, triangles: Uint32Array, angles?: Float32Array): Float32Array {
  const normals = new Float32Array(triangles.length);
  for (let at = 0; at < triangles.length; at += 3) {
    const a = triangles[at] * 3;
    const b = triangles[at + 1] * 3;
    const c = triangles[at + 2] * 3;
    const ux = positions[b] - positions[a];
    const uy = positions[b + 1] - positions[a + 1];
    const uz = positions[b + 2] - positions[a + 2];
    const vx = positions[c] - positions[a];
    const vy = positions[c + 1] - positions[a + 1];
    const vz = positions[c + 2] - positions[a + 2];
    const x = uy * vz - uz * vy;
    const y = uz * vx - ux * vz;
    const z = ux * vy - uy * vx;
    const length = Math.sqrt(x * x + y * y + z * z);
    const dot = ux * vx + uy * vy + uz * vz;
    if (!(length > MIN_SINE * Math.abs(dot))) continue;
    normals[at] = x / length;
    normals[at + 1] = y / length;
    normals[at + 2] = z / length;
    if (!angles) continue;
    angles[at] = Math.atan2(length, dot);
    angles[at + 1] = Math.atan2(length, ux * ux + uy * uy + uz * uz - dot);
    angles[at + 2] = Math.max(MIN_SINE, Math.PI - angles[at] - angles[at + 1]);
  }
  return normals;
}
