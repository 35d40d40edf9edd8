import { basename } from 'pathe';
import * as vscode from 'vscode';
import { countOf } from '../../asset/description';
import type { Diagnostic } from '../../asset/diagnostics';
import { KIND_LABELS } from '../../asset/kinds';
import { factsOf } from '../../asset/report';
import { type CookState, psnrText, STATE_LABELS } from '../../cook/status';
import type { Inspection } from '../../inspect/inspection';
import { diagnosticText, signalOf } from '../commands';
import { STATE_LOOKS } from '../cook/stateLook';
import { toPath, toUri } from '../locations';
import type { Services } from '../services';

/** VS Code cuts Markdown here, and would show the rest of a picture as base64. */
const MAX_MARKDOWN_LENGTH = 100_000;
const MAX_TEXT_LENGTH = 300;
const MAX_FACTS = 10;
const MAX_DIAGNOSTICS = 3;
const PATIENCE_MS = 1000;

const LINKED_COMMANDS = ['helio.openAsset', 'helio.cook', 'helio.reimport', 'helio.inspect', 'helio.showHexDump'];

/** One line of Markdown that shows `text` as it is: it forms no markup, HTML, link or icon. */
export function escapeMarkdown(text: string): string {
  return (text.length > MAX_TEXT_LENGTH ? `${text.slice(0, MAX_TEXT_LENGTH)}…` : text)
    .replace(/[\p{Cc}\u2028\u2029]/gu, ' ')
    .replaceAll('$(', '$\u200b(') // Icons are found after the Markdown is rendered, when the backslashes are gone.
    .replace(/[\\`*_[\]<>#|~&!@]|:(?=\/\/)|(?<=www)\.|^[-+=]|(?<=^\d+)[.)](?= )/gi, '\\$&');
}

/** Markdown in which `<br>`, tables and `$(icons)` work. Text from a file goes in through `escapeMarkdown`. */
export function richMarkdown(paragraphs: readonly (string | undefined | false)[]): vscode.MarkdownString {
  const markdown = new vscode.MarkdownString(paragraphs.filter(Boolean).join('\n\n'), true);
  markdown.supportHtml = true;
  return markdown;
}

export function factLine(label: string, value: string): string {
  return `<span style="color:var(--vscode-descriptionForeground);">${escapeMarkdown(label)}</span>&nbsp; ${escapeMarkdown(value)}`;
}

/** `label` is Markdown. The link works only in a string that trusts `command`. */
export function commandLink(label: string, command: string, uri: vscode.Uri, ...rest: string[]): string {
  const parameters = encodeURIComponent(JSON.stringify([uri.toString(), ...rest]))
    .replaceAll('(', '%28')
    .replaceAll(')', '%29');
  // VS Code decodes the query twice, so the URI's own escapes need another layer.
  return `[${label}](command:${command}?${parameters.replaceAll('%25', '%2525')})`;
}

function diagnosticLines(path: string, diagnostics: readonly Diagnostic[]): string {
  const lines = diagnostics.slice(0, MAX_DIAGNOSTICS).map((diagnostic) => {
    const text = diagnosticText(diagnostic.file === path ? { ...diagnostic, file: undefined } : diagnostic);
    return `$(${diagnostic.severity}) ${escapeMarkdown(text)}`;
  });
  const more = diagnostics.length - lines.length;
  return [...lines, ...(more > 0 ? [`and ${countOf(more, 'more problem')}`] : [])].join('<br>');
}

/** What there is to add to a state's label: its reason, or how the output came out. */
export function cookDetail({ state, reason, format, psnr }: CookState): string {
  const result = state === 'fresh' ? [format, psnr === undefined ? undefined : psnrText(psnr)] : [];
  return reason || result.filter(Boolean).join(', ');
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
  const request = { path, wantsThumbnail: true, isThorough, patienceMs: PATIENCE_MS };
  return reportMarkdown(await jobs.run('inspect', 'inspect', request, { signal: signalOf(token) }));
}
