import * as vscode from 'vscode';
import { htexFormat } from '../formats/htex/format';
import { withoutExtension } from '../io/paths';
import { registerCommand } from './commands';
import { exists, toPath } from './locations';
import type { Services } from './services';
import { askToPick } from './ui/dialogs';

/** For the walkthrough, whose steps name a sample and the command to run on it. */
function registerSamples(services: Services): void {
  const { extensionUri, globalStorageUri, extension } = services.extension;
  const { version } = extension.packageJSON as { version: string };
  // A copy, because the user is invited to cook and paint there, and an update replaces the extension's own folder.
  const copies = vscode.Uri.joinPath(vscode.Uri.file(globalStorageUri.fsPath), `samples-${version}`);

  /** The samples that are open as a folder are the ones that the Assets view and the Explorer show. */
  async function samplesWith(name: string): Promise<vscode.Uri> {
    for (const { uri } of vscode.workspace.workspaceFolders ?? [])
      if (name !== '.' && (await exists(toPath(vscode.Uri.joinPath(uri, name))))) return uri;
    // A sample that the user has deleted comes back.
    for (const part of ['.', name]) {
      const copy = vscode.Uri.joinPath(copies, part);
      if (!(await exists(toPath(copy))))
        await vscode.workspace.fs.copy(vscode.Uri.joinPath(extensionUri, 'samples', part), copy);
    }
    return copies;
  }

  registerCommand(services, 'helio.openSamples', async (name?: string, command: string = 'helio.preview') => {
    const samples = await samplesWith(name ?? '.');
    if (name === undefined)
      return vscode.commands.executeCommand('vscode.openFolder', samples, { forceNewWindow: true });
    // Every step runs this one command, so it is by this key that VS Code knows which to tick off.
    await vscode.commands.executeCommand('setContext', 'helio.lastSample', `${command} ${name}`);
    await vscode.commands.executeCommand(command, vscode.Uri.joinPath(samples, name));
    if (command !== 'helio.cook') return undefined;
    return vscode.commands.executeCommand(
      'helio.preview',
      vscode.Uri.joinPath(samples, withoutExtension(name) + htexFormat.output!.extension),
    );
  });
}

async function openManual({ extension }: Services): Promise<void> {
  const docs = vscode.Uri.joinPath(extension.extensionUri, 'docs');
  const pages = await Promise.all(
    (await vscode.workspace.fs.readDirectory(docs))
      .filter(([name]) => name.endsWith('.md'))
      .map(async ([name]) => {
        const uri = vscode.Uri.joinPath(docs, name);
        const text = new TextDecoder().decode(await vscode.workspace.fs.readFile(uri)).replaceAll('`', '');
        const [label, ...sections] = Array.from(text.matchAll(/^##? (.*)/gm), ([, heading]) => heading);
        return { uri, label, description: sections.join(' · ') };
      }),
  );
  pages.sort((a, b) => a.label.localeCompare(b.label));
  const page = await askToPick(pages, { title: 'Helio Manual', matchOnDescription: true });
  if (page) await vscode.commands.executeCommand('markdown.showPreview', page.uri);
}

/** The walkthrough, its samples and the manual. */
export function registerHelp(services: Services): void {
  registerSamples(services);
  registerCommand(services, 'helio.openManual', () => openManual(services));
  registerCommand(services, 'helio.getStarted', async () => {
    const id = `${services.extension.extension.id}#start`;
    // VS Code lists the extensions' walkthroughs on first use, too late for that use, which would open another.
    // So this comes first. It names no step, so it changes none and is refused.
    await vscode.commands.executeCommand('welcome.markStepIncomplete', id).then(undefined, () => undefined);
    await vscode.commands.executeCommand('workbench.action.openWalkthrough', id);
  });
}
