// Starts a real VS Code with the packaged extension installed. Desktop and code-server both end as a window that
// speaks the DevTools protocol and a socket into the extension host, so one suite serves both.
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { createVSIX } from '@vscode/vsce';
import { basename, join } from 'pathe';
import { ROOT } from '../../../scripts/project';
import { findChromium } from '../../../scripts/vscode/browser';
import { findVsCode } from '../../../scripts/vscode/find';
import {
  endProcess,
  prepareProfile,
  printedBy,
  sandboxArguments,
  serverAddress,
  startProcess,
  startVsCode,
} from '../../../scripts/vscode/launch';
import { packageExtension } from '../../../scripts/vsix';

export interface SessionOptions {
  /** The folder to open: a new empty one by default, and none for null. */
  folder?: string | null;
  settings?: Record<string, unknown>;
  /** Starts in Restricted Mode. */
  restricted?: boolean;
  /** Packages built earlier by `buildPackages`. */
  packages?: string[];
}

export interface SessionAddress {
  devtools: string;
  driverSocket: string;
  workspace: string;
  packages: string[];
}

const SETTINGS = {
  'helio.debug.webgl': true,
  'workbench.startupEditor': 'none',
  'workbench.colorTheme': 'Default Dark Modern',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.tips.enabled': false,
  'workbench.reduceMotion': 'on',
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'window.titleBarStyle': 'custom',
  'window.dialogStyle': 'custom',
  'window.menuStyle': 'custom',
  'files.autoSave': 'off',
  'files.simpleDialog.enable': true,
  'chat.disableAIFeatures': true,
  'telemetry.telemetryLevel': 'off',
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'extensions.ignoreRecommendations': true,
  'remote.autoForwardPorts': false,
  'security.workspace.trust.startupPrompt': 'never',
  'security.workspace.trust.untrustedFiles': 'open',
  'git.enabled': false,
};

const WINDOW_FLAGS = [
  '--remote-debugging-port=0',
  '--use-angle=swiftshader',
  '--enable-unsafe-swiftshader',
  '--disable-renderer-backgrounding',
  '--disable-backgrounding-occluded-windows',
];

const BROWSER_FLAGS = [
  '--headless',
  '--window-size=1400,1000',
  '--no-first-run',
  '--no-proxy-server',
  '--disable-quic',
  '--disable-sync',
  '--disable-extensions',
  '--disable-dev-shm-usage',
  '--disable-component-update',
  '--disable-background-networking',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

const END_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

async function buildPackages(folder: string): Promise<string[]> {
  const driver = join(folder, 'driver.vsix');
  const { log } = console;
  console.log = () => {}; // vsce lists every file.
  try {
    const cwd = join(ROOT, 'test/editor/harness/driver');
    await createVSIX({
      cwd,
      packagePath: driver,
      dependencies: false,
      allowMissingRepository: true,
      allowStarActivation: true,
      skipLicense: true,
    });
    return [await packageExtension(folder), driver];
  } finally {
    console.log = log;
  }
}

export async function startSession(options: SessionOptions = {}): Promise<{ address: SessionAddress; stop(): void }> {
  const home = join(realpathSync(mkdtempSync(join(tmpdir(), 'helio-'))));
  const workspace = options.folder ?? join(home, 'workspace');
  const folder = options.folder === null ? undefined : workspace;
  const driverSocket = process.platform === 'win32' ? `\\\\.\\pipe\\${basename(home)}` : join(home, 'driver.sock');
  mkdirSync(workspace, { recursive: true });

  const installation = await findVsCode();
  const packages = options.packages ?? (await buildPackages(home));
  const profile = {
    home,
    extensions: packages,
    settings: { ...SETTINGS, ...options.settings },
    env: { HELIO_DRIVER_SOCKET: driverSocket, HOMM5_DATA: '' },
  };
  prepareProfile(installation, profile);

  const trust = options.restricted ? [] : ['--disable-workspace-trust'];
  const desktop = installation.kind === 'desktop' ? [...WINDOW_FLAGS, '--new-window', ...(folder ? [folder] : [])] : [];
  const editor = startVsCode(installation, profile, [...trust, ...desktop]);
  let window = editor;
  if (installation.kind === 'server') {
    const url = await serverAddress(editor, folder);
    const flags = [
      ...WINDOW_FLAGS,
      ...BROWSER_FLAGS,
      ...sandboxArguments(),
      `--user-data-dir=${join(home, 'browser')}`,
    ];
    window = startProcess(findChromium(), [...flags, url], { ...process.env, TMPDIR: home });
  }
  const exit = () => process.exit(1);
  const stop = () => {
    process.off('exit', stop);
    for (const signal of END_SIGNALS) process.off(signal, exit);
    endProcess(window);
    endProcess(editor);
    rmSync(home, { recursive: true, force: true, maxRetries: 10 });
  };
  process.once('exit', stop);
  for (const signal of END_SIGNALS) process.once(signal, exit);
  const devtools = await printedBy(window, /DevTools listening on (ws:\S+)\s/);
  return { address: { devtools, driverSocket, workspace, packages }, stop };
}
