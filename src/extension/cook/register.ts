import type * as vscode from 'vscode';
import type { Services } from '../services';
import { registerAssetsView } from './assetsView';
import { registerBadges } from './badges';
import { Changes } from './changes';
import { registerCookCommands } from './commands';
import { Importers } from './importers';
import { registerCookOnChange } from './onChange';
import { CookProblems } from './problems';

/** The part of the extension's API that cooking gives. */
export interface CookingApi {
  /**
   * Adds the importers that a CommonJS module exports, until the result is disposed. The module runs on worker
   * threads, so it cannot use `vscode`. Rejects when it does not load or claims an extension that is taken.
   */
  registerImporter(modulePath: string): Promise<vscode.Disposable>;
}

export function registerCooking(services: Services): CookingApi {
  const importers = new Importers(services);
  const changes = new Changes(services, importers);
  const problems = new CookProblems(services);
  services.extension.subscriptions.push(
    changes,
    problems,
    problems.onDidChangeFailures(() => changes.announce()),
    problems.onDidChangeFailures(() => services.editors.setCookFailures(problems.failures)),
  );
  const cooking = { ...services, importers, changes, problems };
  registerCookCommands(cooking);
  registerCookOnChange(cooking);
  registerBadges(cooking);
  registerAssetsView(cooking);
  return { registerImporter: (modulePath) => importers.register(modulePath) };
}
