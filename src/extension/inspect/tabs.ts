// Which tabs show a file. A tab that was restored has no editor until it comes forward, so the tabs are asked.
import * as vscode from 'vscode';

export const HEX_VIEW_TYPE = 'helio.hex';

export function isSameUri(a: vscode.Uri | undefined, b: vscode.Uri | undefined): boolean {
  return a?.toString() === b?.toString();
}

function viewTypeOf(tab: vscode.Tab | undefined): string | undefined {
  return tab?.input instanceof vscode.TabInputCustom ? tab.input.viewType : undefined;
}

export function isHelioTab(tab: vscode.Tab | undefined): boolean {
  // A gallery shows no one file.
  return /^helio\.(?!gallery$)/.test(viewTypeOf(tab) ?? '');
}

export function isHexTab(tab: vscode.Tab | undefined): boolean {
  return viewTypeOf(tab) === HEX_VIEW_TYPE;
}

function shows(tab: vscode.Tab | undefined, uri: vscode.Uri): boolean {
  const input = tab?.input;
  return (input instanceof vscode.TabInputCustom || input instanceof vscode.TabInputText) && isSameUri(input.uri, uri);
}

/** The groups whose front tab is this file, in any editor. */
export function groupsShowing(uri: vscode.Uri): vscode.TabGroup[] {
  return vscode.window.tabGroups.all.filter(({ activeTab }) => shows(activeTab, uri));
}

/** Where a file's hex view belongs: where it is in sight already, and else where it does not hide the picture. */
export function hexColumn(uri: vscode.Uri, isFromPicture: boolean): vscode.ViewColumn {
  const { all, activeTabGroup } = vscode.window.tabGroups;
  const showing = groupsShowing(uri);
  const inSight = showing.find(({ activeTab }) => isHexTab(activeTab));
  if (inSight) return inSight.viewColumn;
  const picture = showing.at(0) ?? (isFromPicture ? activeTabGroup : undefined);
  const others = all.filter((group) => group !== picture);
  const hidden = others.find(({ tabs }) => tabs.some((tab) => isHexTab(tab) && shows(tab, uri)));
  if (hidden || !picture) return (hidden ?? activeTabGroup).viewColumn;
  const neighbour = others.find(({ viewColumn }) => viewColumn > picture.viewColumn) ?? others.at(-1);
  return neighbour?.viewColumn ?? vscode.ViewColumn.Beside;
}
