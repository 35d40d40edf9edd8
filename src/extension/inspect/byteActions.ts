// Copying and saving bytes, for the hex view and the Inspect view alike.
import { basename, dirname, join } from 'pathe';
import * as vscode from 'vscode';
import { countOf } from '../../asset/description';
import type { FileRange } from '../../viewers/inspect/byteRanges';
import { isOnDisk, toPath, toUri } from '../locations';
import type { Services } from '../services';
import { askWhereToSave, tellInStatusBar } from '../ui/dialogs';
import { withProgress } from '../ui/progress';

export async function copyAsHex({ jobs }: Services, range: FileRange): Promise<void> {
  await vscode.env.clipboard.writeText(await jobs.run('inspect', 'rangeAsHex', range));
  tellInStatusBar(`Copied ${countOf(range.size, 'byte')} as hex`);
}

/** @param name Says what the bytes are, for the name that is suggested. */
export async function saveBytes({ jobs }: Services, range: FileRange, name: string): Promise<void> {
  const { path, size } = range;
  const workspace = vscode.workspace.workspaceFolders?.at(0)?.uri;
  const folder = isOnDisk(path) ? dirname(path) : workspace && toPath(workspace);
  const words = name.match(/[\p{L}\p{N}]+/gu) ?? [];
  const fileName = `${basename(path)}.${words.join('-').slice(0, 40)}.bin`;
  const target = await askWhereToSave({
    title: `Save ${countOf(size, 'byte')}`,
    defaultUri: folder === undefined ? undefined : toUri(join(folder, fileName)),
  });
  if (target === undefined) return;
  await withProgress(`Saving ${basename(target)}`, (task) =>
    jobs.run('inspect', 'saveRange', { ...range, target }, task),
  );
  tellInStatusBar(`Saved ${countOf(size, 'byte')}`);
}
