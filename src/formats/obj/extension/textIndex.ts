// Where things are in the text of an OBJ or MTL document, saved or not. It needs nothing of VS Code but lines.
import { setImmediate } from 'node:timers/promises';
import { isMapKeyword } from '../mtl';
import { libraryNames, parseMapArgument, splitStatement } from '../names';

/** A few milliseconds of the main thread. */
const LINES_PER_TURN = 10_000;
/** Links past this many are left out. Their hovers still work. */
const MAX_NAMES = 2000;
/** A longer line is geometry or junk, and no name is looked for in it. */
const MAX_NAME_LINE = 5000;
/** How far a statement is followed over continued lines. */
const MAX_CONTINUED_LINES = 10_000;

export interface Lines {
  readonly lineCount: number;
  readonly version: number;
  lineAt(line: number): { text: string };
}

/** Lines and columns count from 0. */
export interface Span {
  line: number;
  start: number;
  end: number;
}

export interface Name extends Span {
  kind: 'library' | 'material' | 'map';
  name: string;
}

export interface TextIndex {
  /** The line of each `v`, each `vt` and each `vn`. */
  elements: [number[], number[], number[]];
  names: Name[];
  libraries: string[];
}

const KEYWORD = /^\s*(\S{1,32})(?=\s)/;
const ELEMENT_KEYWORDS = ['v', 'vt', 'vn'];

export const keywordOf = (text: string): string => KEYWORD.exec(text)?.[1].toLowerCase() ?? '';

const isContinued = (text: string): boolean => text.trimEnd().endsWith('\\') && !text.includes('#');

/** The first line of the statement that `line` is part of. */
export function statementStart(lines: Lines, line: number): number {
  let start = line;
  while (start > 0 && line - start < MAX_CONTINUED_LINES && isContinued(lines.lineAt(start - 1).text)) start--;
  return start;
}

/** What follows the keyword, with continued lines joined. */
export function argumentAt(lines: Lines, start: number): string {
  let statement = '';
  const end = Math.min(lines.lineCount, start + MAX_CONTINUED_LINES);
  for (let line = start; line < end; line++) {
    const { text } = lines.lineAt(line);
    if (!isContinued(text)) return splitStatement(statement + text).argument;
    statement += `${text.trimEnd().slice(0, -1)} `;
  }
  return splitStatement(statement).argument;
}

/** The libraries, the material or the image that a line names. */
export function namesIn(text: string, line: number): Name[] {
  if (text.length > MAX_NAME_LINE) return [];
  const { keyword, argument } = splitStatement(text);
  let end = text.search(/\S/) + keyword.length;
  const place = (kind: Name['kind'], name: string, start = text.indexOf(name, end)): Name[] => {
    end = start + name.length;
    return name === '' ? [] : [{ kind, name, line, start, end }];
  };
  if (keyword === 'mtllib') return libraryNames(argument).flatMap((name) => place('library', name));
  if (keyword === 'usemtl') return place('material', argument);
  if (!isMapKeyword(keyword)) return [];
  const { name } = parseMapArgument(argument);
  return place('map', name, text.indexOf(argument, end) + argument.lastIndexOf(name));
}

async function scan(lines: Lines): Promise<TextIndex | undefined> {
  const { version } = lines;
  const textIndex: TextIndex = { elements: [[], [], []], names: [], libraries: [] };
  let continues = false;
  for (let line = 0; line < lines.lineCount; line++) {
    const { text } = lines.lineAt(line);
    const keyword = continues ? '' : keywordOf(text);
    const element = ELEMENT_KEYWORDS.indexOf(keyword);
    continues = isContinued(text);
    if (element >= 0) textIndex.elements[element].push(line);
    else if (keyword.length > 2) {
      for (const name of namesIn(text, line)) {
        if (textIndex.names.length < MAX_NAMES) textIndex.names.push(name);
        if (name.kind === 'library' && textIndex.libraries.length < MAX_NAMES) textIndex.libraries.push(name.name);
      }
    }
    if ((line + 1) % LINES_PER_TURN !== 0) continue;
    await setImmediate();
    if (lines.version !== version) return undefined;
  }
  return textIndex;
}

const indices = new WeakMap<Lines, { version: number; textIndex: Promise<TextIndex | undefined> }>();

/** Scans each version once, a slice at a time. Undefined when the text changed meanwhile. */
export function textIndexOf(lines: Lines): Promise<TextIndex | undefined> {
  let known = indices.get(lines);
  if (known?.version !== lines.version)
    indices.set(lines, (known = { version: lines.version, textIndex: scan(lines) }));
  return known.textIndex;
}
