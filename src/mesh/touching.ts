// A ring that touches itself without crossing, as where a slit joins a hole to the outline, becomes simple when its
// sides are moved apart by a hair. The sweep's triangles for that ring fit the real one.
import { sequence } from './arrays';
import { sweepTriangles } from './sweep';

/** As a share of the ring's size: far below float32's steps, and far above float64's. */
const HAIR = 1e-10;

/** @param inwards 1 opens slits, and -1 the places where the inside is pinched. */
function moved(flat: Float64Array, corners: Uint32Array, inwards: number): Float64Array {
  const ring = new Float64Array(corners.length * 2).map(
    (_, at) => flat[corners[at >> 1] * 2 + (at & 1)] - flat[at & 1],
  );
  const step = inwards * HAIR * ring.reduce((size, value) => Math.max(size, Math.abs(value)), 0);
  const result = ring.slice();
  for (let from = 0; from < ring.length; from += 2) {
    const to = (from + 2) % ring.length;
    const [x, y] = [ring[to] - ring[from], ring[to + 1] - ring[from + 1]];
    const scale = step / Math.hypot(x, y);
    for (const end of [from, to]) {
      result[end] -= y * scale;
      result[end + 1] += x * scale;
    }
  }
  return result;
}

/** As `sweepTriangles`, but it skips a corner that repeats the next. Undefined for a ring that crosses itself. */
export function sweepTouching(flat: Float64Array): number[] | undefined {
  const corners = sequence(flat.length / 2).filter((corner) => {
    const next = (corner * 2 + 2) % flat.length;
    return flat[corner * 2] !== flat[next] || flat[corner * 2 + 1] !== flat[next + 1];
  });
  if (corners.length < 3) return [];
  const cut = sweepTriangles(moved(flat, corners, 1)) ?? sweepTriangles(moved(flat, corners, -1));
  return cut?.map((index) => corners[index]);
}
