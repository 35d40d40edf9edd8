// What the commands for mods and the text features of .xdb documents share.
import * as vscode from 'vscode';
import type { TextRange } from '../../xdbText/linkedText';
import type { EditedText, TextPlace } from '../../xdbText/jobs';
import { AssetError } from '../../../asset/diagnostics';
import { toPath, toUri } from '../../../extension/locations';
import { targetUri } from '../../../extension/targets';
import { hasDocumentName } from '../../xdb/documentName';

/** By name, so that it holds whichever language the user gives these files. */
export const XDB_SELECTOR: vscode.DocumentSelector = { pattern: '**/*.[xX][dD][bB]' };

export const isXdb = ({ uri }: vscode.TextDocument): boolean => hasDocumentName(uri.path);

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

/** A document that cannot be read gets no help. Problems says why. */
export function unlessUnreadable<Result>(result: Promise<Result>): Promise<Result | undefined> {
  return result.catch((error: Error) =>
    error instanceof AssetError || error.name === 'AbortError' ? undefined : Promise.reject(error),
  );
}

/** What a command was given: the Explorer passes the clicked file, and then the whole selection. */
export function selectedPaths(argument: unknown, selection: unknown): string[] | undefined {
  const uris = [selection].flat().filter((uri) => uri instanceof vscode.Uri);
  if (uris.length > 0) return uris.map(toPath);
  return argument === undefined ? undefined : [toPath(targetUri(argument))];
}

export const placeText = (path: string): string => vscode.workspace.asRelativePath(toUri(path));
