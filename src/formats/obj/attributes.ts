import type { Bounds, Model } from '../../asset/model';
import { gather, sequence } from '../../mesh/arrays';
import { originFor, writeRelative } from '../../mesh/bounds';
import { normalise } from '../../mesh/vertices';
import type { ObjContents } from './contents';

type VertexArrays = Pick<Model, 'positions' | 'origin' | 'normals' | 'uvs' | 'colors' | 'positionIndices'>;

/** A colour channel above this shows that the file counts to 255. A little over 1 is only bright. */
const BRIGHTEST_FRACTION = 2;

function positionIndicesOf({ positionCount, vertices }: ObjContents): Uint32Array | undefined {
  if (vertices.extraCount === 0) return undefined;
  const indices = sequence(positionCount + vertices.extraCount);
  for (let extra = 0; extra < vertices.extraCount; extra++) {
    const position = vertices.extras.data[extra * 4 + 3];
    indices[positionCount + extra] = position < positionCount ? position : 0;
  }
  return indices;
}

/** Each vertex's vt (column 0) or vn (column 1), with 0 for one that is not defined. Undefined when all are 0. */
function attributeIndices(contents: ObjContents, column: number, defined: number): Uint32Array | undefined {
  if (defined === 0) return undefined;
  const { positionCount, vertices } = contents;
  const { firsts, extras } = vertices;
  const indices = new Uint32Array(positionCount + vertices.extraCount);
  let seen = 0;
  for (let vertex = 0; vertex < indices.length; vertex++) {
    const index =
      vertex < positionCount ? firsts[vertex * 3 + column] : extras.data[(vertex - positionCount) * 4 + column];
    if (index <= defined) seen |= indices[vertex] = index;
  }
  return seen === 0 ? undefined : indices;
}

function colorsOf({ colors, colorCount, positionCount }: ObjContents): Uint8Array {
  let scale = 255;
  for (let at = 0; at < colorCount * 4; at++) if (colors[at] > BRIGHTEST_FRACTION) scale = 1;
  const bytes = new Uint8ClampedArray(positionCount * 4).fill(255);
  for (let at = 0; at < colorCount * 4; at++) if (!Number.isNaN(colors[at])) bytes[at] = colors[at] * scale + 1e-3;
  return new Uint8Array(bytes.buffer);
}

function positionsOf(
  contents: ObjContents,
  bounds: Bounds,
  indices?: Uint32Array,
): Pick<Model, 'positions' | 'origin'> {
  const { positionCount } = contents;
  const coordinates = contents.positions.subarray(0, positionCount * 3);
  // Nothing uses a position that could not be read, but it must not spoil the arithmetic of those who go through all.
  for (let at = 0; contents.hasBadVertices && at < coordinates.length; at += 3) {
    if (Number.isNaN(coordinates[at])) coordinates.set(bounds.min, at);
  }
  const origin = originFor(bounds);
  const positions = new Float32Array((indices?.length ?? positionCount) * 3);
  writeRelative(coordinates, origin, positions);
  if (indices) positions.set(gather(positions, 3, indices.subarray(positionCount)), positionCount * 3);
  return { positions, origin };
}

/** The arrays of the render vertices. In a point cloud, normals go with the positions in their order. */
export function vertexArrays(contents: ObjContents, bounds: Bounds, isCloud: boolean): VertexArrays {
  const { positionCount, uvCount, normalCount } = contents;
  const positionIndices = positionIndicesOf(contents);
  const uvIndices = attributeIndices(contents, 0, uvCount);
  const isPaired = isCloud && normalCount === positionCount;
  const normalIndices = isPaired ? sequence(positionCount + 1).subarray(1) : attributeIndices(contents, 1, normalCount);
  const colors = contents.colorCount > 0 ? colorsOf(contents) : undefined;
  contents.uvs[1] = 1; // A corner without a texture coordinate is at the file's 0 0.
  normalise(contents.normals.subarray(0, (normalCount + 1) * 3));
  return {
    ...positionsOf(contents, bounds, positionIndices),
    normals: normalIndices && gather(contents.normals, 3, normalIndices),
    uvs: uvIndices && gather(contents.uvs, 2, uvIndices),
    colors: colors && positionIndices ? gather(colors, 4, positionIndices) : colors,
    positionIndices,
  };
}
