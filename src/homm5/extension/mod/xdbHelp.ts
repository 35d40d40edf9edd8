// Help with writing .xdb text: completion, the meaning of a field, and references that follow a moved file.
import * as vscode from 'vscode';
import { isOnDisk, toPath, toUri } from '../../../extension/locations';
import type { Services } from '../../../extension/services';
import { escapeMarkdown, factLine, richMarkdown } from '../../../extension/ui/markdown';
import { signalOf } from '../../../extension/ui/progress';
import type { Completion } from '../../xdbText/completion';
import { editedText, isXdb, toRange, unlessUnreadable, XDB_SELECTOR } from './xdbDocuments';

const ITEM_KINDS: Record<Completion['kind'], vscode.CompletionItemKind> = {
  element: vscode.CompletionItemKind.Field,
  value: vscode.CompletionItemKind.EnumMember,
  file: vscode.CompletionItemKind.File,
  folder: vscode.CompletionItemKind.Folder,
};
const SUGGEST = { command: 'editor.action.triggerSuggest', title: 'Suggest' };

/** An element of one line comes with its value selected, or with the cursor in its href. */
function snippetOf(text: string): vscode.SnippetString {
  const [, start = text, value, end = ''] = /^(<\w+(?:>| href="))([^<>"]*)("\/>|<\/\w+>)$/.exec(text) ?? [];
  const snippet = new vscode.SnippetString().appendText(start);
  return value === undefined ? snippet : snippet.appendPlaceholder(value).appendText(end);
}

function completionProvider({ jobs }: Services): vscode.CompletionItemProvider {
  return {
    async provideCompletionItems(document, position, token, { triggerCharacter }) {
      const place = { ...editedText(document), offset: document.offsetAt(position) };
      const found = await unlessUnreadable(jobs.run('homm5', 'completions', place, { signal: signalOf(token) }));
      // Enter after a closed tag must start a line, not pick an element.
      if (!found || (triggerCharacter === '>' && found.items.at(0)?.kind !== 'value')) return undefined;
      const range = new vscode.Range(position.translate(0, -found.before), position.translate(0, found.after));
      const typed = document.getText(range.with({ end: position }));
      const items = found.items.map(({ label, kind, text, detail, description }, index) => {
        const item = new vscode.CompletionItem({ label, description: detail }, ITEM_KINDS[kind]);
        item.range = range;
        item.insertText = kind === 'element' ? snippetOf(text) : text;
        item.documentation = description;
        item.sortText = String(index).padStart(6, '0');
        // Paths are matched by their words already, in any order.
        item.filterText = found.isIncomplete ? typed + label : typed.startsWith('<') ? `<${label}` : label;
        if (kind === 'folder' || text.endsWith(' href=""/>')) item.command = SUGGEST;
        return item;
      });
      return new vscode.CompletionList(items, found.isIncomplete);
    },
  };
}

function fieldHoverProvider({ jobs }: Services): vscode.HoverProvider {
  return {
    async provideHover(document, position, token) {
      if (!/<\/?\w*$/.test(document.lineAt(position).text.slice(0, position.character))) return undefined;
      const place = { ...editedText(document), offset: document.offsetAt(position) };
      const field = await unlessUnreadable(jobs.run('homm5', 'fieldAt', place, { signal: signalOf(token) }));
      if (!field) return undefined;
      const facts = Object.entries({ Default: field.default, 'At least': field.min, 'At most': field.max });
      return new vscode.Hover(
        richMarkdown([
          `**${escapeMarkdown(field.name)}**: ${escapeMarkdown(field.type)}`,
          escapeMarkdown(field.description),
          facts
            .flatMap(([label, value]) => (value === undefined || value === '' ? [] : factLine(label, String(value))))
            .join('<br>'),
        ]),
      );
    },
  };
}

/** VS Code asks the user before it applies the edit, and offers a preview. */
async function editsForMoves(
  { jobs }: Services,
  { files, token }: vscode.FileWillRenameEvent,
): Promise<vscode.WorkspaceEdit> {
  const edit = new vscode.WorkspaceEdit();
  const moves = files
    .map(({ oldUri, newUri }) => ({ from: toPath(oldUri), to: toPath(newUri) }))
    .filter(({ from }) => isOnDisk(from));
  const unsaved = vscode.workspace.textDocuments
    .filter((document) => isXdb(document) && document.isDirty)
    .map((document) => ({ path: toPath(document.uri), text: document.getText() }));
  if (moves.length === 0) return edit;
  for (const { path, range, text } of await jobs.run(
    'homm5',
    'hrefEdits',
    { moves, unsaved },
    { signal: signalOf(token) },
  ))
    edit.replace(toUri(path), toRange(range), text);
  return edit;
}

export function registerXdbHelp(services: Services, hasMod: () => boolean): void {
  services.extension.subscriptions.push(
    vscode.languages.registerCompletionItemProvider(XDB_SELECTOR, completionProvider(services), '<', '>', '"', '/'),
    vscode.languages.registerHoverProvider(XDB_SELECTOR, fieldHoverProvider(services)),
    vscode.workspace.onWillRenameFiles((event) => hasMod() && event.waitUntil(editsForMoves(services, event))),
  );
}
