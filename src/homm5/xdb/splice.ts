// Edits of a document's text that leave every other character, and so its line ends and comments, as they are.
import { AssetError } from '../../asset/diagnostics';
import { escapeText, printElement, type XmlContent } from './write';
import { parseXml, type XmlElement } from './xml';

export interface Splice {
  from: number;
  to: number;
  text: string;
}

/** The splices do not overlap. Those at one place keep their order. */
export function spliced(text: string, splices: readonly Splice[]): string {
  let [result, at] = ['', 0];
  for (const splice of splices.toSorted((a, b) => a.from - b.from)) {
    result += text.slice(at, splice.from) + splice.text;
    at = splice.to;
  }
  return result + text.slice(at);
}

/** Only text that is written back to the same bytes may be edited. */
export function parseExactly(path: string, bytes: Uint8Array): { text: string; root: XmlElement } {
  const text = new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes);
  if (Buffer.compare(Buffer.from(text), bytes) !== 0) {
    const line = text.slice(0, text.indexOf('\uFFFD')).split('\n').length;
    throw new AssetError('It is not UTF-8, which the game expects. Save it as UTF-8 to edit it.', { file: path, line });
  }
  const { root, fault } = parseXml(text);
  if (fault) throw new AssetError(fault.message, { ...fault, file: path });
  return { text, root };
}

export const lineEndOf = (text: string): string => /\r?\n/.exec(text)?.[0] ?? '\n';

export function startTagOf(text: string, { from }: XmlElement): string {
  const tag = /<(?:[^>"']|"[^"]*"|'[^']*')*>/y;
  tag.lastIndex = from;
  return tag.exec(text)?.[0] ?? '';
}

/** Where the white space before a place begins. */
function spaceBefore(text: string, at: number): number {
  while (at > 0 && /[ \t\r\n]/.test(text[at - 1])) at--;
  return at;
}

export function indentOf(text: string, { from }: XmlElement): string {
  return /[ \t]*$/.exec(text.slice(spaceBefore(text, from), from))?.[0] ?? '';
}

/** Puts markup in place of all that the element holds. */
export function setContent(text: string, element: XmlElement, markup: string): Splice {
  const start = startTagOf(text, element).replace(/\s*\/?>$/, '');
  return { from: element.from, to: element.to, text: markup ? `${start}>${markup}</${element.name}>` : `${start}/>` };
}

export function setText(text: string, element: XmlElement, value: string): Splice {
  const { start, end } = element;
  const isPlain = value !== '' && element.text !== '' && text.slice(start, end) === element.text;
  return isPlain
    ? { from: start, to: end, text: escapeText(value, '') }
    : setContent(text, element, escapeText(value, ''));
}

/** Adds children on lines of their own: in front of `before`, or else last. */
export function insertElements(
  text: string,
  parent: XmlElement,
  elements: readonly [name: string, content: XmlContent][],
  before?: XmlElement,
): Splice {
  const [lineEnd, last] = [lineEndOf(text), parent.children.at(-1)];
  const indent = last ? indentOf(text, last) : `${indentOf(text, parent)}\t`;
  const lines = elements.map(([name, content]) => lineEnd + indent + printElement(name, content, indent, lineEnd));
  if (startTagOf(text, parent).endsWith('/>'))
    return setContent(text, parent, lines.join('') + lineEnd + indentOf(text, parent));
  const at = spaceBefore(text, before?.from ?? text.lastIndexOf('<', parent.to - 1));
  return { from: at, to: at, text: lines.join('') };
}

/** With the line that it stood on. */
export function removeElement(text: string, { from, to }: XmlElement): Splice {
  return { from: spaceBefore(text, from), to, text: '' };
}
