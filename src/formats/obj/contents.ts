import { grown, IntList } from '../../mesh/arrays';
import { Fans } from '../../mesh/triangulate';
import { FaultLog } from '../faults';
import { VertexTable } from './vertexTable';

/** The vertex of a corner whose position cannot be used. Its primitive is left out. */
export const BAD_VERTEX = 0x7fffffff;

export interface NamedLine {
  name: string;
  line: number;
}

/** The names that hold from these lengths of the three index lists on. */
export interface Section {
  object: string;
  group: string;
  material?: string;
  triangles: number;
  lines: number;
  points: number;
}

/** Few files have more lines of one kind than their size over this. */
const BYTES_PER_LINE_OF_A_KIND = 96;
const MAX_EXPECTED_LINES = 1 << 22;

/** What the statements of an OBJ file say, before indices are checked against the final counts. */
export class ObjContents extends Fans {
  positionCount = 0;
  uvCount = 0;
  normalCount = 0;
  faceCount = 0;

  /** Doubles, until it is known how far out the model lies. x is NaN where the line could not be read. */
  positions = new Float64Array(3 * 256);
  hasBadVertices = false;
  /** r, g, b and a as written, per position up to the last one with a colour. NaN where there is none. */
  colors = new Float32Array(0);
  colorCount = 0;
  /** Both are indexed as in the file, from 1. Element 0 is for a corner without one. */
  uvs = new Float32Array(2 * 256);
  normals = new Float32Array(3 * 256);

  readonly vertices = new VertexTable();
  readonly lines = new IntList();
  readonly points = new IntList();
  /** For v, vt and vn: a line and its highest index, where that is beyond what had been defined by then. */
  readonly forwardIndices = [new IntList(), new IntList(), new IntList()];

  /** The first triangle and the group of each `s`. */
  readonly smoothing = new IntList();
  readonly sections: Section[] = [{ object: '', group: '', triangles: 0, lines: 0, points: 0 }];
  readonly libraries: NamedLine[] = [];
  /** The line where each material is first used. */
  readonly usedMaterials = new Map<string, number>();
  readonly faults = new FaultLog();
  /** The first line that is no OBJ statement. */
  firstUnknown?: NamedLine;

  /** Positions get theirs in rising order. */
  setColor(position: number, red: number, green: number, blue: number, alpha: number): void {
    const at = position * 4;
    if (at + 4 > this.colors.length) this.colors = grown(this.colors, at + 4);
    const { colors } = this;
    for (let skipped = this.colorCount * 4; skipped < at; skipped++) colors[skipped] = NaN;
    colors[at] = red;
    colors[at + 1] = green;
    colors[at + 2] = blue;
    colors[at + 3] = alpha;
    this.colorCount = position + 1;
  }

  /** Makes room for a whole file, which saves copying. Room that stays unused is never touched, so it takes no memory. */
  expect(fileSize: number): void {
    const lineCount = Math.min(Math.ceil(fileSize / BYTES_PER_LINE_OF_A_KIND), MAX_EXPECTED_LINES);
    this.positions = grown(this.positions, 3 * lineCount);
    this.uvs = grown(this.uvs, 2 * lineCount);
    this.normals = grown(this.normals, 3 * lineCount);
    this.triangles.data = grown(this.triangles.data, 3 * lineCount);
    this.vertices.reserve(lineCount);
  }
}
