import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { basename } from 'pathe';
import { type Browser, chromium, type Frame, type Page } from 'playwright-core';
import type * as vscodeTypes from 'vscode';
import { type SessionAddress, type SessionOptions, startSession } from './session';

const TIMEOUT_MS = 60_000;
const THEMES = { dark: 'Default Dark Modern', light: 'Default Light Modern', contrast: 'Default High Contrast' };

export interface HostTools {
  require: NodeJS.Require;
  /** The extension's API. */
  helio: Record<string, CallableFunction>;
  /** GL errors and uncaught exceptions in pages. */
  faults: string[];
  /** Lasts from one call to the next. */
  state: Record<string, unknown>;
}

export async function until<T>(what: string, probe: () => T | Promise<T>): Promise<NonNullable<T>> {
  const deadline = Date.now() + TIMEOUT_MS;
  for (;;) {
    const value = await probe();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`Timed out waiting for ${what}`);
    await sleep(40);
  }
}

/** A VS Code window, as a user sees it (`page`) and as an extension does (`inHost`). */
export class Workbench {
  private constructor(
    readonly address: SessionAddress,
    public browser: Browser,
    public page: Page,
  ) {}

  /** Attaches twice: Playwright may wait for ever on a frame that it first met in mid-navigation, during start-up. */
  static async connect(address: SessionAddress): Promise<Workbench> {
    const starting = await Workbench.attach(address);
    await starting.waitUntilStarted();
    await starting.browser.close();
    return Workbench.attach(address);
  }

  private static async attach(address: SessionAddress): Promise<Workbench> {
    const browser = await chromium.connectOverCDP(address.devtools, { timeout: TIMEOUT_MS });
    const page = await until('the window', () =>
      browser
        .contexts()[0]
        .pages()
        .find((candidate) => /^(http|vscode-file):/.test(candidate.url())),
    );
    page.setDefaultTimeout(TIMEOUT_MS / 2);
    return new Workbench(address, browser, page);
  }

  /** Runs `use` in a window of its own. */
  static async with<T>(options: SessionOptions, use: (workbench: Workbench) => Promise<T>): Promise<T> {
    const { address, stop } = await startSession(options);
    try {
      const workbench = await Workbench.connect(address);
      return await use(workbench).finally(() => workbench.browser.close());
    } finally {
      stop();
    }
  }

  /** Runs `use` with no debugger on the window, which would copy every message to and from the host. */
  async unobserved<T>(use: () => Promise<T>): Promise<T> {
    await this.browser.close();
    try {
      return await use();
    } finally {
      ({ browser: this.browser, page: this.page } = await Workbench.attach(this.address));
    }
  }

  /** Custom editors are registered in idle time, and a file opened before that lands in the text editor. */
  async waitUntilStarted(): Promise<void> {
    const marks = ['code/didLoadExtensions', 'code/didCreateWorkbenchContributions/4'];
    await until('the workbench', () =>
      this.page
        .evaluate((names) => names.every((name) => performance.getEntriesByName(name).length), marks)
        .catch(() => false),
    );
    await this.page.evaluate(() => new Promise((done) => requestIdleCallback(done, { timeout: 10_000 })));
    await until('the extension host', () =>
      this.inHost(() => true).catch((error) => (error.code ? false : Promise.reject(error))),
    );
  }

  /** `run` is sent as text, so it can use only its arguments. They and its result cross as JSON. */
  inHost<Result, Argument = undefined>(
    run: (vscode: typeof vscodeTypes, argument: Argument, tools: HostTools) => Result | PromiseLike<Result>,
    argument?: Argument,
  ): Promise<Result> {
    return new Promise((resolve, reject) => {
      // A command may wait for ever on a dialog, and Vitest sets no limit on a fixture's clean-up.
      const signal = AbortSignal.timeout(2 * TIMEOUT_MS);
      request({ socketPath: this.address.driverSocket, method: 'POST', agent: false, signal }, (response) => {
        (json(response) as Promise<{ value: Result; error?: string }>).then(
          ({ value, error }) => (error ? reject(new Error(error)) : resolve(value)),
          reject,
        );
      })
        .on('error', reject)
        .end(JSON.stringify({ source: run.toString(), argument }));
    });
  }

  /** Runs a command to its end. An argument `{ file: path }` becomes that file's URI. */
  command(id: string, ...parameters: unknown[]): Promise<void> {
    return this.inHost(
      async (vscode, [name, values]) => {
        const revive = (value: unknown): unknown =>
          Array.isArray(value) ? value.map(revive) : Object(value).file ? vscode.Uri.file(Object(value).file) : value;
        await vscode.commands.executeCommand(name, ...values.map(revive));
      },
      [id, parameters] as const,
    );
  }

  /** Opens a file in its default editor, as a click does, and gives the page once it has drawn or failed. */
  async open(path: string, viewType?: string): Promise<Frame> {
    await (viewType
      ? this.command('vscode.openWith', { file: path }, viewType)
      : this.command('vscode.open', { file: path }));
    return this.viewer({ fileName: basename(path), viewer: viewType === 'helio.hex' ? 'hex' : undefined });
  }

  /** Shows a file as text, with `text` put at its start and not saved. */
  async typeInto(path: string, text: string): Promise<void> {
    await this.inHost(
      async (vscode, edit) => {
        const editor = await vscode.window.showTextDocument(await vscode.workspace.openTextDocument(edit.path));
        await editor.edit((builder) => builder.insert(new vscode.Position(0, 0), edit.text));
      },
      { path, text },
    );
  }

  /** A visible page that is no longer loading. A page that is hidden and shown again is a new frame. */
  viewer(filter: { fileName?: string; viewer?: string } = {}): Promise<Frame> {
    const matches = (frame: Frame) =>
      frame.evaluate(({ fileName, viewer }) => {
        const { state, settings, viewer: own } = document.body.dataset;
        if (!settings || state === 'loading') return false;
        return (
          (!viewer || viewer === own) && (!fileName || JSON.parse(decodeURIComponent(settings)).fileName === fileName)
        );
      }, filter);
    return until(`a viewer for ${JSON.stringify(filter)}`, async () => {
      for (const frame of this.page.frames()) {
        const outer = frame.parentFrame();
        if (!outer?.parentFrame()) continue;
        try {
          // Asked from outside, since VS Code 1.99 hides `frameElement` from the page.
          const isActive =
            (await matches(frame)) && (await (await frame.frameElement()).getAttribute('id')) === 'active-frame';
          if (isActive && (await (await outer.frameElement()).isVisible())) return frame;
        } catch {
          // The frame went away while we looked at it.
        }
      }
    });
  }

  async reloadWindow(): Promise<void> {
    const hostId = () => this.inHost(() => process.pid).catch(() => undefined);
    const before = await hostId();
    const loaded = this.page.waitForEvent('load');
    this.command('workbench.action.reloadWindow').catch(() => {}); // The host ends before it can answer.
    await loaded;
    await until('a new extension host', async () => ![before, undefined].includes(await hostId()));
    await this.waitUntilStarted();
  }

  async setSetting(name: string, value: unknown): Promise<void> {
    await this.inHost(
      (vscode, setting) => vscode.workspace.getConfiguration().update(setting.name, setting.value, true),
      { name, value },
    );
  }

  async setTheme(theme: keyof typeof THEMES): Promise<void> {
    await this.setSetting('workbench.colorTheme', THEMES[theme]);
    await this.page
      .locator(`.monaco-workbench.${{ dark: 'vs-dark', light: 'vs', contrast: 'hc-black' }[theme]}`)
      .waitFor();
  }

  /** Accepts the row with this text in the open quick pick. */
  async pick(label: string): Promise<void> {
    await this.page.locator('.quick-input-list .monaco-list-row').filter({ hasText: label }).first().click();
  }

  /** Read from the notification centre, since VS Code shows no toast for the fourth message within a second. */
  async notifications(): Promise<string> {
    await this.command('notifications.showList');
    const texts = await this.page.locator('.notifications-center .notification-list-item-message').allTextContents();
    await this.command('notifications.hideList');
    return texts.join('\n');
  }

  /** Ends the shared worker as a crash would. It is caught as an open editor polls it. */
  async killWorker(): Promise<void> {
    await this.inHost(
      (_vscode, _, { require }) =>
        new Promise((done) => {
          const { prototype } = require('node:worker_threads').Worker;
          const { postMessage } = prototype;
          prototype.postMessage = function (message, ...rest) {
            if (message?.method !== 'versions') return postMessage.call(this, message, ...rest);
            prototype.postMessage = postMessage;
            this.terminate().then(done);
          };
        }),
    );
  }

  /** Closes whatever a test left open, and gives the page faults since the last reset. */
  async reset(): Promise<string[]> {
    if (await this.page.locator('.monaco-dialog-box').count()) await this.page.keyboard.press('Escape');
    return this.inHost(async (vscode, _, { faults }) => {
      await vscode.commands.executeCommand('workbench.action.closeQuickOpen');
      // A document that was edited in the background gets its tab only after a delay.
      for (const document of vscode.workspace.textDocuments)
        if (document.isDirty) await vscode.window.showTextDocument(document);
      while (vscode.window.tabGroups.all.some(({ tabs }) => tabs.some(({ isDirty }) => isDirty))) {
        await vscode.commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
      }
      await vscode.commands.executeCommand('workbench.action.closeAllGroups');
      await vscode.commands.executeCommand('notifications.clearAll');
      return faults.splice(0);
    });
  }
}
