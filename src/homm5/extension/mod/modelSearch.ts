import * as vscode from 'vscode';
import type { Editor } from '../../../extension/editors/editor';
import type { Services } from '../../../extension/services';
import { geometryFormat } from '../../geometry/format';
import { isXdb } from './xdbDocuments';

/** A geometry's model document may turn up anywhere in a tree too large to watch, so a save or a return looks again. */
export function registerModelSearch({ extension, editors, jobs, log }: Services): void {
  let lastActive: Editor | undefined;
  // A reload drops the user's pick, which may come from the very click that focused the tab.
  const lookAgain = async (editor: Editor): Promise<void> => {
    if (editor.report?.format?.id !== geometryFormat.id) return;
    const isFound = await jobs.run('homm5', 'hasGainedModel', editor.path).catch((error: Error) => log.error(error));
    if (isFound && editors.all.includes(editor)) editor.reload();
  };
  extension.subscriptions.push(
    vscode.workspace.onDidSaveTextDocument((document) => {
      if (isXdb(document)) for (const editor of editors.all) void lookAgain(editor);
    }),
    editors.onDidChange((editor) => {
      if (editor === editors.active && editor !== lastActive) void lookAgain(editor);
      lastActive = editors.active;
    }),
  );
}
