// The .txt files that the game shows.
import { textLayout } from '../../io/text';

/** At the top of a mod only these two are the game's. Notes for people may lie anywhere. */
const GAME_TEXT = /^((name|desc)|.*\/(?!read ?me|licen[cs]e|change ?log|notes?\.|todo)[^/]+)\.txt$/i;

export const isGameText = (gamePath: string): boolean => /\.txt$/i.test(gamePath) && GAME_TEXT.test(gamePath);

/** What is wrong with a file that starts with `head`, if it is a text of the game's. */
export function gameTextFault(gamePath: string, head: Uint8Array): string | undefined {
  if (head.length === 0 || !isGameText(gamePath) || textLayout(head).encoding === 'utf-16le') return undefined;
  return 'The game reads its texts as UTF-16 LE with a byte-order mark, and this has none. Save it with that encoding.';
}

/** As a player reads it. A value that the game fills in keeps its name. */
export function withoutMarkup(text: string): string {
  return text
    .replace(/<br\s*\/?>(\r?\n)?/gi, '\n')
    .replace(/<value=([^<>]*)>/gi, '{$1}')
    .replace(/<\/?[a-z][^<>\n]*(>|…$)/gi, '');
}
