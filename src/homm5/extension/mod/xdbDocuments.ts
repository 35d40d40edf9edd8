// What the text features of .xdb documents share.
import * as vscode from 'vscode';
import type { TextRange } from '../../xdbText/linkedText';
import type { EditedText, TextPlace } from '../../xdbText/jobs';
import { toPath } from '../../../extension/locations';

/** By name, so that it holds whichever language the user gives these files. */
export const XDB_SELECTOR: vscode.DocumentSelector = { pattern: '**/*.[xX][dD][bB]' };

export const isXdb = ({ uri }: vscode.TextDocument): boolean => /\.xdb$/i.test(uri.path);

/** The worker reads a saved document itself, which spares the main thread a copy of megabytes. */
export function editedText(document: vscode.TextDocument): EditedText {
  return { path: toPath(document.uri), text: document.isDirty || document.isUntitled ? document.getText() : undefined };
}

export function placeOf(document: vscode.TextDocument, { line, character }: vscode.Position): TextPlace {
  return { ...editedText(document), position: { line, character } };
}

export function toRange({ start, end }: TextRange): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}
