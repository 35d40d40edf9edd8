import * as vscode from 'vscode';
import type { PageSettings, ViewerName } from '../../viewers/messages';

/** The page runs only our bundle, and can fetch nothing but our own files. */
export function pageHtml(
  webview: vscode.Webview,
  bundles: vscode.Uri,
  viewer: ViewerName,
  settings: PageSettings,
): string {
  const url = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(bundles, name)).toString();
  const own = webview.cspSource;
  const policy = `default-src 'none'; script-src ${own} 'wasm-unsafe-eval'; style-src ${own}; img-src blob: data:`;
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="stylesheet" href="${url(`${viewer}.css`)}">
</head>
<body data-state="loading" data-viewer="${viewer}" data-settings="${encodeURIComponent(JSON.stringify(settings))}">
<script src="${url(`${viewer}.js`)}"></script>
</body>
</html>`;
}
