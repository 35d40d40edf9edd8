import * as vscode from 'vscode';
import { registerArchives } from './archive/register';
import { type CookingApi, registerCooking } from './cook/register';
import { Editors } from './editors/editors';
import { registerGallery } from './editors/gallery';
import { registerOpenCommands } from './editors/openCommands';
import { registerProblems } from './editors/problems';
import { registerStatusBar } from './editors/statusBar';
import { registerExport } from './exportAs';
import { registerHomm5 } from '../homm5/extension/mod/register';
import { registerInspector } from './inspect/register';
import { JobRunner } from './jobRunner';
import { registerMapMaking } from '../homm5/extension/map/register';
import { registerObjText } from '../formats/obj/extension/register';
import { registerHelp } from './help';
import type { Services } from './services';
import { registerTextureTools } from './texture/register';

export interface HelioApi extends CookingApi {
  /** Fires for an uncaught exception in a viewer, and under `helio.debug.webgl` for each GL error. */
  onDidFailInPage: vscode.Event<string>;
}

export function activate(extension: vscode.ExtensionContext): HelioApi {
  const log = vscode.window.createOutputChannel('Helio', { log: true });
  const pageFaults = new vscode.EventEmitter<string>();
  const jobs = new JobRunner(extension.asAbsolutePath('dist/worker.js'));
  const editors = new Editors(extension.extensionUri, jobs, ({ path }, message) =>
    pageFaults.fire(`${path}: ${message}`),
  );
  extension.subscriptions.push(
    editors,
    jobs,
    pageFaults,
    log,
    pageFaults.event((message) => log.error(message)),
  );

  const services: Services = { extension, jobs, editors, log };
  registerOpenCommands(services);
  registerStatusBar(services);
  registerProblems(services);
  registerGallery(services);
  registerTextureTools(services);
  registerExport(services);
  registerInspector(services);
  registerObjText(services);
  registerArchives(services);
  registerHomm5(services);
  registerMapMaking(services);
  registerHelp(services);
  return { ...registerCooking(services), onDidFailInPage: pageFaults.event };
}
