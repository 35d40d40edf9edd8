// An index of an OBJ file by statement, small enough to keep for a file of any size. The real parser makes it, so its
// numbers are the model's.
import { AssetError, type Diagnostic, toDiagnostic } from '../../asset/diagnostics';
import type { FormatInput } from '../../asset/format';
import { type ByteSource, readRange } from '../../io/byteSource';
import { decodeText, type Encoding } from '../../io/text';
import { dropBadPrimitives, type Renumbering, settleIndices } from './indices';
import { splitStatement } from './names';
import { ObjParser } from './parser';
import { lineEnd, skipBlanks, Statement, statementAt } from './scan';
import { type Block, StatementSplitter } from './splitter';
import { layoutOf, streamBlocks } from './stream';

export const STATEMENTS_PER_PAGE = 256;

/** A file that changes its kind of statement or its group on every line gets fewer, mixed runs after this many. */
const SHORT_RUNS_PER_CHAPTER = 64;
const SHORT_RUNS_PER_FILE = 40_000;
const LONG_RUN = 1024;

const SHOWN_BYTES = 240;

/** The start of a statement, with how much of each kind comes before it. */
export interface Place {
  offset: number;
  line: number;
  positions: number;
  uvs: number;
  normals: number;
  faces: number;
  /** Those of faces with a bad index included. */
  triangles: number;
}

/** Statements in a row. It ends where the page after its last begins. */
export interface Run {
  /** Undefined when they are of several kinds. */
  kind?: Statement;
  count: number;
  firstPage: number;
}

/** From one `o` or `g` to the next. The first has no heading. */
export interface Chapter {
  heading: string;
  runs: Run[];
}

export interface StatementIndex {
  encoding: Encoding;
  /** Where each page starts, and then where the last ends. */
  pages: Place[];
  chapters: Chapter[];
  errors: Map<number | undefined, string>;
  /** Why the index stops short of the end of the file. */
  stop?: Diagnostic;
  drawnTriangles: Renumbering;
  drawnPositions: Renumbering;
}

export interface Row {
  kind: Statement;
  /** Cut short when it is long. */
  text: string;
  from: Place;
  to: Place;
}

/** The bytes that this UTF-8 took in the file. */
function storedLength(encoding: Encoding, bytes: Uint8Array, start: number, end: number): number {
  if (encoding === 'utf-8') return end - start;
  let length = 0;
  for (let at = start; at < end; at++) length += bytes[at] >= 0xf0 ? 4 : bytes[at] >> 6 === 2 ? 0 : 2;
  return length;
}

function shownText(bytes: Uint8Array, start: number): string {
  const end = lineEnd(bytes, start);
  const text = decodeText(bytes.subarray(start, Math.min(end, start + SHOWN_BYTES)))
    .replace(/\s+/g, ' ')
    .trim();
  return end > start + SHOWN_BYTES ? `${text}…` : text;
}

/** Parses from a known place on, and tells where it is. */
class Walk {
  readonly parser: ObjParser;
  private offset: number;

  constructor(
    private readonly encoding: Encoding,
    private readonly from: Place,
    size: number,
  ) {
    this.parser = new ObjParser(size);
    this.offset = from.offset;
  }

  /** `visit` gets the start of each statement's first word. */
  through(block: Block, visit: (bytes: Uint8Array, start: number) => void): void {
    const { bytes } = block;
    let counted = 0;
    this.parser.parse(block, (start) => {
      this.offset += storedLength(this.encoding, bytes, counted, start);
      counted = start;
      visit(bytes, skipBlanks(bytes, start));
    });
    this.offset += storedLength(this.encoding, bytes, counted, bytes.length);
  }

  here(): Place {
    const { from, offset } = this;
    const { contents, line } = this.parser;
    return {
      offset,
      line: from.line + line - 1,
      positions: from.positions + contents.positionCount,
      uvs: from.uvs + contents.uvCount,
      normals: from.normals + contents.normalCount,
      faces: from.faces + contents.faceCount,
      triangles: from.triangles + contents.triangles.length / 3,
    };
  }
}

async function buildIndex({ source, task }: FormatInput): Promise<StatementIndex> {
  const { encoding, start } = await layoutOf(source);
  const top = { offset: start, line: 1, positions: 0, uvs: 0, normals: 0, faces: 0, triangles: 0 };
  const walk = new Walk(encoding, top, source.size);
  const pages: Place[] = [];
  const chapters: Chapter[] = [{ heading: '', runs: [] }];
  let run: Run | undefined;
  let runCount = 0;
  const visit = (bytes: Uint8Array, at: number): void => {
    const kind = statementAt(bytes, at);
    if (!run || kind !== run.kind || kind === Statement.Directive) {
      const mayEnd = !run || runCount < SHORT_RUNS_PER_FILE || run.count >= LONG_RUN;
      const heading = mayEnd && kind === Statement.Directive ? shownText(bytes, at) : '';
      if (heading !== '' && /^[og]$/.test(splitStatement(heading).keyword)) chapters.push({ heading, runs: [] });
      const { runs } = chapters[chapters.length - 1];
      if (run && !(mayEnd && (runs.length < SHORT_RUNS_PER_CHAPTER || run.count >= LONG_RUN))) {
        run.kind = undefined;
      } else {
        runs.push((run = { kind, count: 0, firstPage: pages.length }));
        runCount++;
      }
    }
    if (run.count++ % STATEMENTS_PER_PAGE === 0) pages.push(walk.here());
  };
  let stop: Diagnostic | undefined;
  try {
    await streamBlocks(source, task, (block) => walk.through(block, visit));
  } catch (error) {
    if (!(error instanceof AssetError)) throw error;
    stop = toDiagnostic(error);
  }
  const end = walk.here();
  pages.push({ ...end, offset: stop ? Math.min(end.offset, source.size) : source.size });

  const { contents } = walk.parser;
  const { drawnPositions } = settleIndices(contents);
  const errors = contents.faults.diagnostics().filter(({ severity }) => severity === 'error');
  return {
    encoding,
    pages,
    chapters,
    errors: new Map(errors.map(({ line, message }) => [line, message])),
    stop,
    drawnTriangles: dropBadPrimitives(contents, contents.triangles, 3),
    drawnPositions,
  };
}

/** The outline and each pick of one open file share a single pass over it. */
const indices = new WeakMap<ByteSource, StatementIndex>();

export async function statementIndexOf(input: FormatInput): Promise<StatementIndex> {
  const index = indices.get(input.source) ?? (await buildIndex(input));
  indices.set(input.source, index);
  return index;
}

export async function readPage(source: ByteSource, { encoding, pages }: StatementIndex, page: number): Promise<Row[]> {
  const [from, to] = [pages[page], pages[page + 1]];
  const walk = new Walk(encoding, from, to.offset - from.offset);
  const rows: Row[] = [];
  const splitter = new StatementSplitter(encoding, (block) =>
    walk.through(block, (bytes, at) => {
      const row = { kind: statementAt(bytes, at), text: shownText(bytes, at), from: walk.here(), to };
      if (rows.length > 0) rows[rows.length - 1].to = row.from;
      rows.push(row);
    }),
  );
  splitter.push(await readRange(source, from.offset, to.offset - from.offset));
  splitter.finish();
  return rows;
}
