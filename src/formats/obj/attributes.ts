import type { Bounds, Model } from '../../asset/model';
import { gather } from '../../mesh/arrays';
import { originFor, relativePositions } from '../../mesh/bounds';
import { colorBytes } from '../../mesh/colors';
import { normalise } from '../../mesh/vertices';
import type { ObjContents } from './contents';
import type { Renumbering } from './indices';

type VertexArrays = Pick<Model, 'positions' | 'origin' | 'normals' | 'uvs' | 'colors'> & {
  positionIndices: Uint32Array;
};

/** The position of each render vertex. */
function positionIndicesOf({ positionCount, vertices }: ObjContents, drawnPositions: Renumbering): Uint32Array {
  const firstCount = drawnPositions(positionCount);
  const indices = new Uint32Array(firstCount + vertices.extraCount);
  // A position that is not drawn has the number of the next that is, which then takes its place.
  for (let position = 0; position < positionCount; position++) indices[drawnPositions(position)] = position;
  for (let extra = 0; extra < vertices.extraCount; extra++) {
    const position = vertices.extras.data[extra * 4 + 3];
    indices[firstCount + extra] = position < positionCount ? position : 0;
  }
  return indices;
}

/** Each vertex's vt (column 0) or vn (column 1), with 0 for one that is not defined. Undefined when all are 0. */
function attributeIndices(
  { vertices }: ObjContents,
  positions: Uint32Array,
  column: number,
  defined: number,
): Uint32Array | undefined {
  if (defined === 0) return undefined;
  const { firsts, extras } = vertices;
  const firstCount = positions.length - vertices.extraCount;
  const indices = new Uint32Array(positions.length);
  let seen = 0;
  for (let vertex = 0; vertex < indices.length; vertex++) {
    const index =
      vertex < firstCount ? firsts[positions[vertex] * 3 + column] : extras.data[(vertex - firstCount) * 4 + column];
    if (index <= defined) seen |= indices[vertex] = index;
  }
  return seen === 0 ? undefined : indices;
}

function positionsOf(contents: ObjContents, bounds: Bounds, indices: Uint32Array): Pick<Model, 'positions' | 'origin'> {
  const coordinates = contents.positions.subarray(0, contents.positionCount * 3);
  // Nothing uses a position that could not be read, but it must not spoil the arithmetic of those who go through all.
  for (let at = 0; contents.hasBadVertices && at < coordinates.length; at += 3) {
    if (Number.isNaN(coordinates[at])) coordinates.set(bounds.min, at);
  }
  const origin = originFor(bounds);
  return { positions: relativePositions(coordinates, origin, indices), origin };
}

/** The arrays of the render vertices. In a point cloud, normals go with the positions in their order. */
export function vertexArrays(contents: ObjContents, bounds: Bounds, drawnPositions: Renumbering): VertexArrays {
  const { positionCount, uvCount, normalCount, colorCount, colors, triangles, lines, points } = contents;
  const positionIndices = positionIndicesOf(contents, drawnPositions);
  const uvIndices = attributeIndices(contents, positionIndices, 0, uvCount);
  const isPaired = triangles.length + lines.length + points.length === 0 && normalCount === positionCount;
  const normalIndices = isPaired
    ? positionIndices.map((position) => position + 1)
    : attributeIndices(contents, positionIndices, 1, normalCount);
  contents.uvs[1] = 1; // A corner without a texture coordinate is at the file's 0 0.
  normalise(contents.normals.subarray(0, (normalCount + 1) * 3));
  return {
    ...positionsOf(contents, bounds, positionIndices),
    normals: normalIndices && gather(contents.normals, 3, normalIndices),
    uvs: uvIndices && gather(contents.uvs, 2, uvIndices),
    colors:
      colorCount > 0
        ? gather(colorBytes(colors.subarray(0, colorCount * 4), positionCount * 4), 4, positionIndices)
        : undefined,
    positionIndices,
  };
}
