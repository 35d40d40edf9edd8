import type { Vec3 } from '../../asset/model';
import { bucketsByKey, gather } from '../arrays';

const DEPTH_STEPS = 1 << 14;

/** The triangles in the order in which they blend rightly: by their middles, the farthest along `forward` first. */
export function farthestFirst(positions: Float32Array, triangles: Uint32Array, [x, y, z]: Vec3): Uint32Array {
  const depths = new Float32Array(triangles.length / 3);
  let [near, far] = [Infinity, -Infinity];
  for (let triangle = 0; triangle < depths.length; triangle++) {
    for (let corner = triangle * 3; corner < triangle * 3 + 3; corner++) {
      const at = triangles[corner] * 3;
      depths[triangle] += positions[at] * x + positions[at + 1] * y + positions[at + 2] * z;
    }
    if (depths[triangle] < near) near = depths[triangle];
    if (depths[triangle] > far) far = depths[triangle];
  }
  const steps = new Uint32Array(depths.length);
  const scale = (DEPTH_STEPS - 1) / (far - near);
  for (let triangle = 0; triangle < depths.length; triangle++) steps[triangle] = (far - depths[triangle]) * scale;
  return gather(triangles, 3, bucketsByKey(steps, DEPTH_STEPS).members);
}
