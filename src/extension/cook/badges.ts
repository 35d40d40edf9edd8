// The Explorer's badges and tooltips.
import * as vscode from 'vscode';
import { ChangeQueue } from '../../cook/changeQueue';
import { type Failures, psnrText, stateText, withFailure } from '../../cook/status';
import type { Badge } from '../../cook/jobs';
import { toPath } from '../locations';
import type { Cooking } from './cooking';
import { STATE_LOOKS } from './stateLook';

/** VS Code thins out an event that names 250 files or more. */
const BATCH_SIZE = 100;
/** Past this many, a change makes VS Code ask afresh for the files in sight, instead of our keeping all up to date. */
const MAX_TRACKED = 1000;

function decorationOf({ description, cook: judged }: Badge, failures: Failures): vscode.FileDecoration | undefined {
  const cook = judged && withFailure(judged, failures);
  const psnr = cook?.psnr === undefined ? '' : ` · ${psnrText(cook.psnr)}`;
  const tooltip = [description, cook && stateText(cook) + (cook.state === 'fresh' ? psnr : '')]
    .filter(Boolean)
    .join(' · ');
  const { badge, color } = cook ? STATE_LOOKS[cook.state] : {};
  return tooltip ? { tooltip, badge, color: badge && color ? new vscode.ThemeColor(color) : undefined } : undefined;
}

/** Answers from what it knows, and has VS Code ask again for each file whose answer has changed. So nothing flickers. */
export function registerBadges({ extension, jobs, log, importers, changes, problems }: Cooking): void {
  const changed = new vscode.EventEmitter<vscode.Uri[] | undefined>();
  const known = new Map<string, vscode.FileDecoration | undefined>();

  const update = async (paths: string[], waitsForHashes: boolean): Promise<void> => {
    for (let first = 0; first < paths.length; first += BATCH_SIZE) {
      const batch = paths.slice(first, first + BATCH_SIZE);
      const badges = await jobs.run('cook', 'badges', {
        paths: batch,
        waitsForHashes,
        importerModules: importers.modules,
      });
      const uris = batch.flatMap((path, index) => {
        const isChecking = badges[index].cook?.state === 'checking';
        if (isChecking) slow.add([path]);
        const decoration = decorationOf(badges[index], problems.failures);
        if (decoration?.tooltip === known.get(path)?.tooltip || (isChecking && known.get(path))) return [];
        known.set(path, decoration);
        return vscode.Uri.file(path);
      });
      if (uris.length > 0) changed.fire(uris);
    }
  };
  const fail = (error: unknown): void => log.error('Explorer badges:', error);
  const quick = new ChangeQueue((paths) => update(paths, false), fail);
  const slow: ChangeQueue = new ChangeQueue((paths) => update(paths, true), fail);

  const provideFileDecoration = (uri: vscode.Uri): vscode.FileDecoration | undefined => {
    if (uri.scheme !== 'file' || !importers.claims(uri.path)) return undefined;
    const path = toPath(uri);
    if (!known.has(path)) {
      known.set(path, undefined);
      quick.add([path]);
    }
    return known.get(path);
  };
  const startAfresh = (): void => {
    known.clear();
    changed.fire(undefined);
  };

  extension.subscriptions.push(
    quick,
    slow,
    changed,
    vscode.window.registerFileDecorationProvider({ provideFileDecoration, onDidChangeFileDecorations: changed.event }),
    changes.onDidChange(() => (known.size > MAX_TRACKED ? startAfresh() : quick.add(known.keys()))),
    importers.onDidChange(startAfresh),
  );
}
