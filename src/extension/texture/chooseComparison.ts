import { basename, dirname, extname } from 'pathe';
import * as vscode from 'vscode';
import type { Comparison } from '../../viewers/texture/messages';
import { FORMATS } from '../../catalog/formats';
import { toPath } from '../locations';
import type { Services } from '../services';
import { askToPick } from '../ui/dialogs';
import { labelText } from '../ui/plainText';

const MAX_LISTED_FILES = 2000;

/** The part of the built-in Git extension's API that is used here. */
interface GitExtension {
  enabled: boolean;
  getAPI(version: 1): {
    getRepository(uri: vscode.Uri): object | null;
    toGitUri(uri: vscode.Uri, ref: string): vscode.Uri;
  };
}

interface Choice extends vscode.QuickPickItem {
  choose?(): Comparison | undefined | Promise<Comparison | undefined>;
}

export function comparisonWith(uri: vscode.Uri, name = basename(uri.path)): Comparison {
  return { kind: 'file', uri: uri.toString(), name };
}

async function headVersionOf(uri: vscode.Uri): Promise<vscode.Uri | undefined> {
  const git = await vscode.extensions.getExtension<GitExtension>('vscode.git')?.activate();
  const api = git?.enabled ? git.getAPI(1) : undefined;
  return uri.scheme === 'file' && api?.getRepository(uri) ? api.toGitUri(uri, 'HEAD') : undefined;
}

async function browse(beside: vscode.Uri, extensions: string[]): Promise<Comparison | undefined> {
  const chosen = await vscode.window.showOpenDialog({
    defaultUri: beside.scheme === 'file' ? vscode.Uri.joinPath(beside, '..') : undefined,
    filters: { Textures: extensions },
    openLabel: 'Compare',
  });
  return chosen?.[0] && comparisonWith(chosen[0]);
}

function fileChoices(heading: string, uris: readonly vscode.Uri[]): Choice[] {
  const files = uris.map((uri) => ({
    label: labelText(basename(uri.path)),
    description: labelText(dirname(vscode.workspace.asRelativePath(uri)).replace(/^\.$/, '')),
    choose: () => comparisonWith(uri),
  }));
  return [{ label: heading, kind: vscode.QuickPickItemKind.Separator }, ...files];
}

async function choicesFor(services: Services, uri: vscode.Uri): Promise<Choice[]> {
  const extensions = FORMATS.flatMap(({ kind, extensions = [] }) => (kind === 'texture' ? extensions : [])).map(
    (extension) => extension.slice(1),
  );
  const pattern = `**/*.{${extensions.flatMap((extension) => [extension, extension.toUpperCase()]).join(',')}}`;
  const [head, isCooked, found] = await Promise.all([
    headVersionOf(uri),
    services.jobs.run('inspect', 'isCooked', toPath(uri)),
    vscode.workspace.findFiles(pattern, undefined, MAX_LISTED_FILES),
  ]);
  const distance = ({ path }: vscode.Uri): number =>
    2 * Number(dirname(path) !== dirname(uri.path)) + Number(extname(path) !== extname(uri.path));
  found.sort((a, b) => distance(a) - distance(b) || a.path.localeCompare(b.path));
  const listed = new Set([uri.toString()]);
  const isNew = (other: vscode.Uri): boolean => listed.size < listed.add(other.toString()).size;
  const open = services.editors.all.filter(({ viewer }) => viewer === 'texture').map((editor) => editor.uri);

  const source: Choice = {
    label: '$(flame) Source',
    description: 'what it was cooked from',
    choose: () => ({ kind: 'source' }),
  };
  const committed = { label: '$(git-commit) Git HEAD', description: 'the committed version' };
  return [
    ...(head ? [{ ...committed, choose: () => comparisonWith(head, 'HEAD') }] : []),
    ...(isCooked ? [source] : []),
    { label: '$(folder-opened) Browse…', choose: () => browse(uri, extensions) },
    ...fileChoices('open', open.filter(isNew)),
    ...fileChoices('workspace', found.filter(isNew)),
  ];
}

export async function chooseComparison(services: Services, uri: vscode.Uri): Promise<Comparison | undefined> {
  const placeHolder = `Compare ${basename(uri.path)} with…`;
  return (await askToPick(choicesFor(services, uri), { placeHolder, matchOnDescription: true }))?.choose?.();
}
