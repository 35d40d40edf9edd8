import * as vscode from 'vscode';
import type { Editor } from '../editors/editor';
import type { Services } from '../services';

/** Long enough for an extraction or a checkout to count as one change. */
const SETTLE_MS = 500;

/** Gives a geometry file that was drawn bare its materials, once its model document is indexed or written. */
export function registerModelSearch({ extension, editors, jobs, log }: Services): void {
  const waiting = new WeakSet<Editor>();
  const watched = new WeakSet<Editor>();
  const lacksModel = ({ report }: Editor): boolean =>
    report?.format?.id === 'homm5-geometry' && report.description?.data.model === null;

  const awaitIndex = async (editor: Editor): Promise<void> => {
    waiting.add(editor);
    const indexed = jobs.run('homm5', 'untilModelsAreIndexed', editor.path);
    vscode.window.setStatusBarMessage('$(sync~spin) Looking for the model’s materials', indexed);
    await indexed.catch((error: Error) => log.error(error));
    if (editors.all.includes(editor)) editor.reload();
  };

  const watchDocuments = (editor: Editor): void => {
    watched.add(editor);
    const watcher = vscode.workspace.createFileSystemWatcher('**/*.xdb', false, false, true);
    let timer: NodeJS.Timeout | undefined;
    const notice = (): void => {
      clearTimeout(timer);
      timer = setTimeout(() => lacksModel(editor) && editor.reload(), SETTLE_MS);
    };
    editor.subscriptions.push(watcher, watcher.onDidCreate(notice), watcher.onDidChange(notice), {
      dispose: () => clearTimeout(timer),
    });
  };

  extension.subscriptions.push(
    editors.onDidChange((editor) => {
      if (!lacksModel(editor) || !editors.all.includes(editor)) return;
      if (!watched.has(editor)) watchDocuments(editor);
      // Only an editor's first decode gives up on the index, so one wait is enough.
      if (editor.report?.description?.data.isSearchingForModel && !waiting.has(editor)) void awaitIndex(editor);
    }),
  );
}
