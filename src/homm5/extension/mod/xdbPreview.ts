import * as vscode from 'vscode';
import { previewKind, ROOT_SEARCH_LENGTH, rootElementName } from '../../xdb/documentTypes';
import type { Services } from '../../../extension/services';
import { isXdb, XDB_SELECTOR } from './xdbDocuments';

const LENS_TITLES = { mesh: 'Preview Model', map: 'Preview Map' };

function previewOf(document: vscode.TextDocument): { title: string; root: vscode.Position } | undefined {
  const head = document.getText(new vscode.Range(new vscode.Position(0, 0), document.positionAt(ROOT_SEARCH_LENGTH)));
  const type = rootElementName(head);
  const kind = previewKind(type);
  return kind && { title: LENS_TITLES[kind], root: document.positionAt(head.indexOf(`<${type}`)) };
}

/** A model or map document stays a text file, with a code lens and a title bar action that lead to its picture. */
export function registerXdbPreview({ extension }: Services): void {
  let isPreviewable = false;
  const updateContextKey = (): void => {
    const document = vscode.window.activeTextEditor?.document;
    const now = document !== undefined && isXdb(document) && previewOf(document) !== undefined;
    if (now !== isPreviewable) void vscode.commands.executeCommand('setContext', 'helio.previewableDocument', now);
    isPreviewable = now;
  };
  updateContextKey();
  extension.subscriptions.push(
    vscode.window.onDidChangeActiveTextEditor(updateContextKey),
    vscode.workspace.onDidChangeTextDocument(({ document }) => isXdb(document) && updateContextKey()),
    vscode.languages.registerCodeLensProvider(XDB_SELECTOR, {
      provideCodeLenses(document) {
        const preview = previewOf(document);
        if (!preview) return [];
        const command = { title: preview.title, command: 'helio.preview', arguments: [document.uri] };
        return [new vscode.CodeLens(new vscode.Range(preview.root, preview.root), command)];
      },
    }),
  );
}
