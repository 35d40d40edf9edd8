// Runs the tests' functions inside the extension host. It listens on a socket in the run's private folder.
const { rmSync } = require('node:fs');
const { createServer } = require('node:http');
const { json } = require('node:stream/consumers');
const vscode = require('vscode');

/** The least that a custom editor can do, which the benchmark times as the floor. */
const emptyEditor = {
  openCustomDocument: (uri) => ({ uri, dispose() {} }),
  resolveCustomEditor(_document, { webview }) {
    webview.options = { enableScripts: true };
    webview.html = `<body data-state="loading" data-viewer="empty" data-settings="{}"><script>
      requestAnimationFrame(() => performance.mark(document.body.dataset.state = 'ready'));
    </script></body>`;
  },
};

exports.activate = (context) => {
  vscode.window.registerCustomEditorProvider('driver.empty', emptyEditor);
  const socket = process.env.HELIO_DRIVER_SOCKET;
  const faults = [];
  const tools = { require, faults, state: {} };
  const ready = (async () => {
    tools.helio = await vscode.extensions.getExtension('helio.helio-assets')?.activate();
    tools.helio?.onDidFailInPage((message) => faults.push(message));
  })();

  const server = createServer(async (request, response) => {
    try {
      const { source, argument } = await json(request);
      await ready;
      // tsx wraps named functions in __name().
      const run = new Function('__name', `return ${source}`)((value) => value);
      response.end(JSON.stringify({ value: await run(vscode, argument, tools) }));
    } catch (error) {
      response.end(JSON.stringify({ error: String(error?.stack ?? error) }));
    }
  });
  if (process.platform !== 'win32') rmSync(socket, { force: true });
  server.listen(socket);
  context.subscriptions.push({ dispose: () => server.closeAllConnections() });
};
