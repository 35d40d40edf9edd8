// How OBJ and MTL statements name things. Pure text functions, shared by reading, cooking and the text editor's links.
import { isUtf8 } from 'node:buffer';
import { dirname, isAbsolute } from 'pathe';
import type { TextureMap } from '../../asset/model';
import { isRemoteReference } from '../../io/references';
import { decodeText, textLayout } from '../../io/text';

/**
 * As `decodeText`, but a byte that is not UTF-8 becomes a lone surrogate of its own, so that materials named in any
 * code page are told apart by their bytes. `toWellFormed` turns those into the replacement characters that users see.
 */
export function decodeKeepingBytes(bytes: Uint8Array): string {
  if (isUtf8(bytes) || textLayout(bytes).encoding !== 'utf-8') return decodeText(bytes);
  return Buffer.from(bytes)
    .toString('latin1')
    .replace(/[\x80-\xff]+/g, (run) => {
      const own = Buffer.from(run, 'latin1');
      return isUtf8(own) ? decodeText(own) : Array.from(own, (byte) => String.fromCharCode(0xdc00 + byte)).join('');
    });
}

/** A comment needs a space on both sides of its "#", because 3ds Max names things "Material #25". */
const TRAILING_COMMENT = /\s#(?:\s|$)/;

/** A statement's keyword, in lower case, and the rest without its comment. Both are empty for a comment. */
export function splitStatement(statement: string): { keyword: string; argument: string } {
  const text = statement.trim();
  if (text.startsWith('#')) return { keyword: '', argument: '' };
  const gap = text.search(/\s/);
  if (gap < 0) return { keyword: text.toLowerCase(), argument: '' };
  const comment = text.includes('#') ? text.search(TRAILING_COMMENT) : -1;
  return {
    keyword: text.slice(0, gap).toLowerCase(),
    argument: text.slice(gap, comment < 0 ? undefined : comment).trim(),
  };
}

interface Word {
  text: string;
  start: number;
  end: number;
}

/** Words, where a quoted run is one. */
function wordsOf(argument: string): Word[] {
  return Array.from(argument.matchAll(/"[^"]*"|'[^']*'(?!\S)|\S+/g), ({ 0: text, index }) => ({
    text,
    start: index,
    end: index + text.length,
  }));
}

const isQuoted = (text: string): boolean => /^(".*"|'.*')$/.test(text);
const unquoted = (text: string): string => (isQuoted(text) ? text.slice(1, -1) : text);

/**
 * The libraries of an `mtllib`, each as it stands in the line but for its quotes. A space belongs to the name unless
 * it follows a quote or a library's extension.
 */
export function libraryNames(argument: string): string[] {
  const names: string[] = [];
  let start: number | undefined;
  wordsOf(argument).forEach((word, index, words) => {
    start ??= word.start;
    const next = words.at(index + 1);
    if (next && !isQuoted(word.text) && !isQuoted(next.text) && !/\.(mtl|mat)$/i.test(word.text)) return;
    names.push(unquoted(argument.slice(start, word.end)));
    start = undefined;
  });
  return names;
}

/** The fewest and the most values of each option. Those after the fewest are numbers. */
const MAP_OPTIONS = new Map<string, [number, number]>([
  ['-o', [1, 3]],
  ['-s', [1, 3]],
  ['-t', [1, 3]],
  ['-mm', [1, 2]],
  ...['-bm', '-clamp', '-blendu', '-blendv', '-boost', '-cc', '-imfchan', '-texres', '-type', '-colorspace'].map(
    (option): [string, [number, number]] => [option, [1, 1]],
  ),
]);

/** The file name and options of a map statement. The name stands in the line as given, and options may follow it. */
export function parseMapArgument(argument: string): Omit<TextureMap, 'path'> {
  const words = wordsOf(argument);
  const map: Omit<TextureMap, 'path'> = { name: '' };
  const nameWords: Word[] = [];
  for (let at = 0; at < words.length;) {
    const word = words[at++];
    const option = word.text.toLowerCase();
    const [fewest, most] = MAP_OPTIONS.get(option) ?? [0, 0];
    if (most === 0) nameWords.push(word);
    const values: string[] = [];
    while (at < words.length && values.length < most && (values.length < fewest || isFinite(Number(words[at].text)))) {
      values.push(words[at++].text);
    }
    const number = (index: number, absent: number): number =>
      isFinite(Number(values[index])) ? Number(values[index]) : absent;
    if (option === '-o') map.offset = [number(0, 0), number(1, 0)];
    if (option === '-s') map.scale = [number(0, 1), number(1, 1)];
    if (option === '-imfchan' && /^[gbm]$/.test(values[0])) map.channel = 'rgbm'.indexOf(values[0]);
    if (option === '-bm') map.strength = number(0, 1);
    if (option === '-clamp' && values[0]?.toLowerCase() === 'on') map.clamp = [true, true];
  }
  if (nameWords.length > 0)
    map.name = unquoted(argument.slice(nameWords[0].start, nameWords[nameWords.length - 1].end));
  return map;
}

interface Candidate {
  folder: string;
  name: string;
}

/**
 * Where to look for a file, best first: the name as written, then its last folder and file name, then its file name
 * alone, which is what is left of a path on another machine.
 *
 * @param referrers The file that holds the name and, for an MTL, the model.
 */
export function candidatesFor(name: string, ...referrers: string[]): Candidate[] {
  const path = name.replaceAll('\\ ', ' ').replaceAll('\\', '/');
  const steps = path.split('/').filter((step) => step !== '' && step !== '.' && step !== '..' && !step.endsWith(':'));
  const folders = [...new Set(referrers.map((referrer) => dirname(referrer)))];
  // Blender marks a relative path with "//", which also starts a network share: only the relative reading is tried.
  const written = isRemoteReference(path) ? steps.join('/') : path;
  return [...new Set([written, steps.slice(-2).join('/'), steps.slice(-1).join('/')])]
    .filter((candidate) => candidate !== '')
    .flatMap((candidate) =>
      folders.slice(0, isAbsolute(candidate) ? 1 : 2).map((folder) => ({ folder, name: candidate })),
    );
}
