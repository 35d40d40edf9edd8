// The rows of the Inspect view.
import * as vscode from 'vscode';
import { type AssetKind, countOf, type Fact, formatBytes, formatCount, KIND_LABELS } from '../../asset/description';
import { type Diagnostic, toDiagnostic } from '../../asset/diagnostics';
import { MARK_NOTES, offsetText, payloadOf, type RecordMark } from '../../asset/records';
import { factsOf } from '../../asset/report';
import { type CookState, STATE_LABELS, stateText } from '../../cook/status';
import type { Inspection } from '../../viewers/inspect/inspection';
import { type Page, pagesTo, type RecordRow, subpages } from '../../viewers/inspect/messages';
import { STATE_LOOKS } from '../cook/stateLook';
import { toPath, toUri } from '../locations';
import type { Services } from '../services';
import { escapeMarkdown, factLine, richMarkdown } from '../ui/markdown';
import { diagnosticText } from '../ui/plainText';
import { assetHover, cookDetail } from './assetHover';

const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;

const MAX_PROBLEM_ROWS = 20;
/** A longer value would push the offset and size out of sight. The tooltip has more of it. */
const VALUE_LENGTH = 48;

const icon = (name: string, color?: string): vscode.ThemeIcon =>
  new vscode.ThemeIcon(name, color === undefined ? undefined : new vscode.ThemeColor(color));

const KIND_ICONS: Partial<Record<AssetKind, string>> = {
  texture: 'file-media',
  mesh: 'symbol-method',
  terrain: 'globe',
  map: 'map',
  archive: 'file-zip',
};
const SEVERITY_COLORS = {
  error: 'problemsErrorIcon.foreground',
  warning: 'problemsWarningIcon.foreground',
  info: 'problemsInfoIcon.foreground',
};
const MARK_ICONS: Record<RecordMark, vscode.ThemeIcon> = {
  fault: icon('error', SEVERITY_COLORS.error),
  guess: icon('lightbulb', SEVERITY_COLORS.warning),
  unknown: icon('question'),
  trailing: icon('question'),
  padding: icon('whitespace'),
};

export class InspectItem extends vscode.TreeItem {
  /** The same across reloads of one file, so that VS Code keeps what is expanded and selected. */
  override readonly id: string;
  row?: RecordRow;
  /** What Copy Value copies. */
  value?: string;
  children?: () => InspectItem[] | Promise<InspectItem[]>;
  makeTooltip?: (token: vscode.CancellationToken) => vscode.MarkdownString | Promise<vscode.MarkdownString>;

  constructor(
    readonly uri: vscode.Uri,
    readonly parent: InspectItem | undefined,
    key: string,
    label: string,
  ) {
    super(label);
    this.id = `${parent?.id ?? uri.toString()}/${key}`;
  }

  with(fields: Partial<InspectItem>): InspectItem {
    return Object.assign(this, fields);
  }
}

function recordTooltip(row: RecordRow): vscode.MarkdownString {
  const { name, type, path, offset, size, value, mark, line, childCount } = row;
  const payload = payloadOf(row);
  const facts = [
    factLine('Path', path),
    factLine('Type', type),
    factLine('Offset', `${formatCount(offset)} (${offsetText(offset)})`),
    factLine('Size', countOf(size, 'byte')),
    payload.size < size && factLine('Payload', `${countOf(payload.size, 'byte')} at ${offsetText(payload.offset)}`),
    line !== undefined && factLine('Line', formatCount(line)),
    childCount > 0 && factLine('Holds', countOf(childCount, 'record')),
  ];
  return richMarkdown([
    `**${escapeMarkdown(name.trim())}**`,
    value && escapeMarkdown(value),
    mark && `$(${MARK_ICONS[mark].id}) ${MARK_NOTES[mark]}`,
    facts.filter(Boolean).join('<br>'),
  ]);
}

/** Makes the rows of one file. */
export class InspectItems {
  readonly records: InspectItem;
  private readonly path: string;

  constructor(
    private readonly services: Services,
    readonly uri: vscode.Uri,
  ) {
    this.path = toPath(uri);
    this.records = new InspectItem(uri, undefined, 'records', 'Records').with({
      iconPath: icon('list-tree'),
      collapsibleState: Expanded,
      children: async () => {
        const { childCount } = await services.jobs.run('inspect', 'rootRecord', this.path);
        return this.pageRows(this.records, [], { start: 0, end: childCount });
      },
    });
  }

  top(inspection: Inspection): InspectItem[] {
    const { report, cook } = inspection;
    const hidden = report.diagnostics.length - MAX_PROBLEM_ROWS;
    const problems = report.diagnostics.slice(0, MAX_PROBLEM_ROWS);
    if (hidden > 0) problems.push({ severity: 'info', message: `${countOf(hidden, 'more problem')}.` });
    return [
      this.asset(inspection),
      ...problems.map((diagnostic, index) => this.problem(undefined, index, diagnostic)),
      ...(cook ? [this.cook(cook)] : []),
      ...(report.size > 0 ? [this.records] : []),
    ];
  }

  failure(parent: InspectItem | undefined, error: unknown): InspectItem {
    return this.problem(parent, 0, toDiagnostic(error));
  }

  /** The row of the last record of a chain, with the rows and pages above it as its parents. */
  async itemOf(chain: readonly RecordRow[]): Promise<InspectItem> {
    let { childCount } = await this.services.jobs.run('inspect', 'rootRecord', this.path);
    let item = this.records;
    for (const row of chain) {
      const trail = row.trail.slice(0, -1);
      for (const page of pagesTo(row.trail[trail.length], { start: 0, end: childCount }))
        item = this.page(item, trail, page);
      item = this.record(item, row);
      childCount = row.childCount;
    }
    return item;
  }

  private asset({ report, isHeaderOnly }: Inspection): InspectItem {
    const { description } = report;
    const facts = [...factsOf(report), ...(isHeaderOnly ? [{ label: 'Read', value: 'header only' }] : [])];
    const item = new InspectItem(this.uri, undefined, 'asset', description ? KIND_LABELS[description.kind] : 'File');
    return item.with({
      iconPath: icon((description && KIND_ICONS[description.kind]) ?? 'file-binary'),
      collapsibleState: Expanded,
      children: () => facts.map((fact, index) => this.fact(item, index, fact)),
      makeTooltip: (token) => assetHover(this.services, this.uri, token),
    });
  }

  private fact(parent: InspectItem, index: number, { label, value }: Fact): InspectItem {
    return new InspectItem(this.uri, parent, String(index), label).with({
      description: value,
      value,
      contextValue: 'fact',
      makeTooltip: () => richMarkdown([factLine(label, value)]),
    });
  }

  private problem(parent: InspectItem | undefined, index: number, diagnostic: Diagnostic): InspectItem {
    const { file = this.path, line, column, offset, severity, message } = diagnostic;
    const text = diagnosticText(diagnostic);
    const [command, place] =
      line === undefined ? ['helio.showHexDump', { offset }] : ['helio.openAsText', { line, column }];
    return new InspectItem(this.uri, parent, `problem-${index}`, message).with({
      iconPath: icon(severity, SEVERITY_COLORS[severity]),
      tooltip: text,
      value: text,
      contextValue: 'fact',
      command:
        (line ?? offset) === undefined ? undefined : { title: 'Go to', command, arguments: [toUri(file), place] },
    });
  }

  private cook(cook: CookState): InspectItem {
    const text = stateText(cook);
    const look = STATE_LOOKS[cook.state];
    return new InspectItem(this.uri, undefined, 'cook', STATE_LABELS[cook.state]).with({
      description: cookDetail(cook),
      iconPath: icon(look.icon, look.color),
      tooltip: text,
      value: text,
      contextValue: 'fact',
    });
  }

  private record(parent: InspectItem, row: RecordRow): InspectItem {
    const { name, value, type, path, offset, size, line, mark, trail, childCount, opens } = row;
    const item = new InspectItem(this.uri, parent, String(trail.at(-1)), name);
    const shortValue = value && value.length > VALUE_LENGTH ? `${value.slice(0, VALUE_LENGTH)}…` : value;
    const place = line === undefined ? offsetText(offset) : `line ${formatCount(line)}`;
    const shape =
      childCount === 0 ? 'symbol-field' : /\[|array|grid|list/.test(type) ? 'symbol-array' : 'symbol-struct';
    return item.with({
      row,
      value: value ?? name,
      description: [mark === 'guess' && 'guess', shortValue, place, formatBytes(size), type, path]
        .filter(Boolean)
        .join(' · '),
      iconPath: mark ? MARK_ICONS[mark] : icon(shape),
      contextValue: 'record',
      collapsibleState: childCount > 0 || opens ? Collapsed : None,
      children: async () => [
        ...(opens ? [this.decompressed(item, opens)] : []),
        ...(await this.pageRows(item, trail, { start: 0, end: childCount })),
      ],
      makeTooltip: () => recordTooltip(row),
    });
  }

  private decompressed(parent: InspectItem, { path, offset }: NonNullable<RecordRow['opens']>): InspectItem {
    const title = 'Show Decompressed';
    return new InspectItem(this.uri, parent, 'decompressed', title).with({
      iconPath: icon('file-binary'),
      command: { title, command: 'helio.showHexDump', arguments: [toUri(path), { offset }] },
    });
  }

  private page(parent: InspectItem, trail: number[], page: Page): InspectItem {
    const label = `[${formatCount(page.start)} … ${formatCount(page.end - 1)}]`;
    const item = new InspectItem(this.uri, parent, `from-${page.start}`, label);
    return item.with({ collapsibleState: Collapsed, children: () => this.pageRows(item, trail, page) });
  }

  private async pageRows(parent: InspectItem, trail: number[], page: Page): Promise<InspectItem[]> {
    const pages = subpages(page);
    if (pages.length > 0) return pages.map((inner) => this.page(parent, trail, inner));
    const rows = await this.services.jobs.run('inspect', 'childRecords', { path: this.path, trail, ...page });
    return rows.map((row) => this.record(parent, row));
  }
}
