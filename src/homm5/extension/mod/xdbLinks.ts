// Links, hovers and Find References in .xdb text.
import { setImmediate } from 'node:timers/promises';
import { basename } from 'pathe';
import * as vscode from 'vscode';
import { countOf, formatTime } from '../../../asset/description';
import type { LinkPreview, LinkTarget } from '../../xdbText/targets';
import { onDidChangeEnvironment } from '../../../extension/environment';
import { assetHover } from '../../../extension/inspect/assetHover';
import { claimHovers } from '../../../extension/inspect/pathHover';
import { toUri } from '../../../extension/locations';
import type { Services } from '../../../extension/services';
import { commandLink, escapeMarkdown, richMarkdown } from '../../../extension/ui/markdown';
import { signalOf } from '../../../extension/ui/progress';
import { editedText, isXdb, placeOf, toRange, unlessUnreadable, XDB_SELECTOR } from './xdbDocuments';

/** A large map has ten thousand links, too many to make in one turn of the main thread. */
const LINKS_PER_TURN = 1000;

type XdbLink = vscode.DocumentLink & { document: vscode.TextDocument };

function uriOf({ path, line }: LinkTarget, document: vscode.TextDocument): vscode.Uri {
  return line === undefined ? toUri(path) : document.uri.with({ fragment: `L${line}` });
}

function linkProvider({ jobs }: Services): vscode.DocumentLinkProvider<XdbLink> {
  return {
    async provideDocumentLinks(document, token) {
      const options = { signal: signalOf(token) };
      const list = await unlessUnreadable(jobs.run('homm5', 'links', editedText(document), options));
      if (!list) return [];
      const { ranges, targets } = list;
      const links: XdbLink[] = [];
      for (let at = 0; at < ranges.length; at += 4) {
        const range = new vscode.Range(ranges[at], ranges[at + 1], ranges[at + 2], ranges[at + 3]);
        const link: XdbLink = Object.assign(new vscode.DocumentLink(range), { document });
        const target = targets.at(links.length);
        if (target) link.target = uriOf(target, document);
        if (links.push(link) % LINKS_PER_TURN === 0) await setImmediate();
      }
      return links;
    },
    async resolveDocumentLink(link) {
      const { document, range } = link;
      const details = await unlessUnreadable(jobs.run('homm5', 'linkAt', placeOf(document, range.start)));
      // With no copy to list, that command says so and offers to choose the game folder.
      const query = encodeURIComponent(JSON.stringify([document.uri.toString(), details?.name]));
      link.target = details?.target
        ? uriOf(details.target, document)
        : vscode.Uri.from({ scheme: 'command', path: 'helio.showCopies', query });
      return link;
    },
  };
}

function originMarkdown(preview: LinkPreview, document: vscode.TextDocument): vscode.MarkdownString | undefined {
  const { name, target, copies, isFile, isOptional } = preview;
  const winner = copies.at(0);
  let text: string;
  if (winner) {
    const others =
      copies.length > 1 &&
      commandLink(countOf(copies.length, 'copy', 'copies'), 'helio.showCopies', document.uri, name);
    const origin = `From **${escapeMarkdown(basename(winner.root))}**, ${formatTime(winner.modifiedMs)}`;
    text = others ? `${origin} (${winner.standing}) · ${others}` : origin;
  } else if (target) {
    return target.line === undefined ? undefined : richMarkdown([`${escapeMarkdown(name)} is on line ${target.line}.`]);
  } else if (isOptional) {
    text = `${escapeMarkdown(name)} was not found. The game does not need it.`;
  } else {
    const offer = isFile ? ' [Choose Game Folder...](command:helio.chooseGameFolder)' : '';
    text = `$(warning) ${escapeMarkdown(name)} was not found.${offer}`;
  }
  const markdown = richMarkdown([text]);
  markdown.isTrusted = { enabledCommands: ['helio.showCopies', 'helio.chooseGameFolder'] };
  return markdown;
}

function hoverProvider(services: Services): vscode.HoverProvider {
  return {
    async provideHover(document, position, token) {
      const options = { signal: signalOf(token) };
      const preview = await unlessUnreadable(
        services.jobs.run('homm5', 'previewLink', placeOf(document, position), options),
      );
      if (!preview) return undefined;
      const { previewPath, excerpt, range } = preview;
      const card =
        excerpt === undefined
          ? previewPath && (await unlessUnreadable(assetHover(services, toUri(previewPath), token)))
          : richMarkdown([excerpt.split(/\r?\n/).map(escapeMarkdown).join('<br>')]);
      const parts = [card, originMarkdown(preview, document)].flatMap((part) => part || []);
      return new vscode.Hover(parts, toRange(range));
    },
  };
}

function referenceProvider({ jobs }: Services): vscode.ReferenceProvider {
  return {
    async provideReferences(document, position, _context, token) {
      const place = placeOf(document, position);
      const found = await unlessUnreadable(jobs.run('homm5', 'references', place, { signal: signalOf(token) }));
      return found?.flatMap(({ path, ranges }) => {
        const uri = path === place.path ? document.uri : toUri(path);
        return ranges.map((range) => new vscode.Location(uri, toRange(range)));
      });
    },
  };
}

export function registerXdbLinks(services: Services): void {
  claimHovers((document, before) => isXdb(document) && /\bhref\s*=\s*(?:"[^"]*|'[^']*)$/.test(before));
  const registerLinks = (): vscode.Disposable =>
    vscode.languages.registerDocumentLinkProvider(XDB_SELECTOR, linkProvider(services));
  let links = registerLinks();
  services.extension.subscriptions.push(
    { dispose: () => void links.dispose() },
    // A link provider has no change event. Registering it anew is what makes VS Code ask again.
    onDidChangeEnvironment(() => {
      links.dispose();
      links = registerLinks();
    }),
    vscode.languages.registerHoverProvider(XDB_SELECTOR, hoverProvider(services)),
    vscode.languages.registerReferenceProvider(XDB_SELECTOR, referenceProvider(services)),
  );
}
