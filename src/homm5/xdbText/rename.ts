// The changes that keep references whole when files or folders move.
import { dirname } from 'pathe';
import { AssetError } from '../../asset/diagnostics';
import { routeBelow, routeTo } from '../../io/paths';
import { type GameFile, gamePathOf, type Resolver } from '../resolver/resolver';
import { scanDocuments } from '../xdb/scan';
import { escapeText } from '../xdb/write';
import { LinkedText, type TextRange } from './linkedText';

export interface Move {
  from: string;
  to: string;
}

export interface HrefEdit {
  /** Of the document, before the move. */
  path: string;
  range: TextRange;
  text: string;
}

/** @param unsaved The text of documents that differs from their files', by path. */
export async function hrefEdits(resolver: Resolver, moves: Move[], unsaved: Map<string, string>): Promise<HrefEdit[]> {
  const { files, task, references } = resolver.input;
  const all = await resolver.modMounts();
  const mounts = all.filter((mount) => mount === resolver.ownMounts[0] || !resolver.ownMounts.includes(mount));
  const roots = mounts.map(({ root }) => root).sort((a, b) => b.length - a.length);
  /** Undefined for a file that stays, or whose root moves with it, or that leaves the mod. */
  const newGamePath = (path: string): string | undefined => {
    const move = moves.find(({ from }) => routeBelow(from, path) !== undefined);
    if (!move || roots.some((root) => routeBelow(move.from, root) !== undefined)) return undefined;
    const moved = move.to + path.slice(move.from.length);
    return roots.map((root) => routeBelow(root, moved)).find(Boolean);
  };
  // Most documents are turned down without parsing, by a run of a moved name that no XML escape can change.
  const clues = moves.map(({ from }) => /[^/&<>"']*$/.exec(from.toLowerCase())?.[0] ?? '');
  const candidates = new Map<string, { file: GameFile; text: string }>();
  const visit = (file: GameFile, saved: string): void => {
    const text = unsaved.get(file.path) ?? saved;
    const lowered = text.toLowerCase();
    // A relative reference from another root need not spell the moved folder's name, but its own path does.
    if (clues.some((clue) => lowered.includes(clue) || file.path.toLowerCase().includes(clue)))
      candidates.set(file.path, { file, text });
  };
  for (const mount of mounts)
    if (!mount.archive && references.mayLeadTo(mount.root))
      await scanDocuments(files, mount, { visit, signal: task.signal });

  const edits: HrefEdit[] = [];
  for (const { file, text } of candidates.values()) {
    let linked: LinkedText;
    try {
      linked = new LinkedText(text);
    } catch (error) {
      if (error instanceof AssetError) continue;
      throw error;
    }
    const own = newGamePath(file.path) ?? file.gamePath;
    for (const link of linked.links) {
      const { href, element } = link;
      const old = href.kind === 'file' && element.href !== undefined && gamePathOf(href.name, file.gamePath);
      if (!old || old.startsWith('../')) continue;
      const target = newGamePath((await resolver.find(href.name, file))?.path ?? '');
      const wanted = target ?? old;
      if (gamePathOf(href.name, own)?.toLowerCase() === wanted.toLowerCase()) continue;
      // The game's own documents never lead upwards.
      const route = routeTo(dirname(`/${own}`), `/${wanted}`);
      const name = /^[\\/]/.test(href.name) || route.startsWith('../') ? `/${wanted}` : route;
      const fragment = /#.*/s.exec(element.href ?? '')?.[0] ?? '';
      edits.push({
        path: file.path,
        range: linked.rangeOf(link),
        text: escapeText(name + fragment, text[element.end]),
      });
    }
  }
  return edits;
}
