import * as vscode from 'vscode';

const MAX_TEXT_LENGTH = 300;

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
