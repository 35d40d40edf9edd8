import { basename } from 'pathe';
import * as vscode from 'vscode';
import { countOf, KIND_LABELS } from '../../asset/description';
import type { Diagnostic } from '../../asset/diagnostics';
import { factsOf } from '../../asset/report';
import { type CookState, STATE_LABELS } from '../../cook/status';
import { figuresOf } from '../../cook/summary';
import type { Inspection } from '../../viewers/inspect/inspection';
import { roleLine, SET_ROLE } from '../cook/setRole';
import { STATE_LOOKS } from '../cook/stateLook';
import { toPath, toUri } from '../locations';
import type { Services } from '../services';
import { commandLink, escapeMarkdown, factLine, richMarkdown } from '../ui/markdown';
import { diagnosticText } from '../ui/plainText';
import { signalOf } from '../ui/progress';

/** VS Code cuts Markdown here, and would show the rest of a picture as base64. */
const MAX_MARKDOWN_LENGTH = 100_000;
const MAX_FACTS = 10;
const MAX_DIAGNOSTICS = 3;
const PATIENCE_MS = 1000;

const LINKED_COMMANDS = [
  'helio.openAsset',
  'helio.cook',
  'helio.reimport',
  'helio.inspect',
  'helio.showHexDump',
  SET_ROLE,
];

function diagnosticLines(path: string, diagnostics: readonly Diagnostic[]): string {
  const lines = diagnostics.slice(0, MAX_DIAGNOSTICS).map((diagnostic) => {
    const text = diagnosticText(diagnostic.file === path ? { ...diagnostic, file: undefined } : diagnostic);
    return `$(${diagnostic.severity}) ${escapeMarkdown(text)}`;
  });
  const more = diagnostics.length - lines.length;
  return [...lines, ...(more > 0 ? [`and ${countOf(more, 'more problem')}`] : [])].join('<br>');
}

/** What there is to add to a state's label: its reason, or how the output came out. */
export function cookDetail(cook: CookState): string {
  return cook.reason || (cook.state === 'fresh' ? figuresOf(cook).join(', ') : '');
}

function cookLine(cook: CookState): string {
  const detail = escapeMarkdown(cookDetail(cook));
  return `$(${STATE_LOOKS[cook.state].icon}) **${STATE_LABELS[cook.state]}**${detail && `: ${detail}`}`;
}

function linksLine({ report, cook }: Inspection): string {
  const uri = toUri(report.path);
  const source = cook?.source === undefined ? undefined : toUri(cook.source);
  return [
    report.format && commandLink('Open', 'helio.openAsset', uri),
    source &&
      (cook?.state === 'fresh'
        ? commandLink('Reimport', 'helio.reimport', uri)
        : commandLink('Cook', 'helio.cook', source)),
    commandLink('Inspect', 'helio.inspect', uri),
    commandLink('Hex Dump', 'helio.showHexDump', uri),
  ]
    .filter(Boolean)
    .join(' · ');
}

/** A file's card: name, kind, thumbnail, facts, cook state, problems and links. */
function reportMarkdown(inspection: Inspection): vscode.MarkdownString {
  const { report, cook, thumbnail, isHeaderOnly } = inspection;
  const { path, description, diagnostics } = report;
  const kind = description ? ` — ${KIND_LABELS[description.kind]}, ${escapeMarkdown(description.summary)}` : '';
  const facts = factsOf(report)
    .slice(0, MAX_FACTS)
    .map(({ label, value }) => factLine(label, value))
    .join('<br>');
  const card = (body: string): vscode.MarkdownString =>
    richMarkdown([
      `**${escapeMarkdown(basename(path).trim())}**${kind}`,
      body,
      isHeaderOnly && '$(info) This is from the header, as the rest is slow to read. Open the file for more.',
      cook && cookLine(cook),
      cook && roleLine(cook),
      diagnosticLines(path, diagnostics),
      linksLine(inspection),
    ]);
  const picture = thumbnail && `![Preview](data:image/png;base64,${Buffer.from(thumbnail).toString('base64')})`;
  const illustrated = picture && card(`| | | |\n|:-|:-|:-|\n| ${picture} | &nbsp; | ${facts} |`);
  const markdown = illustrated && illustrated.value.length < MAX_MARKDOWN_LENGTH ? illustrated : card(facts);
  markdown.isTrusted = { enabledCommands: LINKED_COMMANDS };
  return markdown;
}

/** The card of the file at `uri`. It rejects with an AbortError once `token` is cancelled. */
export async function assetHover(
  { jobs, editors }: Services,
  uri: vscode.Uri,
  token: vscode.CancellationToken,
): Promise<vscode.MarkdownString> {
  const path = toPath(uri);
  const isThorough = editors.all.some((editor) => editor.path === path && editor.report !== undefined);
  const request = { path, wantsThumbnail: true, isThorough, patienceMs: PATIENCE_MS, failures: editors.cookFailures };
  return reportMarkdown(await jobs.run('inspect', 'inspect', request, { signal: signalOf(token) }));
}
