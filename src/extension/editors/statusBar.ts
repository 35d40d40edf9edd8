import * as vscode from 'vscode';
import { formatBytes } from '../../asset/description';
import { factsOf } from '../../asset/report';
import type { Services } from '../services';
import { factLine, richMarkdown } from '../ui/markdown';
import { labelText } from '../ui/plainText';

/** Shows the active asset's summary, and sets the context keys that menus test. */
export function registerStatusBar({ extension, editors }: Services): void {
  const item = vscode.window.createStatusBarItem('helio.summary', vscode.StatusBarAlignment.Right, 100);
  item.name = 'Helio Asset Summary';
  item.command = 'helio.inspect';
  const update = (): void => {
    const report = editors.active?.shownReport ?? editors.active?.report;
    void vscode.commands.executeCommand('setContext', 'helio.activeKind', report?.description?.kind);
    if (!report?.description) return item.hide();
    item.text = labelText(`${report.description.summary} · ${formatBytes(report.size)}`);
    const facts = factsOf(report).map(({ label, value }) => factLine(label, value));
    item.tooltip = richMarkdown([facts.join('<br>'), 'Click to inspect this asset.']);
    item.show();
  };
  extension.subscriptions.push(item, editors.onDidChange(update));
}
