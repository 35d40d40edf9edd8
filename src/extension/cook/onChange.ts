import * as vscode from 'vscode';
import { ChangeQueue } from '../../cook/changeQueue';
import { summaryText } from '../../cook/summary';
import { isInside } from '../../io/paths';
import { toPath } from '../locations';
import { tellInStatusBar } from '../ui/dialogs';
import { type Cooking, diskFolders } from './cooking';

/** Cooks what has gone stale in each workspace folder that asks for it. It never prompts, so it never replaces an edit. */
export function registerCookOnChange({ extension, jobs, log, importers, changes, problems }: Cooking): void {
  const queue = new ChangeQueue(
    async (paths) => {
      const request = {
        paths,
        keeps: 'flags',
        skipsNew: true,
        trustsVersions: true,
        importerModules: importers.modules,
      } as const;
      const startedAtMs = Date.now();
      const digest = await jobs.run('cook', 'cook', { request, isUnattended: true, askedAbout: problems.owners });
      await problems.show(digest, startedAtMs);
      if (digest.tally.cooked > 0) tellInStatusBar(`$(flame) ${summaryText(digest.tally)}`);
    },
    (error) => log.error('Cooking on change:', error),
  );
  const notice = (paths: string[]): void => {
    if (!vscode.workspace.isTrusted) return;
    const folders = diskFolders()
      .filter(({ uri }) => vscode.workspace.getConfiguration('helio.cook', uri).get<boolean>('onChange'))
      .map(({ uri }) => toPath(uri))
      .filter((folder) => paths.some((path) => isInside(folder, path)));
    if (folders.length > 0) queue.add(folders);
  };
  extension.subscriptions.push(queue, changes.onDidChange(notice));
}
