import { formatCount } from '../../asset/description';
import type { Severity } from '../../asset/diagnostics';
import { startsWith } from '../../asset/format';
import { MAX_MODEL_VERTICES } from '../../asset/model';
import { decodeText } from '../../io/text';
import { grown } from '../../mesh/arrays';
import { MINUS, PLUS, SLASH, SPACE, ZERO } from '../ascii';
import { type Kernels, kernelsOn } from '../kernels/kernels';
import { LINE_COUNT, NUMBER_COUNT } from '../kernels/layout';
import { BAD_VERTEX, ObjContents } from './contents';
import { applyDirective } from './directives';
import { checkModelSize, quoted } from '../faults';
import { decodeKeepingBytes } from './names';
import { readPlainLines } from './plainLines';
import { endsStatement, lineEnd, nextLine, skipBlanks, skipWord, Statement, statementAt } from './scan';
import type { Block } from './splitter';

/** Values of an index that are not one. */
const ABSENT = 0;
const INVALID = -1;

/** "v 0 0 0" and its line break. */
const MIN_POSITION_BYTES = 8;
/** As many digits as an int32 always holds. */
const INT_DIGITS = 9;
const COMMA = 0x2c;
const NO_COMMAS = ' Indices take no commas: export it again without thousands separators.';
const QUOTED_BYTES = 400;
/** ZBrush gives the positions their colours in such comments, in order, each as eight hex digits: mask, red, green, blue. */
const POLYPAINT = '#MRGB ';
const CUT_SHORT = 'The file ends in the middle of this line, so it seems to be cut short. Export or copy it again.';

/** Reads blocks of statements into `contents`, with no string or object for any line of geometry. */
export class ObjParser {
  readonly contents = new ObjContents();
  /** Where the statement in hand starts: its line, from 1, and its byte in the block. */
  line = 1;
  private start = 0;
  private block: Block = { bytes: new Uint8Array(0), joins: [], isUnterminated: false };
  private kernels: Kernels = kernelsOn(this.block.bytes);

  /** What the scanning methods found. They return where they stopped. */
  private corners = new Int32Array(64);
  private found = 0;
  private index = 0;

  private readonly maxPositions: number;

  constructor(fileSize: number) {
    this.maxPositions = Math.min(Math.ceil(fileSize / MIN_POSITION_BYTES), MAX_MODEL_VERTICES);
  }

  /** @param before Called ahead of each statement, with its first byte. */
  parse(block: Block, before?: (start: number) => void): void {
    this.block = block;
    this.kernels = kernelsOn(block.bytes);
    this.statements(block, before);
    this.checkLimits();
  }

  /** Nothing may follow the loop: V8 compiles it while it first runs, and would throw that code away at each end. */
  private statements({ bytes, joins, isUnterminated }: Block, before?: (start: number) => void): void {
    const { contents, kernels } = this;
    const takesRuns = !before && !isUnterminated;
    let join = 0;
    for (let at = 0; at < bytes.length;) {
      const runEnd = takesRuns ? readPlainLines(contents, kernels, at, bytes.length) : at;
      if (runEnd > at) {
        at = runEnd;
        this.line += kernels.counts[LINE_COUNT];
      } else {
        before?.(at);
        at = nextLine(bytes, this.statement(bytes, at));
        this.line++;
      }
      for (; join < joins.length && joins[join] < at; join++) this.line++;
    }
  }

  private statement(bytes: Uint8Array, start: number): number {
    const at = (this.start = skipBlanks(bytes, start));
    switch (statementAt(bytes, at)) {
      case Statement.Position:
        return this.position(at + 1);
      case Statement.Uv:
        return this.uv(at + 2);
      case Statement.Normal:
        return this.normal(at + 2);
      case Statement.Face:
        return this.face(bytes, at + 1);
      case Statement.Line:
        return this.polyline(bytes, at + 1);
      case Statement.Point:
        return this.points(bytes, at + 1);
      case Statement.Comment:
        if (bytes[at + 1] === POLYPAINT.charCodeAt(1) && startsWith(bytes, POLYPAINT, at))
          this.polypaint(decodeText(bytes.subarray(at + POLYPAINT.length, lineEnd(bytes, at))));
        return at;
      case Statement.Directive:
        applyDirective(this.contents, decodeKeepingBytes(bytes.subarray(at, lineEnd(bytes, at))), this.line);
        return at;
    }
  }

  private scanNumbers(start: number): number {
    const end = this.kernels.scanNumbers(start);
    this.found = this.kernels.counts[NUMBER_COUNT];
    return end;
  }

  private position(start: number): number {
    const end = this.scanNumbers(start);
    const { contents } = this;
    const { numbers } = this.kernels;
    const at = contents.positionCount++ * 3;
    if (at + 3 > contents.positions.length) contents.positions = grown(contents.positions, at + 3);
    contents.vertices.reserve(contents.positionCount);
    const { positions } = contents;
    if (this.found < 3 || Number.isNaN(numbers[0] + numbers[1] + numbers[2])) {
      positions.fill(NaN, at, at + 3);
      contents.hasBadVertices = true;
      this.badNumbers('error', 'A position needs three finite numbers', 'Faces that use it are left out.');
      return end;
    }
    positions[at] = numbers[0];
    positions[at + 1] = numbers[1];
    positions[at + 2] = numbers[2];
    if (this.found >= 6) this.color();
    return end;
  }

  private color(): void {
    const { contents } = this;
    const { numbers } = this.kernels;
    if (Number.isNaN(numbers[3] + numbers[4] + numbers[5])) {
      return this.badNumbers('warning', 'A vertex colour needs three finite numbers', 'The colour is dropped.');
    }
    contents.setColor(
      contents.positionCount - 1,
      numbers[3],
      numbers[4],
      numbers[5],
      this.found > 6 ? numbers[6] : NaN,
    );
  }

  private polypaint(digits: string): void {
    const { contents } = this;
    const bytes = Buffer.from(digits.trim(), 'hex');
    for (let at = 0; at + 4 <= bytes.length && contents.colorCount < contents.positionCount; at += 4)
      contents.setColor(contents.colorCount, bytes[at + 1] / 255, bytes[at + 2] / 255, bytes[at + 3] / 255, NaN);
  }

  private uv(start: number): number {
    const end = this.scanNumbers(start);
    const { contents } = this;
    const { numbers } = this.kernels;
    const at = ++contents.uvCount * 2;
    if (at + 2 > contents.uvs.length) contents.uvs = grown(contents.uvs, at + 2);
    if (this.found < 2) numbers[1] = 0;
    if (this.found === 0 || Number.isNaN(numbers[0] + numbers[1])) {
      this.badNumbers('warning', 'A texture coordinate needs one to three finite numbers', 'It is read as 0 0.');
      numbers.fill(0, 0, 2);
    }
    contents.uvs[at] = numbers[0];
    contents.uvs[at + 1] = 1 - numbers[1];
    return end;
  }

  private normal(start: number): number {
    const end = this.scanNumbers(start);
    const { contents } = this;
    const { numbers } = this.kernels;
    const at = ++contents.normalCount * 3;
    if (at + 3 > contents.normals.length) contents.normals = grown(contents.normals, at + 3);
    if (this.found < 3 || Number.isNaN(numbers[0] + numbers[1] + numbers[2])) {
      this.badNumbers('warning', 'A normal needs three finite numbers', 'It is computed from the faces instead.');
      return end;
    }
    contents.normals[at] = numbers[0];
    contents.normals[at + 1] = numbers[1];
    contents.normals[at + 2] = numbers[2];
    return end;
  }

  /** Sets `index`, counted from 1. A negative one counts back from the `defined` so far. */
  private scanIndex(bytes: Uint8Array, start: number, defined: number): number {
    const sign = bytes[start];
    const first = sign === MINUS || sign === PLUS ? start + 1 : start;
    let at = first;
    let value = 0;
    for (let digit = bytes[at] - ZERO; digit >>> 0 < 10; digit = bytes[++at] - ZERO) {
      value = (Math.imul(value, 10) + digit) | 0;
    }
    const index = sign === MINUS ? (defined + 1 - value) | 0 : value;
    this.index = value > 0 && index > 0 && at - first <= INT_DIGITS ? index : at === start ? ABSENT : INVALID;
    return at;
  }

  private scanCorners(bytes: Uint8Array, start: number): number {
    const { positionCount, uvCount, normalCount, vertices } = this.contents;
    let count = 0;
    let at = skipBlanks(bytes, start);
    while (!endsStatement(bytes[at])) {
      const first = at;
      at = this.scanIndex(bytes, at, positionCount);
      const position = this.index;
      let uv = ABSENT;
      let normal = ABSENT;
      if (bytes[at] === SLASH) {
        at = this.scanIndex(bytes, at + 1, uvCount);
        uv = this.index;
        if (bytes[at] === SLASH) {
          at = this.scanIndex(bytes, at + 1, normalCount);
          normal = this.index;
        }
      }
      if (count === this.corners.length) this.corners = grown(this.corners, count + 1);
      const isKnown = (position - 1) >>> 0 < positionCount && uv >>> 0 <= uvCount && normal >>> 0 <= normalCount;
      if (isKnown && bytes[at] <= SPACE) {
        this.corners[count++] = vertices.vertexOf(position - 1, uv, normal);
      } else {
        const end = skipWord(bytes, at);
        const slashes = end === at ? 3 : bytes.subarray(first, at).filter((byte) => byte === SLASH).length;
        this.corners[count++] = this.unusualCorner(
          slashes === 0 ? INVALID : position,
          slashes === 1 ? INVALID : uv,
          slashes === 2 ? INVALID : normal,
          bytes.subarray(first, Math.min(end, first + QUOTED_BYTES)),
        );
        at = end;
      }
      at = skipBlanks(bytes, at);
    }
    this.found = count;
    return at;
  }

  /** A corner with an index that is wrong, or that a later line may still define. */
  private unusualCorner(position: number, uv: number, normal: number, word: Uint8Array): number {
    const { contents } = this;
    const problem = (what: string, defined: number): string =>
      `The corner ${quoted(decodeText(word))} has no valid ${what} index: these run from 1 up, or from -1 back through the ${formatCount(defined)} defined so far.${word.includes(COMMA) ? NO_COMMAS : ''}`;
    if (uv === INVALID) {
      this.fault('vt index', 'warning', () => `${problem('vt', contents.uvCount)} Its texture coordinate is dropped.`);
    }
    if (normal === INVALID) {
      this.fault('vn index', 'warning', () => `${problem('vn', contents.normalCount)} Its normal is computed instead.`);
    }
    this.noteForward(0, position, contents.positionCount);
    this.noteForward(1, uv, contents.uvCount);
    this.noteForward(2, normal, contents.normalCount);
    if (position < 1) {
      this.fault(
        'v index',
        'error',
        () => `${problem('position', contents.positionCount)} It is left out with its face.`,
      );
    }
    // An index that the rest of the file is too short to define must not reserve memory.
    if (position < 1 || position > Math.max(this.maxPositions, contents.positionCount)) {
      contents.hasBadVertices = true;
      return BAD_VERTEX;
    }
    contents.vertices.reserve(position);
    return contents.vertices.vertexOf(position - 1, Math.max(uv, ABSENT), Math.max(normal, ABSENT));
  }

  private noteForward(attribute: number, index: number, defined: number): void {
    if (index <= defined) return;
    const list = this.contents.forwardIndices[attribute];
    if (list.length === 0 || list.data[list.length - 2] !== this.line) {
      list.push(this.line);
      list.push(index);
    }
    list.data[list.length - 1] = Math.max(list.data[list.length - 1], index);
  }

  private face(bytes: Uint8Array, start: number): number {
    const end = this.scanCorners(bytes, start);
    const { contents, corners, found } = this;
    contents.faceCount++;
    if (found < 3) {
      this.tooShort('A face needs three corners');
      return end;
    }
    if (this.block.isUnterminated) this.checkLastCorner(bytes, start, end);
    contents.addFan(corners, 0, found);
    return end;
  }

  /** A last corner with fewer indices than the first is the only trace that a cut leaves in a face. */
  private checkLastCorner(bytes: Uint8Array, start: number, end: number): void {
    const first = skipBlanks(bytes, start);
    const indexCount = (word: Uint8Array): number => decodeText(word).match(/\d+/g)?.length ?? 0;
    let last = end;
    while (bytes[last - 1] > SPACE) last--;
    if (
      last === end ||
      indexCount(bytes.subarray(last, end)) >= indexCount(bytes.subarray(first, skipWord(bytes, first)))
    )
      return;
    this.fault('cut', 'error', () => CUT_SHORT);
  }

  private polyline(bytes: Uint8Array, start: number): number {
    const end = this.scanCorners(bytes, start);
    if (this.found < 2) this.tooShort('A line needs two ends');
    for (let corner = 1; corner < this.found; corner++) {
      this.contents.lines.push(this.corners[corner - 1]);
      this.contents.lines.push(this.corners[corner]);
    }
    return end;
  }

  private points(bytes: Uint8Array, start: number): number {
    const end = this.scanCorners(bytes, start);
    for (let corner = 0; corner < this.found; corner++) this.contents.points.push(this.corners[corner]);
    return end;
  }

  private text(): string {
    const { bytes } = this.block;
    return decodeText(
      bytes.subarray(this.start, Math.min(lineEnd(bytes, this.start), this.start + QUOTED_BYTES)),
    ).trim();
  }

  /** Apart from its callers, which would otherwise allocate the closure's context on every line. */
  private tooShort(rule: string): void {
    this.incomplete('short', 'warning', () => `${rule}, so ${quoted(this.text())} is skipped.`);
  }

  private badNumbers(severity: Severity, rule: string, outcome: string): void {
    this.incomplete(rule, severity, () => {
      const text = this.text();
      const cure = /\d,\s*[-\d]/.test(text)
        ? ' Numbers take a decimal point and no commas: export it again that way.'
        : '';
      return `${rule}, but the line is ${quoted(text)}. ${outcome}${cure}`;
    });
  }

  private fault(kind: string, severity: Severity, message: () => string): void {
    this.contents.faults.add(kind, severity, this.line, message);
  }

  /** A statement that lacks a part. As the last, with no line break, it shows that the file was cut. */
  private incomplete(kind: string, severity: Severity, message: () => string): void {
    if (this.block.isUnterminated) this.fault('cut', 'error', () => CUT_SHORT);
    else this.fault(kind, severity, message);
  }

  private checkLimits(): void {
    const { positionCount, uvCount, normalCount, vertices, triangles, lines, points } = this.contents;
    const vertexCount = Math.max(positionCount + vertices.extraCount, uvCount, normalCount);
    checkModelSize(vertexCount, triangles.length / 3 + lines.length / 2 + points.length, { line: this.line - 1 });
  }
}
