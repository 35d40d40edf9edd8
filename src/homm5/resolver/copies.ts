import { type Copy, gamePathOf, Resolver, type ResolverInput } from './resolver';

export interface RankedCopy extends Copy {
  /** Why it wins or loses, in a few words. */
  standing: string;
}

export interface Copies {
  gamePath: string;
  /** The winner first. */
  copies: RankedCopy[];
}

/** The game knows no "own root" and takes the newest copy, so a newer loser is worth pointing out. */
export async function rankCopies(resolver: Resolver, gamePath: string): Promise<RankedCopy[]> {
  const copies = await resolver.copies(gamePath);
  const [winner] = copies;
  const newest = copies.reduce((best, copy) => (copy.modifiedMs > best.modifiedMs ? copy : best), winner);
  const standingOf = (copy: Copy): string => {
    if (copy === winner && copies.length === 1) return 'wins: the only copy';
    if (copy === winner) return copy.isOwn ? 'wins: in the mod’s own roots' : 'wins: the newest';
    return copy === newest ? 'loses here, but is the newest, which the game takes' : 'loses';
  };
  return copies.map((copy) => ({ ...copy, standing: standingOf(copy) }));
}

/** The copies of the open file, or of the one that `href` names from it. */
export async function listCopies(input: ResolverInput, href?: string): Promise<Copies> {
  const resolver = await Resolver.for(input);
  const own = resolver.file.gamePath;
  const gamePath = href === undefined ? own : gamePathOf(href.split('#')[0], own);
  if (gamePath === undefined) return { gamePath: href ?? '', copies: [] };
  return { gamePath, copies: await rankCopies(resolver, gamePath) };
}
