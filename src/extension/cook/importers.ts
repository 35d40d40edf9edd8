import { isAbsolute, normalize } from 'pathe';
import * as vscode from 'vscode';
import { FORMATS } from '../../catalog/formats';
import { looksLikeAsset } from '../../catalog/identify';
import { extensionOf } from '../../io/paths';
import type { Services } from '../services';

/** Whether the file is no asset itself, but may be read with one. */
export function isCompanion(path: string): boolean {
  return FORMATS.some(({ companionExtensions }) => companionExtensions?.includes(extensionOf(path)));
}

/** The importer modules that other extensions have registered. */
export class Importers {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  modules: readonly string[] = [];
  private readonly extensions = new Map<string, string[]>();
  /** One at a time, so that of two that claim an extension the second is refused. */
  private latest: Promise<unknown> = Promise.resolve();

  constructor(private readonly services: Services) {}

  /** Whether the name is an asset's, to us or to one of the modules. */
  claims(path: string): boolean {
    return (
      looksLikeAsset(path) || [...this.extensions.values()].some((extensions) => extensions.includes(extensionOf(path)))
    );
  }

  register(modulePath: string): Promise<vscode.Disposable> {
    const registered = this.latest.then(() => this.add(modulePath));
    this.latest = registered.catch(() => undefined);
    return registered;
  }

  private async add(modulePath: string): Promise<vscode.Disposable> {
    if (!isAbsolute(modulePath)) throw new Error(`An importer’s module path must be absolute, unlike ${modulePath}.`);
    const path = normalize(modulePath);
    // On a thread of its own, where a module that crashes as it loads harms nothing.
    const request = { importerModules: [...this.modules, path] };
    this.extensions.set(path, await this.services.jobs.runApart('cook', 'extensionsOfLast', request));
    this.announce();
    return new vscode.Disposable(() => {
      this.extensions.delete(path);
      this.announce();
    });
  }

  private announce(): void {
    this.modules = [...this.extensions.keys()];
    void vscode.commands.executeCommand('setContext', 'helio.importerExtensions', [...this.extensions.values()].flat());
    this.changed.fire();
  }
}
