import * as vscode from 'vscode';
import { AssetError, type Position } from '../../asset/diagnostics';
import type { PicturePick, Region } from '../../asset/links';
import type { HexSelection, RecordRow } from '../../viewers/inspect/messages';
import type { Editor } from '../editors/editor';
import { toPath } from '../locations';
import type { Services } from '../services';
import type { InspectView } from './inspectView';
import { groupsShowing, HEX_VIEW_TYPE, hexColumn, isHexTab } from './tabs';

/** VS Code is slow to open a larger text file, and gives it no language features. */
const MAX_TEXT_BYTES = 50 << 20;

/** Which views of a file's contents are in sight. */
function viewsOf(uri: vscode.Uri): { hasHex: boolean; hasText: boolean } {
  const tabs = groupsShowing(uri).map(({ activeTab }) => activeTab);
  return { hasHex: tabs.some(isHexTab), hasText: tabs.some((tab) => tab?.input instanceof vscode.TabInputText) };
}

/** Ties the picture, the record tree and the bytes together: a choice in one shows in the other two. */
export class Links {
  /** The file whose hex view the user closed. Choosing its records does not open that again. */
  private closedPath?: string;
  /** The picture of a map or a model document is made from another file, which its last pick named. */
  private readonly pickedFiles = new WeakMap<Editor, string>();

  constructor(
    private readonly services: Services,
    private readonly tree: InspectView,
  ) {}

  hexOpened(editor: Editor): void {
    this.closedPath = undefined;
    editor.subscriptions.push({
      dispose: () => {
        if (groupsShowing(editor.uri).some(({ activeTab }) => !isHexTab(activeTab))) this.closedPath = editor.path;
        this.highlight(editor.path, undefined);
      },
    });
  }

  async showBytes(uri: vscode.Uri, selection?: HexSelection, preserveFocus = false): Promise<void> {
    if (this.services.editors.request(toPath(uri), 'hex', selection) && preserveFocus) return;
    const isFromPicture = selection !== undefined && this.services.editors.active !== undefined;
    const viewColumn = hexColumn(uri, isFromPicture);
    await vscode.commands.executeCommand('vscode.openWith', uri, HEX_VIEW_TYPE, { viewColumn, preserveFocus });
  }

  async recordChosen(uri: vscode.Uri, row: RecordRow | undefined): Promise<void> {
    const path = toPath(uri);
    this.highlight(path, row?.region);
    if (!row) return;
    const { offset, size, line } = row;
    const { hasHex, hasText } = viewsOf(uri);
    if (line !== undefined && hasText) await this.showLine(uri, row, true);
    if (hasHex || (this.closedPath !== path && !(line !== undefined && hasText)))
      await this.showBytes(uri, { offset, size, path: row.path }, true);
  }

  bytesChosen({ uri, path }: Editor, chain: readonly RecordRow[]): void {
    this.highlight(path, chain.at(-1)?.region);
    this.tree.reveal(uri, chain);
  }

  async picked(uri: vscode.Uri, pick: PicturePick, opensNothing = false): Promise<void> {
    const path = toPath(uri);
    const { hasHex, hasText } = viewsOf(uri);
    if (opensNothing && !hasHex && !hasText) return;
    const picture = this.services.editors.active;
    if (picture) this.pickedFiles.set(picture, path);
    const located = await this.services.jobs.run('inspect', 'locate', { path, pick });
    if (!located) {
      if (opensNothing) return;
      const part = pick.kind === 'cell' ? 'terrain vertex' : pick.kind;
      throw new AssetError(
        `This ${part} has no bytes of its own in the file: it is compressed, or the file ends before it.`,
      );
    }
    const { offset, size, line, chain, fileSize } = located;
    const showsLine = line !== undefined && (opensNothing ? hasText : fileSize <= MAX_TEXT_BYTES);
    if (showsLine) await this.showLine(uri, located, opensNothing);
    if (hasHex || !(showsLine || opensNothing))
      await this.showBytes(uri, { offset, size, path: chain.at(-1)?.path }, true);
    this.highlight(path, undefined);
    this.tree.reveal(uri, chain);
  }

  private async showLine(uri: vscode.Uri, { line, column }: Position, preserveFocus: boolean): Promise<void> {
    await vscode.commands.executeCommand('helio.openAsText', uri, { line, column, preserveFocus });
  }

  private highlight(path: string, region: Region | undefined): void {
    for (const editor of this.services.editors.all) {
      if (editor.viewer !== 'hex' && (editor.path === path || this.pickedFiles.get(editor) === path))
        editor.highlight(region ?? null);
    }
  }
}
