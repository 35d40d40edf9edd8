// The record tree of an OBJ file: objects and groups, then runs of one kind of statement, then the statements.
import { countOf } from '../../asset/description';
import type { FormatInput } from '../../asset/format';
import type { Located, PicturePick, Region } from '../../asset/links';
import { markedBytes, type RecordChildren, type RecordNode } from '../../asset/records';
import type { ByteSource } from '../../io/byteSource';
import { splitStatement } from './names';
import {
  type Chapter,
  type Place,
  readPage,
  type Row,
  type Run,
  type StatementIndex,
  statementIndexOf,
  STATEMENTS_PER_PAGE,
} from './places';
import { Statement } from './scan';

const KINDS: Record<Statement, { tag: string; name: string; counter?: keyof Place }> = {
  [Statement.Position]: { tag: 'v', name: 'Position', counter: 'positions' },
  [Statement.Uv]: { tag: 'vt', name: 'Texture coordinate', counter: 'uvs' },
  [Statement.Normal]: { tag: 'vn', name: 'Normal', counter: 'normals' },
  [Statement.Face]: { tag: 'f', name: 'Face', counter: 'faces' },
  [Statement.Line]: { tag: 'l', name: 'Line' },
  [Statement.Point]: { tag: 'p', name: 'Point' },
  [Statement.Comment]: { tag: 'comment', name: 'Comment' },
  [Statement.Directive]: { tag: 'statement', name: 'Statement' },
};

const DIRECTIVES = new Map([
  ['o', 'Object'],
  ['g', 'Group'],
  ['s', 'Smoothing group'],
  ['usemtl', 'Material'],
  ['mtllib', 'Material library'],
]);

type Extent = Pick<RecordNode, 'offset' | 'size' | 'line' | 'region'>;
type LazyRecord = () => RecordNode | Promise<RecordNode>;

function lazyChildren(records: LazyRecord[]): RecordChildren {
  return {
    count: records.length,
    slice: (start, end) => Promise.all(records.slice(start, end).map(async (record) => record())),
  };
}

const pageAfter = ({ firstPage, count }: Run): number => firstPage + Math.ceil(count / STATEMENTS_PER_PAGE);

class StatementRecords {
  constructor(
    private readonly source: ByteSource,
    private readonly index: StatementIndex,
  ) {}

  root(): RecordNode {
    const { pages, chapters, stop, encoding } = this.index;
    const { size } = this.source;
    const end = pages[pages.length - 1].offset;
    const start = pages[0].offset;
    const children = [
      ...chapters[0].runs.map((run) => () => this.run(run)),
      ...chapters.slice(1).map((chapter) => () => this.chapter(chapter)),
    ];
    if (start > 0) {
      children.unshift(() => ({
        tag: 'bom',
        name: 'Byte-order mark',
        type: 'bytes',
        offset: 0,
        size: start,
        value: encoding.toUpperCase(),
      }));
    }
    if (stop) children.push(() => markedBytes('fault', end, size - end, stop.message));
    return { tag: '', name: 'Wavefront OBJ', type: 'file', offset: 0, size, children: lazyChildren(children) };
  }

  private region(from: Place, to: Place): Region | undefined {
    const { drawnTriangles, drawnPositions } = this.index;
    const [kind, first, end] =
      to.triangles > from.triangles
        ? (['triangles', drawnTriangles(from.triangles), drawnTriangles(to.triangles)] as const)
        : (['vertices', drawnPositions(from.positions), drawnPositions(to.positions)] as const);
    return end > first ? { kind, first, count: end - first } : undefined;
  }

  private extent(from: Place, to: Place): Extent {
    return { offset: from.offset, size: to.offset - from.offset, line: from.line, region: this.region(from, to) };
  }

  private chapter({ heading, runs }: Chapter): RecordNode {
    const { keyword, argument } = splitStatement(heading);
    const [from, to] = [this.index.pages[runs[0].firstPage], this.index.pages[pageAfter(runs[runs.length - 1])]];
    return {
      tag: keyword,
      name: `${DIRECTIVES.get(keyword)} ${argument}`.trim(),
      type: 'lines',
      value: `${countOf(to.positions - from.positions, 'position')}, ${countOf(to.faces - from.faces, 'face')}`,
      ...this.extent(from, to),
      children: lazyChildren(runs.map((run) => () => this.run(run))),
    };
  }

  private async run(run: Run): Promise<RecordNode> {
    const { count } = run;
    const only = count === 1 ? (await this.rows(run, 0, 1)).at(0) : undefined;
    if (only) return only;
    const { tag, name } = KINDS[run.kind ?? Statement.Directive];
    const slice = async (start: number, end: number): Promise<RecordNode[]> =>
      (await this.rows(run, start, Math.min(end, count))).map((row, index) => ({ ...row, tag: String(start + index) }));
    return {
      tag,
      name: `${name}s`,
      type: 'lines',
      value: countOf(count, 'line'),
      ...this.extent(this.index.pages[run.firstPage], this.index.pages[pageAfter(run)]),
      children: { count, indexed: true, slice },
    };
  }

  private async rows({ firstPage }: Run, start: number, end: number): Promise<RecordNode[]> {
    const rows: RecordNode[] = [];
    for (let first = start - (start % STATEMENTS_PER_PAGE); first < end; first += STATEMENTS_PER_PAGE) {
      const page = await readPage(this.source, this.index, firstPage + first / STATEMENTS_PER_PAGE);
      rows.push(...page.slice(Math.max(0, start - first), end - first).map((row) => this.row(row)));
    }
    return rows;
  }

  private row({ kind, text, from, to }: Row): RecordNode {
    const { keyword, argument } = splitStatement(text);
    const { tag, name, counter } = KINDS[kind];
    const directive = DIRECTIVES.get(keyword);
    const record: RecordNode = {
      tag: directive ? keyword : tag,
      name: text === '' ? 'Blank line' : (directive ?? (counter ? `${name} ${to[counter]}` : name)),
      type: 'line',
      value: directive || tag === keyword ? argument : text,
      ...this.extent(from, to),
    };
    const isLeftOut = to.triangles > from.triangles && !record.region;
    const error = this.index.errors.get(from.line) ?? (isLeftOut ? `${text}: a position cannot be used` : undefined);
    return error === undefined ? record : { ...record, mark: 'fault', value: error };
  }
}

export async function records(input: FormatInput): Promise<RecordNode> {
  return new StatementRecords(input.source, await statementIndexOf(input)).root();
}

export async function locate(input: FormatInput, pick: PicturePick): Promise<Located | undefined> {
  if (pick.kind !== 'triangle' || pick.index < 0) return undefined;
  const index = await statementIndexOf(input);
  const isPast = (place: Place): boolean => index.drawnTriangles(place.triangles) > pick.index;
  const page = index.pages.findIndex(isPast) - 1;
  const row = page < 0 ? undefined : (await readPage(input.source, index, page)).find(({ to }) => isPast(to));
  return row && { offset: row.from.offset, size: row.to.offset - row.from.offset, line: row.from.line };
}
