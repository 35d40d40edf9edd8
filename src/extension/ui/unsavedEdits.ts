import { basename } from 'pathe';
import * as vscode from 'vscode';
import { countOf } from '../../asset/description';
import { AssetError } from '../../asset/diagnostics';
import { toPath } from '../locations';
import { listText } from './plainText';

const SAVE = 'Save and Continue';

/**
 * Commands read files from disk, so the edits to their inputs are saved first: at once for the text in front if it is
 * surely one, and else after a question. Gives false when the user cancels.
 */
export async function saveInputs(isInput: (path: string) => boolean, isSure = isInput): Promise<boolean> {
  const inTabs = vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .flatMap(({ input, isDirty }) => (isDirty && input instanceof vscode.TabInputCustom ? input.uri : []))
    .map((uri) => ({ uri, isDirty: true, isUntitled: false, save: () => vscode.workspace.save(uri) }));
  const edited = [...vscode.workspace.textDocuments, ...inTabs].filter(
    ({ uri, isDirty, isUntitled }) => isDirty && !isUntitled && isInput(toPath(uri)),
  );
  const inFront = vscode.window.activeTextEditor?.document;
  if (edited.some((document) => document !== inFront || !isSure(toPath(document.uri)))) {
    const names = edited.map(({ uri }) => basename(uri.path));
    const answer = await vscode.window.showWarningMessage(
      `Save your changes to ${names.length === 1 ? names[0] : countOf(names.length, 'file')} first?`,
      { modal: true, detail: listText(names.length > 1 ? names : []) || 'Only what is saved can be used.' },
      SAVE,
      'Continue Without Them',
    );
    if (answer !== SAVE) return answer !== undefined;
  }
  for (const document of edited) {
    if (!(await document.save()) && document.isDirty)
      throw new AssetError('It could not be saved. Save or revert it, then try again.', { file: toPath(document.uri) });
  }
  return true;
}
