import * as vscode from 'vscode';
import type { Report } from '../../asset/report';
import type { Editor } from '../editors/editor';
import type { Services } from '../services';

/** Lists the open textures that Helio cooked in a context key, since a DDS's name does not tell a menu that. */
export function trackCookedTextures({ extension, editors, jobs, log }: Services): void {
  const checked = new WeakSet<Report>();
  const cooked = new WeakSet<Editor>();
  const check = async (editor: Editor): Promise<void> => {
    const { report } = editor;
    if (report?.description?.kind !== 'texture' || checked.has(report)) return;
    checked.add(report);
    const isCooked = await jobs.run('inspect', 'isCooked', editor.path);
    if (isCooked) cooked.add(editor);
    else if (!cooked.delete(editor)) return;
    // `resourcePath` is a URI's path in a remote window, and the system's own in a local one.
    const paths = editors.all.filter((one) => cooked.has(one)).flatMap(({ uri }) => [uri.path, uri.fsPath]);
    await vscode.commands.executeCommand('setContext', 'helio.cookedTextures', paths);
  };
  extension.subscriptions.push(
    editors.onDidChange((editor) => void check(editor).catch((error: unknown) => log.debug(String(error)))),
  );
}
