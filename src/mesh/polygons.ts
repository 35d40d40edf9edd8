// Makes a Model of what the formats that list vertices and then faces have in common.
import { formatCount } from '../asset/description';
import type { Diagnostic } from '../asset/diagnostics';
import type { Material, Model, ModelPart } from '../asset/model';
import { bucketsByKey, gather, grown, IntList, sequence } from './arrays';
import { boundsOf, originFor, relativePositions } from './bounds';
import { colorBytes } from './colors';
import { Fans } from './triangulate';
import { normalise, selectVertices, splitByCorner } from './vertices';

export class Polygons {
  /** Per vertex. */
  normals?: Float32Array;
  uvs?: Float32Array;
  /** Floats are read as `colorBytes` does. */
  colors?: Uint8Array | Float32Array;
  /** The vertices of every face of three corners or more, and how many each has. */
  readonly corners = new IntList();
  readonly sizes = new IntList();
  /** u and v for each of `corners`. */
  cornerUvs?: Float32Array;
  /** For each of `sizes`: RGBA as the file counts it or NaN, and an index into `materials`. */
  faceColors = new Float32Array(0);
  readonly faceMaterials = new IntList();
  materials: Material[] = [];
  readonly lines = new IntList();
  readonly points = new IntList();

  /** @param coordinates NaN for a vertex that is not drawn, which nothing may use. */
  constructor(readonly coordinates: Float32Array | Float64Array) {}

  /** Call once its vertices are at the end of `corners`. False for one of fewer than three, which is a line or a point. */
  endFace(size: number): boolean {
    if (size >= 3) this.sizes.push(size);
    else
      for (const vertex of this.corners.data.slice((this.corners.length -= size), this.corners.length + size))
        (size === 2 ? this.lines : this.points).push(vertex);
    return size >= 3;
  }

  /** For the face that has just ended. Alpha may be missing. */
  colorFace(color: ArrayLike<number>): void {
    const [end, known] = [4 * this.sizes.length, this.faceColors.length];
    if (end > known) this.faceColors = grown(this.faceColors, end).fill(NaN, known);
    this.faceColors.set(color, end - 4);
  }
}

/** The same value for each of `count(face)` in a row. */
function spread(values: Uint32Array, length: number, count: (face: number) => number): Uint32Array {
  const all = new Uint32Array(length);
  for (let face = 0, at = 0; face < values.length; face++)
    for (const end = at + count(face); at < end;) all[at++] = values[face];
  return all;
}

/** What belongs to a face or a corner gets vertices of its own. Gives the corners' new vertices. */
function withCornerValues(model: Model, { corners, sizes, cornerUvs, faceColors }: Polygons): [Model, Uint32Array] {
  const packed = faceColors.length > 0 && colorBytes(faceColors.subarray(0, 4 * sizes.length), 4 * sizes.length);
  const colors = packed && spread(new Uint32Array(packed.buffer), corners.length, (face) => sizes.data[face]);
  if (corners.length === 0 || (!cornerUvs && !colors)) return [model, corners.unsigned()];
  const values = new Int32Array(corners.length * 3);
  const floats = new Float32Array(values.buffer);
  for (let corner = 0; corner < corners.length; corner++) {
    if (colors) values[corner * 3] = colors[corner];
    for (let axis = 0; cornerUvs && axis < 2; axis++) floats[corner * 3 + 1 + axis] = cornerUvs[corner * 2 + axis] ?? 0;
  }
  const split = splitByCorner(corners.unsigned(), model.positions.length / 3, values, 3);
  const own = selectVertices(model, split.sources);
  if (cornerUvs) own.uvs = gather(cornerUvs, 2, split.firstCorners);
  if (colors) own.colors = new Uint8Array(gather(colors, 1, split.firstCorners).buffer);
  return [own, split.corners];
}

function withTriangles(
  model: Model,
  corners: Uint32Array,
  { sizes, coordinates }: Polygons,
  diagnostics: Diagnostic[],
): Model {
  if (corners.length === sizes.length * 3) return { ...model, triangles: corners };
  const fans = new Fans();
  for (let face = 0, first = 0; face < sizes.length; first += sizes.data[face++])
    fans.addFan(corners, first, sizes.data[face]);
  fans.correct(coordinates, model.positionIndices ?? sequence(coordinates.length / 3), 0, diagnostics);
  return { ...model, triangles: fans.triangles.unsigned(), continuesFace: fans.continuations() };
}

/** Sorts the triangles by material where there are several. */
function addParts(model: Model, { faceMaterials, sizes, materials }: Polygons): void {
  const part = (primitive: ModelPart['primitive'], count: number, material = -1, first = 0): ModelPart => ({
    object: '',
    group: '',
    material,
    primitive,
    first,
    count,
  });
  const triangleCount = model.triangles.length / 3;
  let faces = [part('triangles', triangleCount, Math.min(materials.length, 1) - 1)];
  if (materials.length > 1 && faceMaterials.length > 0) {
    const { starts, members } = bucketsByKey(
      spread(faceMaterials.unsigned(), triangleCount, (face) => sizes.data[face] - 2),
      materials.length,
    );
    model.triangles = gather(model.triangles, 3, members);
    model.continuesFace &&= gather(model.continuesFace, 1, members);
    faces = materials.map((_, material) =>
      part('triangles', starts[material + 1] - starts[material], material, starts[material]),
    );
  }
  model.parts = [...faces, part('lines', model.lines.length / 2), part('points', model.points.length)].filter(
    ({ count }) => count > 0,
  );
}

/** Uses `polygons` up. Without faces, lines or points it is a point cloud. Undefined when it has no vertex. */
export function modelOf(polygons: Polygons, diagnostics: Diagnostic[]): Model | undefined {
  const { coordinates, normals, uvs, colors, materials, sizes, lines } = polygons;
  const bounds = boundsOf(coordinates);
  if (!bounds) return undefined;
  const vertexCount = coordinates.length / 3;
  const isCloud = sizes.length + lines.length + polygons.points.length === 0;
  const drawn = new Uint32Array(isCloud ? vertexCount : 0);
  let drawnCount = 0;
  for (let vertex = 0; vertex < vertexCount; vertex++) {
    if (Number.isNaN(coordinates[vertex * 3])) coordinates.set(bounds.min, vertex * 3);
    else if (isCloud) drawn[drawnCount++] = vertex;
  }
  const points = isCloud ? drawn.subarray(0, drawnCount) : polygons.points.unsigned();
  const origin = originFor(bounds);
  const isReady = coordinates instanceof Float32Array && !origin.some(Boolean);
  if (normals) normalise(normals);
  const counts = { positions: vertexCount, faces: sizes.length, lineSegments: lines.length / 2, points: points.length };
  const rows = { Faces: counts.faces, 'Line segments': counts.lineSegments, Points: counts.points };
  const vertices: Model = {
    kind: 'mesh',
    upAxis: 'y',
    positions: isReady ? coordinates : relativePositions(coordinates, origin),
    origin,
    normals,
    uvs,
    colors: colors instanceof Float32Array ? colorBytes(colors) : colors,
    triangles: new Uint32Array(0),
    lines: lines.unsigned(),
    points,
    parts: [],
    materials,
    bounds,
    facts: Object.entries(rows).flatMap(([label, count]) => (count > 0 ? [{ label, value: formatCount(count) }] : [])),
    data: counts,
  };
  const model = withTriangles(...withCornerValues(vertices, polygons), polygons, diagnostics);
  addParts(model, polygons);
  return model;
}
