// Tipsify, from Sander, Nehab and Barczak's "Fast Triangle Reordering for Vertex Locality and Reduced Overdraw".
// meshoptimizer would do, but it starts only asynchronously, and an importer cannot wait.
import { bucketsByKey, IntList } from './arrays';

const CACHE_SIZE = 16;

/** How many vertices a first-in, first-out cache has to load. */
export function cacheMisses(triangles: Uint32Array, vertexCount: number): number {
  const loadedAt = new Int32Array(vertexCount).fill(-CACHE_SIZE - 1);
  let misses = 0;
  for (let corner = 0; corner < triangles.length; corner++) {
    if (misses - loadedAt[triangles[corner]] > CACHE_SIZE) loadedAt[triangles[corner]] = misses++;
  }
  return misses;
}

/**
 * The triangles in an order that loads few vertices, found in linear time. An order that is as good already is kept.
 *
 * @param ranges They cover the triangles in order, and no triangle leaves its own.
 */
export function orderForVertexCache(
  triangles: Uint32Array,
  vertexCount: number,
  ranges: readonly { first: number; count: number }[],
): Uint32Array {
  const walk = new FanWalk(triangles, vertexCount);
  for (const { first, count } of ranges) walk.order(first * 3, (first + count) * 3);
  return cacheMisses(walk.ordered, vertexCount) < cacheMisses(triangles, vertexCount) ? walk.ordered : triangles;
}

/** Emits all the triangles around one vertex, then moves to a neighbour that will stay cached through its own fan. */
class FanWalk {
  readonly ordered: Uint32Array;
  private written = 0;
  /** Each vertex's corners in rising order, and how far they have been dealt with. */
  private readonly corners: Uint32Array;
  private readonly starts: Uint32Array;
  private readonly cursors: Uint32Array;
  /** By vertex: its triangles in this range that are still to come. */
  private readonly live: Int32Array;
  private readonly loadedAt: Int32Array;
  private readonly isEmitted: Uint8Array;
  private readonly recent = new IntList();
  private time = CACHE_SIZE + 1;

  constructor(
    private readonly triangles: Uint32Array,
    vertexCount: number,
  ) {
    ({ members: this.corners, starts: this.starts } = bucketsByKey(triangles, vertexCount));
    this.cursors = this.starts.slice();
    this.ordered = new Uint32Array(triangles.length);
    this.live = new Int32Array(vertexCount);
    this.loadedAt = new Int32Array(vertexCount);
    this.isEmitted = new Uint8Array(triangles.length / 3);
  }

  /** Between two corners. */
  order(start: number, end: number): void {
    const { triangles, live } = this;
    for (let corner = start; corner < end; corner++) live[triangles[corner]]++;
    for (let corner = start; corner < end; corner++) {
      for (let hub = triangles[corner]; hub >= 0 && live[hub] > 0;) {
        const from = this.written;
        this.emitFan(hub, end);
        hub = this.nextHub(from);
      }
    }
  }

  private emitFan(hub: number, end: number): void {
    const { corners, triangles, live, loadedAt, isEmitted } = this;
    let slot = this.cursors[hub];
    for (; slot < this.starts[hub + 1] && corners[slot] < end; slot++) {
      const triangle = (corners[slot] / 3) | 0;
      if (isEmitted[triangle]) continue;
      isEmitted[triangle] = 1;
      for (let corner = triangle * 3; corner < triangle * 3 + 3; corner++) {
        const vertex = (this.ordered[this.written++] = triangles[corner]);
        live[vertex]--;
        if (this.time - loadedAt[vertex] <= CACHE_SIZE) continue;
        loadedAt[vertex] = this.time++;
        this.recent.push(vertex);
      }
    }
    this.cursors[hub] = slot;
  }

  /** Among the vertices written since `from`, else the latest with work left, else -1. */
  private nextHub(from: number): number {
    const { ordered, live, loadedAt, recent } = this;
    let best = -1;
    let bestPriority = -1;
    for (let at = from; at < this.written; at++) {
      const vertex = ordered[at];
      if (live[vertex] === 0) continue;
      const age = this.time - loadedAt[vertex];
      const priority = age + 2 * live[vertex] <= CACHE_SIZE ? age : 0;
      if (priority <= bestPriority) continue;
      best = vertex;
      bestPriority = priority;
    }
    while (best < 0 && recent.length > 0) {
      const vertex = recent.data[--recent.length];
      if (live[vertex] > 0) best = vertex;
    }
    return best;
  }
}
