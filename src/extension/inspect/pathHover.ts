import * as vscode from 'vscode';
import { pathCandidates } from '../../viewers/inspect/pathCandidates';
import { toPath, toUri } from '../locations';
import type { Services } from '../services';
import { signalOf } from '../ui/progress';
import { assetHover } from './assetHover';

/** @param before The line's text in front of the cursor. */
type HoverClaim = (document: vscode.TextDocument, before: string) => boolean;

const claims: HoverClaim[] = [];

/** For a format that has hovers of its own, which know how it finds a file. */
export function claimHovers(claim: HoverClaim): void {
  claims.push(claim);
}

export async function pathHover(
  services: Services,
  document: vscode.TextDocument,
  { line, character }: vscode.Position,
  token: vscode.CancellationToken,
): Promise<vscode.Hover | undefined> {
  const { text } = document.lineAt(line);
  const candidates = pathCandidates(text, character);
  if (candidates.length === 0 || claims.some((claim) => claim(document, text.slice(0, character)))) return undefined;
  const own = vscode.workspace.getWorkspaceFolder(document.uri);
  const folders = [...(own ? [own] : []), ...(vscode.workspace.workspaceFolders ?? [])].map(({ uri }) => toPath(uri));
  try {
    const search = { from: toPath(document.uri), folders, candidates };
    const found = await services.jobs.run('inspect', 'resolvePath', search, { signal: signalOf(token) });
    if (!found) return undefined;
    const range = new vscode.Range(line, found.start, line, found.end);
    return new vscode.Hover(await assetHover(services, toUri(found.path), token), range);
  } catch (error) {
    if (token.isCancellationRequested) return undefined;
    throw error;
  }
}
