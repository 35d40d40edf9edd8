import * as vscode from 'vscode';
import type { Editor } from '../../../extension/editors/editor';
import type { Services } from '../../../extension/services';
import { isXdb } from './xdbDocuments';

/** Gives a geometry file that was drawn bare its materials, once its model document is indexed or written. */
export function registerModelSearch({ extension, editors, jobs, log }: Services): void {
  const waiting = new WeakSet<Editor>();
  let lastActive: Editor | undefined;
  const lacksModel = ({ report }: Editor): boolean =>
    report?.format?.id === 'homm5-geometry' && report.description?.data.model === null;

  const awaitIndex = async (editor: Editor): Promise<void> => {
    waiting.add(editor);
    const indexed = jobs.run('homm5', 'hasModelDocument', editor.path);
    vscode.window.setStatusBarMessage('$(sync~spin) Looking for the model’s materials', indexed);
    await indexed.catch((error: Error) => log.error(error));
    if (editors.all.includes(editor)) editor.reload();
  };

  // A reload drops the user's pick, which may come from the very click that focused the tab.
  const lookAgain = async (editor: Editor): Promise<void> => {
    const isFound = await jobs.run('homm5', 'hasModelDocument', editor.path).catch((error: Error) => log.error(error));
    if (isFound && editors.all.includes(editor)) editor.reload();
  };

  // The document may turn up anywhere in a tree too large to watch, so a save or a return to the tab looks again.
  extension.subscriptions.push(
    vscode.workspace.onDidSaveTextDocument((document) => {
      if (isXdb(document)) for (const editor of editors.all.filter(lacksModel)) void lookAgain(editor);
    }),
    editors.onDidChange((editor) => {
      const isBack = editor === editors.active && editor !== lastActive;
      lastActive = editors.active;
      if (!lacksModel(editor) || !editors.all.includes(editor)) return;
      if (!editor.report?.description?.data.isSearchingForModel) return void (isBack && lookAgain(editor));
      // Only an editor's first decode gives up on the index, so one wait is enough.
      if (!waiting.has(editor)) void awaitIndex(editor);
    }),
  );
}
