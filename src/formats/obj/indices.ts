// The checks and renumbering that have to wait for the end of the file, since a face may come before its positions.
import { countOf, formatCount } from '../../asset/description';
import type { IntList } from '../../mesh/arrays';
import { BAD_VERTEX, type ObjContents } from './contents';

const ATTRIBUTES = [
  { keyword: 'v', name: 'position', severity: 'error', outcome: 'The face is left out. Is the file cut short?' },
  { keyword: 'vt', name: 'texture coordinate', severity: 'warning', outcome: 'It is dropped.' },
  { keyword: 'vn', name: 'normal', severity: 'warning', outcome: 'It is computed from the faces instead.' },
] as const;

function checkForwardIndices(contents: ObjContents): void {
  const counts = [contents.positionCount, contents.uvCount, contents.normalCount];
  ATTRIBUTES.forEach(({ keyword, name, severity, outcome }, attribute) => {
    const { data, length } = contents.forwardIndices[attribute];
    for (let at = 0; at < length; at += 2) {
      if (data[at + 1] <= counts[attribute]) continue;
      if (severity === 'error') contents.hasBadVertices = true;
      contents.faults.add(`${keyword} range`, severity, data[at], () => {
        const defined = countOf(counts[attribute], `“${keyword}” line`);
        return `This line uses ${name} ${formatCount(data[at + 1])}, but the file has ${defined}. ${outcome}`;
      });
    }
  });
}

function markBadVertices({ data, length }: IntList, { vertices, positions, positionCount }: ObjContents): void {
  for (let at = 0; at < length; at++) {
    const position = data[at] < 0 ? vertices.extras.data[-data[at] * 4 - 1] : data[at];
    if (position >= positionCount || Number.isNaN(positions[position * 3])) data[at] = BAD_VERTEX;
  }
}

function spreadOverPolygons({ polygons, triangles }: ObjContents): void {
  for (let at = 0; at < polygons.length; at += 2) {
    const fan = triangles.data.subarray(polygons.data[at] * 3, (polygons.data[at] + polygons.data[at + 1] - 2) * 3);
    if (fan.includes(BAD_VERTEX)) fan.fill(BAD_VERTEX);
  }
}

/** Per position, and for their end: how many of those before it are render vertices. */
function countDrawnPositions({ positionCount, uvCount, normalCount, vertices, triangles }: ObjContents): Uint32Array {
  // A plain file keeps one vertex per position, used or not, as the Helio engine's own importer does.
  const keepsAll = uvCount + normalCount === 0 || triangles.length === 0;
  const before = new Uint32Array(positionCount + 1);
  for (let position = 0; position < positionCount; position++) {
    before[position + 1] = before[position] + (keepsAll || vertices.isUsed(position) ? 1 : 0);
  }
  return before;
}

function numberVertices({ data, length }: IntList, drawnBefore: Uint32Array): void {
  const lastFirst = drawnBefore[drawnBefore.length - 1] - 1;
  for (let at = 0; at < length; at++) {
    const vertex = data[at];
    if (vertex !== BAD_VERTEX) data[at] = vertex < 0 ? lastFirst - vertex : drawnBefore[vertex];
  }
}

/**
 * Reports indices that were never defined, marks what cannot be drawn, and gives the render vertices their final
 * numbers: the positions in their order, then the extras.
 */
export function settleIndices(contents: ObjContents): { drawnPositions: Renumbering } {
  checkForwardIndices(contents);
  const drawnBefore = countDrawnPositions(contents);
  for (const list of [contents.triangles, contents.lines, contents.points]) {
    if (contents.hasBadVertices) markBadVertices(list, contents);
    numberVertices(list, drawnBefore);
  }
  if (contents.hasBadVertices) spreadOverPolygons(contents);
  return { drawnPositions: (position) => drawnBefore[position] };
}

/** From the number of a primitive or position in the file to the number of those before it that are drawn. */
export type Renumbering = (index: number) => number;

/** Takes the primitives with a bad vertex out of `list`. */
export function dropBadPrimitives(contents: ObjContents, list: IntList, width: number): Renumbering {
  if (!contents.hasBadVertices) return (primitive) => primitive;
  const { data } = list;
  const keptBefore = new Uint32Array(list.length / width + 1);
  let kept = 0;
  for (let at = 0; at < list.length; at += width) {
    let isGood = true;
    for (let corner = 0; corner < width; corner++) {
      isGood &&= data[at + corner] !== BAD_VERTEX;
      data[kept * width + corner] = data[at + corner];
    }
    if (isGood) kept++;
    keptBefore[at / width + 1] = kept;
  }
  list.length = kept * width;
  return (primitive) => keptBefore[primitive];
}
