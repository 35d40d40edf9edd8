// Geomview's Object File Format: a keyword, counts, a line for each vertex and a line for each face.
import { countOf, formatCount } from '../../asset/description';
import { AssetError, type Diagnostic } from '../../asset/diagnostics';
import type { FormatReader } from '../../asset/format';
import type { Model } from '../../asset/model';
import { modelOf, Polygons } from '../../mesh/polygons';
import { checkModelSize } from '../faults';
import { NumberLines } from '../numberLines';
import { Sections, sectionTree } from '../sections';

interface Header {
  /** The letters before OFF, which say what a vertex has after its position: N a normal, C a colour, ST a UV. */
  prefix: string;
  vertexCount: number;
  faceCount: number;
}

function readHeader(lines: NumberLines): Header {
  if (!lines.next()) throw lines.cutShort('before its counts');
  const keyword = /^(\w*?)OFF(.*)/.exec(lines.text.split('#')[0]);
  const [, prefix = '', rest = lines.text] = keyword ?? [];
  if (/[^STCN]/.test(prefix) || /binary/i.test(rest)) throw lines.fault('Helio reads OFF as text, in three dimensions');
  // ModelNet's files have their counts right after the keyword, with no space.
  if (rest.trim() === '' && !lines.next()) throw lines.cutShort('before its counts');
  const counts = /^\s*(\d+)\s+(\d+)(?!\S)/.exec(rest.trim() === '' ? lines.text : rest);
  if (!counts) throw lines.fault('The counts of vertices, faces and edges come next');
  const [vertexCount, faceCount] = [Number(counts[1]), Number(counts[2])];
  checkModelSize(vertexCount, faceCount, { line: lines.line });
  if (vertexCount * 3 > lines.room) throw lines.cutShort(`before its ${countOf(vertexCount, 'vertex', 'vertices')}`);
  return { prefix, vertexCount, faceCount };
}

function readVertices(lines: NumberLines, { prefix, vertexCount }: Header): Polygons {
  const polygons = new Polygons(new Float64Array(vertexCount * 3));
  const floats = (letter: string, width: number): Float32Array | undefined =>
    prefix.includes(letter) ? new Float32Array(vertexCount * width) : undefined;
  const [normals, colors, uvs] = [floats('N', 3), floats('C', 4)?.fill(NaN), floats('ST', 2)];
  const colorStart = normals ? 6 : 3;
  const needed = colorStart + (uvs ? 2 : 0);
  for (let vertex = 0; vertex < vertexCount; vertex++) {
    if (!lines.next()) throw lines.cutShort(`after ${formatCount(vertex)} of its ${formatCount(vertexCount)} vertices`);
    const { numbers, count } = lines;
    if (count < needed || Number.isNaN(numbers[0] + numbers[1] + numbers[2]))
      throw lines.fault(`A vertex needs ${needed} finite numbers`);
    for (let axis = 0; axis < 3; axis++) polygons.coordinates[vertex * 3 + axis] = numbers[axis];
    normals?.set(numbers.subarray(3, 6), vertex * 3);
    if (count >= needed + 3)
      colors?.set(numbers.subarray(colorStart, colorStart + Math.min(4, count - needed)), vertex * 4);
    uvs?.set([numbers[count - 2], 1 - numbers[count - 1]], vertex * 2);
  }
  return Object.assign(polygons, { normals, uvs, colors });
}

function readFaces(lines: NumberLines, { vertexCount, faceCount }: Header, polygons: Polygons): void {
  for (let face = 0; face < faceCount; face++) {
    if (!lines.next()) throw lines.cutShort(`after ${formatCount(face)} of its ${formatCount(faceCount)} faces`);
    const { numbers, count } = lines;
    const size = numbers[0];
    if (size !== size >>> 0 || size >= count)
      throw lines.fault('A face needs its number of corners, and that many indices');
    for (let corner = 1; corner <= size; corner++) {
      const vertex = numbers[corner];
      if (vertex !== vertex >>> 0 || vertex >= vertexCount)
        throw lines.fault(`A face’s indices run from 0 to ${formatCount(vertexCount - 1)}`);
      polygons.corners.push(vertex);
    }
    // One number after the corners is an index into a colour map, which the file does not have.
    if (polygons.endFace(size) && count >= size + 4 && !polygons.colors)
      polygons.colorFace(numbers.subarray(size + 1, Math.min(count, size + 5)));
  }
}

function parse(bytes: Uint8Array, sections: Sections, diagnostics: Diagnostic[] = []): Model {
  const lines = new NumberLines(bytes);
  const header = readHeader(lines);
  const { vertexCount, faceCount } = header;
  sections.add(
    { tag: 'header', name: 'Header', type: 'lines', line: 1, value: `${header.prefix}OFF` },
    lines.nextOffset,
  );
  let line = lines.line + 1;
  const polygons = readVertices(lines, header);
  const region = { kind: 'vertices', first: 0, count: vertexCount } as const;
  sections.add(
    { tag: 'vertices', name: 'Vertices', type: 'lines', line, value: formatCount(vertexCount), region },
    lines.nextOffset,
  );
  line = lines.line + 1;
  readFaces(lines, header, polygons);
  sections.add({ tag: 'faces', name: 'Faces', type: 'lines', line, value: formatCount(faceCount) }, lines.nextOffset);
  if (lines.next())
    diagnostics.push({
      severity: 'warning',
      line: lines.line,
      message: `The header counts ${countOf(faceCount, 'face')}, so the lines from here on are not read.`,
    });
  const model = modelOf(polygons, diagnostics);
  if (!model)
    throw new AssetError('The file has no vertices. Was anything selected when it was exported?', { line: 1 });
  return model;
}

export const reader: FormatReader = {
  decodeBytes: (bytes, { diagnostics }) => parse(bytes, new Sections(), diagnostics),
  records: ({ source }) => sectionTree('OFF', source, parse),
};
