import type { Model, ModelPart } from '../../asset/model';
import { checkpoint, type Task } from '../../io/task';
import { sequence } from '../../mesh/arrays';
import { longestSide } from '../../mesh/bounds';
import { CORNERS } from '../../mesh/draw/layout';
import { isZeroVector } from '../../mesh/vertices';
import { TextWriter } from './textWriter';

const [SPACE, SLASH, NEWLINE] = [...' /\n'].map((character) => character.charCodeAt(0));
const KEYWORDS = { triangles: 'f', lines: 'l', points: 'p' };
const UNIT_DECIMALS = 7;

/** A name from a file must not end its line, continue it or start a comment. */
export function objName(name: string): string {
  return name.replace(/[\p{Cc}\p{Zl}\p{Zp}#]|\\(?=\s*$)/gu, '_').trim();
}

export interface WrittenLibrary {
  library: string;
  /** By material index. The last is for parts without a material. */
  names: string[];
}

/** Faces with colours of their own meet at such a position, and a `v` line has one colour. */
function differsAtAPosition(colors: Uint8Array, positionIndices: Uint32Array): boolean {
  const seen = new Int32Array(positionIndices.reduce((most, index) => Math.max(most, index + 1), 0));
  return positionIndices.some((position, vertex) => {
    const color = (1 << 24) | (colors[vertex * 4] << 16) | (colors[vertex * 4 + 1] << 8) | colors[vertex * 4 + 2];
    return (seen[position] ||= color) !== color;
  });
}

/** Vertices that differ only in UV or normal share a `v` line, which keeps the surface connected in other programs. */
function sharePositions({ positions, positionIndices, colors }: Model): { written: Uint32Array; numbers: Uint32Array } {
  const stored =
    positionIndices && !(colors && differsAtAPosition(colors, positionIndices))
      ? positionIndices
      : sequence(positions.length / 3);
  const users = new Int32Array(stored.reduce((most, index) => Math.max(most, index + 1), 0)).fill(-1);
  for (let vertex = 0; vertex < stored.length; vertex++) users[stored[vertex]] = vertex;
  const written = new Uint32Array(stored.length);
  let count = 0;
  for (let index = 0; index < users.length; index++) {
    if (users[index] < 0) continue;
    written[count] = users[index];
    users[index] = ++count;
  }
  return { written: written.subarray(0, count), numbers: stored.map((index) => users[index]) };
}

/** Writes a run of lines, each by its index. */
interface Section {
  heading?: string;
  first: number;
  count: number;
  line(index: number): void;
}

class ObjWriter {
  readonly out = new TextWriter();
  private readonly shared: ReturnType<typeof sharePositions>;
  /** Set for a model far from zero, whose coordinates need more digits than a float32 has. */
  private readonly farDecimals?: number;
  private smoothingGroup = -1;

  constructor(private readonly model: Model) {
    const { origin, bounds } = model;
    this.shared = sharePositions(model);
    if (bounds && origin.some((value) => value !== 0))
      this.farDecimals = Math.max(0, Math.min(20, 7 - Math.floor(Math.log10(longestSide(bounds) || 1))));
  }

  *sections(materials?: WrittenLibrary): Generator<Section> {
    const { uvs, normals, parts } = this.model;
    const heading = materials && `mtllib ${materials.library}\n`;
    yield { heading, first: 0, count: this.shared.written.length, line: (index) => this.position(index) };
    if (uvs) yield { first: 0, count: uvs.length / 2, line: (vertex) => this.uv(uvs, vertex) };
    if (normals) yield { first: 0, count: normals.length / 3, line: (vertex) => this.normal(normals, vertex) };
    let before = { object: '', group: '', material: -1 };
    for (const part of parts.filter(({ count }) => count > 0)) {
      const isNewObject = part.object !== before.object;
      const lines = [
        isNewObject && `o ${objName(part.object)}\n`,
        (part.group !== before.group || (isNewObject && part.group !== '')) && `g ${objName(part.group)}\n`,
        materials && part.material !== before.material && `usemtl ${materials.names.at(part.material)}\n`,
      ];
      const line = (index: number): void => this.primitive(part, index);
      yield { heading: lines.filter(Boolean).join(''), first: part.first, count: part.count, line };
      before = part;
    }
  }

  private position(index: number): void {
    const { out, farDecimals } = this;
    const { positions, origin, colors } = this.model;
    const vertex = this.shared.written[index];
    out.word('v');
    for (let axis = 0; axis < 3; axis++) {
      out.byte(SPACE);
      if (farDecimals === undefined) out.float32(positions[vertex * 3 + axis]);
      else out.fixed(origin[axis] + positions[vertex * 3 + axis], farDecimals);
    }
    for (let channel = 0; colors && channel < 3; channel++) {
      out.byte(SPACE);
      out.fixed(colors[vertex * 4 + channel] / 255, 6);
    }
  }

  private uv(uvs: Float32Array, vertex: number): void {
    const { out } = this;
    out.word('vt ');
    out.float32(uvs[vertex * 2]);
    out.byte(SPACE);
    out.fixed(1 - uvs[vertex * 2 + 1], UNIT_DECIMALS);
  }

  private normal(normals: Float32Array, vertex: number): void {
    const { out } = this;
    out.word('vn');
    // No face refers to a missing normal, but its line keeps the numbering.
    if (isZeroVector(normals, vertex)) return out.word(' 0 0 1');
    for (let at = vertex * 3; at < vertex * 3 + 3; at++) {
      out.byte(SPACE);
      out.fixed(normals[at], UNIT_DECIMALS);
    }
  }

  private primitive({ primitive }: ModelPart, index: number): void {
    const { out, model } = this;
    const { uvs, normals, smoothingGroups } = model;
    const indices = model[primitive];
    const isFace = primitive === 'triangles';
    const start = index * CORNERS[primitive];
    const end = start + CORNERS[primitive];
    if (isFace && smoothingGroups && smoothingGroups[index] !== this.smoothingGroup) {
      this.smoothingGroup = smoothingGroups[index];
      out.word(`s ${this.smoothingGroup || 'off'}\n`);
    }
    let hasNormals = isFace && normals !== undefined;
    for (let at = start; normals && hasNormals && at < end; at++) hasNormals = !isZeroVector(normals, indices[at]);
    out.word(KEYWORDS[primitive]);
    for (let at = start; at < end; at++) {
      out.byte(SPACE);
      out.integer(this.shared.numbers[indices[at]]);
      if (isFace && (uvs || hasNormals)) out.byte(SLASH);
      if (isFace && uvs) out.integer(indices[at] + 1);
      if (!hasNormals) continue;
      out.byte(SLASH);
      out.integer(indices[at] + 1);
    }
  }
}

/** Gives the index at which the writer was full, or `end`. */
function fill(out: TextWriter, section: Section, start: number, end: number): number {
  let index = start;
  for (; index < end && !out.isFull; index++) {
    section.line(index);
    out.byte(NEWLINE);
  }
  return index;
}

/** Each chunk is valid until the next is asked for. */
export async function* objText(
  model: Model,
  materials: WrittenLibrary | undefined,
  task: Task,
): AsyncGenerator<Uint8Array> {
  const writer = new ObjWriter(model);
  const { out } = writer;
  const sections = [...writer.sections(materials)];
  const total = sections.reduce((sum, { count }) => sum + count, 0);
  let done = 0;
  for (const section of sections) {
    const { heading = '', first, count } = section;
    for (const byte of new TextEncoder().encode(heading)) {
      if (out.isFull) yield out.take();
      out.byte(byte);
    }
    for (let next = first; (next = fill(out, section, next, first + count)) < first + count;) {
      yield out.take();
      await checkpoint(task, (done + next - first) / total);
    }
    done += count;
  }
  yield out.take();
}
