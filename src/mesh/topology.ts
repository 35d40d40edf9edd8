import type { Model } from '../asset/model';
import { bucketsByKey, gather, IntList } from './arrays';
import { faceNormals, nextCorner } from './faces';
import { TripleTable } from './tripleTable';
import { isZeroVector } from './vertices';

type Shape = Pick<Model, 'positions' | 'triangles'>;

/** Edges are pairs of vertices of one triangle, ready to draw as lines. */
export interface Topology {
  counts: { degenerateTriangles: number; openEdges: number; nonManifoldEdges: number };
  /** The indices of the triangles that have no area. */
  degenerateTriangles: Uint32Array;
  /** With one triangle. */
  openEdges: Uint32Array;
  /** With three or more. */
  nonManifoldEdges: Uint32Array;
}

/** For each vertex, the first one at the same place. */
function weldByPosition(positions: Float32Array): Uint32Array {
  const welded = new Uint32Array(positions.length / 3);
  const bits = new Int32Array(positions.buffer, positions.byteOffset, positions.length);
  const key = (at: number): number => (bits[at] << 1 === 0 ? 0 : bits[at]); // -0 is 0.
  const table = new TripleTable(welded.length);
  for (let vertex = 0, at = 0; vertex < welded.length; vertex++, at += 3) {
    welded[vertex] = table.intern(key(at), key(at + 1), key(at + 2), vertex + 1) - 1;
  }
  return welded;
}

function degenerateTrianglesOf({ positions, triangles }: Shape): Uint32Array {
  const normals = faceNormals(positions, triangles);
  const found = new IntList();
  for (let triangle = 0; triangle * 3 < triangles.length; triangle++) {
    if (isZeroVector(normals, triangle)) found.push(triangle);
  }
  return found.unsigned();
}

/** The two ends of each corner's edge. A triangle with a repeated corner has none: its lower ends are `none`. */
function edgeEnds(corners: Uint32Array, none: number): { lower: Uint32Array; upper: Uint32Array } {
  const lower = new Uint32Array(corners.length);
  const upper = new Uint32Array(corners.length);
  for (let corner = 0; corner < corners.length; corner++) {
    const from = corners[corner];
    const to = corners[nextCorner(corner)];
    const third = corners[nextCorner(nextCorner(corner))];
    lower[corner] = from === to || from === third || to === third ? none : Math.min(from, to);
    upper[corner] = Math.max(from, to);
  }
  return { lower, upper };
}

/** Vertices at one place count as one, so a seam in the UVs or normals is not a hole. Takes linear time. */
export function analyseTopology(model: Shape): Topology {
  const vertexCount = model.positions.length / 3;
  const { lower, upper } = edgeEnds(gather(weldByPosition(model.positions), 1, model.triangles), vertexCount);
  const { starts, members } = bucketsByKey(lower, vertexCount + 1);
  const uses = new Uint32Array(vertexCount);
  const [open, nonManifold] = [new IntList(), new IntList()];
  for (let from = 0; from < vertexCount; from++) {
    for (let slot = starts[from]; slot < starts[from + 1]; slot++) uses[upper[members[slot]]]++;
    for (let slot = starts[from]; slot < starts[from + 1]; slot++) {
      const to = upper[members[slot]];
      const list = uses[to] === 1 ? open : uses[to] > 2 ? nonManifold : undefined;
      list?.push(model.triangles[members[slot]]);
      list?.push(model.triangles[nextCorner(members[slot])]);
      uses[to] = 0;
    }
  }
  const degenerateTriangles = degenerateTrianglesOf(model);
  return {
    counts: {
      degenerateTriangles: degenerateTriangles.length,
      openEdges: open.length / 2,
      nonManifoldEdges: nonManifold.length / 2,
    },
    degenerateTriangles,
    openEdges: open.unsigned(),
    nonManifoldEdges: nonManifold.unsigned(),
  };
}
