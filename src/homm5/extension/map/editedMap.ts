import { deserialize, serialize } from 'node:v8';
import { basename } from 'pathe';
import * as vscode from 'vscode';
import { AssetError } from '../../../asset/diagnostics';
import type { Report } from '../../../asset/report';
import type { Editor } from '../../../extension/editors/editor';
import type { JobRunner } from '../../../extension/jobRunner';
import { toPath } from '../../../extension/locations';
import { confirm, notify, tellInStatusBar } from '../../../extension/ui/dialogs';
import { type Edit, undoing } from '../../mapEditor/edit';
import type { MapFiles } from '../../mapEditor/document';
import type { Digests, DiskState } from '../../mapEditor/files';
import type { Command, EditorEvents, HistoryState, Outcome } from '../../mapEditor/messages';

/** A point in the map's history: its files as they were read, and the edits that lead here from them. */
interface State {
  files: MapFiles;
  step?: { edit: Edit; previous: State };
}

interface Backup {
  files: MapFiles;
  known: Digests;
  own: Digests;
}

export const MAP_EDITOR = 'helio.mapEditor';

const LABELS: Record<Command['kind'], string> = {
  stroke: 'Brush Stroke',
  move: 'Move Objects',
  place: 'Place Object',
  paste: 'Paste Objects',
  delete: 'Delete Objects',
  setField: 'Change Property',
  addItem: 'Add List Item',
  removeItem: 'Remove List Item',
};

const namesOf = (paths: string[]): string => paths.map((path) => basename(path)).join(' and ');

/** The unsaved truth of a map. The worker and the page hold copies, and either may be lost at any time. */
export class EditedMap implements vscode.CustomDocument {
  editor?: Editor;
  private readonly path: string;
  private state?: State;
  /** Absent when no point in the history is what the disk holds. */
  private saved?: State;
  /** The files on disk, as they were last read or written, or as the user has agreed to replace them. */
  private known: Digests = {};
  /** The same, without those that the user has agreed to replace. */
  private own: Digests = {};
  /** How many steps can be redone. */
  private undoneCount = 0;
  private toldHistory = '';
  private askedAbout = '';
  private isOnWorker = false;
  private latestTurn: Promise<unknown> = Promise.resolve();
  private readonly subscription: vscode.Disposable;

  constructor(
    readonly uri: vscode.Uri,
    private readonly jobs: JobRunner,
    private readonly onEdit: (event: vscode.CustomDocumentEditEvent<EditedMap>) => void,
    backup?: Uint8Array,
  ) {
    this.path = toPath(uri);
    this.subscription = vscode.Disposable.from(
      jobs.keepAlive(),
      jobs.onDidRestart(() => (this.isOnWorker = false)),
    );
    if (!backup) return;
    const { files, known, own } = deserialize(backup) as Backup;
    [this.state, this.known, this.own] = [{ files }, known, own];
  }

  get history(): HistoryState {
    return { undo: this.state?.step !== undefined, redo: this.undoneCount > 0, save: this.state !== this.saved };
  }

  /** Runs after all that was asked earlier, with the worker's copy in step. It is tried again if the worker is lost. */
  inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const attempt = async (): Promise<Result> => {
      if (!this.state) await this.load();
      else if (!this.isOnWorker) await this.restore(this.state);
      return work();
    };
    const turn = this.latestTurn.then(attempt).catch((error: unknown) => {
      if (this.isOnWorker || !this.state) throw error;
      return attempt();
    });
    this.latestTurn = turn.catch(() => undefined).then(() => this.tellHistory());
    return turn;
  }

  /** Looks at the disk. A clean map follows what it finds, and for one with edits the user decides. */
  follow(): Promise<Report> {
    return this.inTurn(async () => {
      const { path, known, jobs } = this;
      const { changed, digests, isOutdated } = await jobs.run('mapEditor', 'check', { path, known });
      if (changed.length > 0 && this.state === this.saved) await this.load();
      else if (isOutdated) await this.restore(this.state!);
      if (changed.length > 0 && this.state !== this.saved) this.askWhichToKeep(changed, digests);
      return this.report();
    });
  }

  perform(command: Command): Promise<Outcome> {
    return this.inTurn(async () => {
      const { edit, outcome } = await this.jobs.run('mapEditor', 'perform', { path: this.path, command });
      if (!edit) return outcome;
      const previous = this.state!;
      const next = (this.state = { files: previous.files, step: { edit, previous } });
      this.undoneCount = 0;
      this.onEdit({
        document: this,
        label: LABELS[command.kind],
        undo: () => this.step(next, previous, undoing(edit)),
        redo: () => this.step(previous, next, edit),
      });
      if (edit.spans.length > 0) this.reportSoon();
      // The page has made its own stroke already.
      return { ...outcome, terrain: undefined };
    });
  }

  async save(): Promise<void> {
    const write = async (): Promise<DiskState> => {
      const result = await this.jobs.run('mapEditor', 'save', { path: this.path, known: this.known, own: this.own });
      if (result.changed.length === 0)
        [this.known, this.own, this.saved] = [result.digests, result.digests, this.state];
      return result;
    };
    for (let result; (result = await this.inTurn(write)).changed.length > 0; this.known = result.digests) {
      const change = `Something else has changed ${namesOf(result.changed)} since the map was opened.`;
      if (
        !(await confirm(
          change,
          'Saving writes the map as you see it, and keeps what it replaces as a .bak file.',
          'Replace',
        ))
      )
        throw new AssetError(`${change} To take those changes and drop yours, run File: Revert File.`);
    }
  }

  async saveAs(target: vscode.Uri): Promise<void> {
    const request = { path: this.path, target: toPath(target) };
    const leftOut = await this.inTurn(() => this.jobs.run('mapEditor', 'saveAs', request));
    if (leftOut.length > 0) notify('warning', `Links and hidden folders were not copied: ${namesOf(leftOut)}.`);
  }

  /** The steps up to the last save can still be undone, unless the files have changed since. */
  async revert(): Promise<void> {
    await this.inTurn(async () => {
      const { changed } = await this.jobs.run('mapEditor', 'check', { path: this.path, known: this.known });
      await (this.saved && changed.length === 0 ? this.restore(this.saved) : this.load());
      this.undoneCount = 0;
    });
    this.editor?.notify('fileChanged', undefined);
  }

  async backup(destination: vscode.Uri): Promise<vscode.CustomDocumentBackup> {
    const files = await this.inTurn(() => this.jobs.run('mapEditor', 'serialise', this.path));
    await vscode.workspace.fs.writeFile(
      destination,
      serialize({ files, known: this.known, own: this.own } satisfies Backup),
    );
    const remove = (): void => void vscode.workspace.fs.delete(destination).then(undefined, () => undefined);
    return { id: destination.toString(), delete: remove };
  }

  dispose(): void {
    this.jobs.run('mapEditor', 'close', this.path).catch(() => undefined);
    this.subscription.dispose();
  }

  private tellHistory(): void {
    const { history } = this;
    if (JSON.stringify(history) !== this.toldHistory) this.editor?.notify<EditorEvents>('historyChanged', history);
    this.toldHistory = JSON.stringify(history);
  }

  private async report(): Promise<Report> {
    const report = await this.jobs.run('mapEditor', 'report', this.path);
    this.editor?.setReport(report);
    return report;
  }

  /** The status bar counts the objects. */
  private reportSoon(): void {
    this.inTurn(() => this.report()).catch(() => undefined);
  }

  private async load(): Promise<void> {
    const { files, digests } = await this.jobs.run('mapEditor', 'load', this.path);
    this.state = this.saved = { files };
    this.undoneCount = 0;
    [this.known, this.own, this.isOnWorker] = [digests, digests, true];
  }

  private async restore(state: State): Promise<void> {
    const edits: Edit[] = [];
    for (let { step } = state; step; step = step.previous.step) edits.push(step.edit);
    await this.jobs.run('mapEditor', 'restore', { files: state.files, edits: edits.reverse() });
    [this.state, this.isOnWorker] = [state, true];
  }

  /** VS Code keeps its list of steps when the map is read anew, and those no longer fit it. */
  private step(from: State, to: State, edit: Edit): Promise<void> {
    return this.inTurn(async () => {
      if (this.state !== from) return tellInStatusBar('This step is from before another program changed the map');
      const outcome = await this.jobs.run('mapEditor', 'apply', { path: this.path, edit });
      this.state = to;
      this.undoneCount += from.step?.previous === to ? 1 : -1;
      this.editor?.notify<EditorEvents>('stepped', outcome);
      if (edit.spans.length > 0) this.reportSoon();
    });
  }

  private askWhichToKeep(changed: string[], digests: Digests): void {
    if (this.askedAbout === JSON.stringify(digests)) return;
    this.askedAbout = JSON.stringify(digests);
    notify('warning', `Something else has changed ${namesOf(changed)}, and the map editor has unsaved edits.`, {
      'Keep My Edits': () => {
        [this.known, this.saved] = [digests, undefined];
        this.tellHistory();
      },
      'Load From Disk': async () => {
        await vscode.commands.executeCommand('vscode.openWith', this.uri, MAP_EDITOR, this.editor?.panel.viewColumn);
        await vscode.commands.executeCommand('workbench.action.files.revert');
      },
    });
  }
}
