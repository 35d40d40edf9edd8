import { basename } from 'pathe';
import { AssetError } from '../../asset/diagnostics';
import { gamePathOf } from '../resolver/resolver';
import type { Documents } from '../xdb/documents';
import { type Scan, scanDocuments } from '../xdb/scan';
import { LinkedText, type TextLink, type TextPosition, type TextRange } from './linkedText';

const MAX_REFERENCES = 10_000;

export interface ReferencesInFile {
  path: string;
  ranges: TextRange[];
}

function rangesTo(gamePath: string, text: LinkedText, from: string): TextRange[] {
  const leadsThere = ({ href }: TextLink): boolean =>
    href.kind === 'file' && gamePathOf(href.name, from)?.toLowerCase() === gamePath;
  return text.links.filter(leadsThere).map((link) => text.rangeOf(link));
}

/** The references to the file that the link at `position` names, or else to the document itself. */
export async function findReferences(
  { input, resolver }: Documents,
  text: LinkedText,
  position: TextPosition,
): Promise<ReferencesInFile[]> {
  const own = resolver.file;
  const href = text.linkAt(position)?.href;
  if (href?.kind === 'id') {
    const links = text.links.filter((link) => link.href.kind === 'id' && link.href.id === href.id);
    return [{ path: own.path, ranges: links.map((link) => text.rangeOf(link)) }];
  }
  const gamePath = (href?.kind === 'file' ? gamePathOf(href.name, own.gamePath) : own.gamePath)?.toLowerCase();
  if (gamePath === undefined) return [];
  // Most documents are turned down without parsing, by a run of the name that no XML escape can change.
  const runs: string[] = basename(gamePath).match(/[^&<>"']+/g) ?? [];
  const clue = runs.reduce((longest, run) => (run.length > longest.length ? run : longest), '');

  const found: ReferencesInFile[] = [{ path: own.path, ranges: rangesTo(gamePath, text, own.gamePath) }];
  const seen = new Set([own.path]);
  let count = 0;
  const visit: Scan['visit'] = (place, content) => {
    if (count >= MAX_REFERENCES || seen.has(place.path) || !content.toLowerCase().includes(clue)) return;
    seen.add(place.path);
    try {
      const ranges = rangesTo(gamePath, new LinkedText(content), place.gamePath);
      count += ranges.length;
      found.push({ path: place.path, ranges });
    } catch (error) {
      if (!(error instanceof AssetError)) throw error;
    }
  };
  for (const mount of await resolver.allMounts())
    await scanDocuments(input.files, mount, { visit, signal: input.task.signal });
  return found.filter(({ ranges }) => ranges.length > 0);
}
