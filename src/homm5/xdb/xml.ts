import { SaxesParser } from 'saxes';
import { formatBytes, formatCount } from '../../asset/description';
import { AssetError, type Diagnostic } from '../../asset/diagnostics';
import type { Vec3 } from '../../asset/model';
import { type ByteSource, readAll } from '../../io/byteSource';
import { decodeText } from '../../io/text';

/** The largest map descriptors have about 10 MB. */
export const MAX_XML_BYTES = 64_000_000;
/** The game's documents nest about 12 deep. */
const MAX_XML_DEPTH = 256;
/** The largest map descriptors have about 400,000. Each takes over 100 bytes of memory, and may take 4 in the file. */
const MAX_XML_PARTS = 2_000_000;
/** After this many faults the rest is not XML worth reading. */
const MAX_FAULTS = 50;

export interface XmlElement {
  name: string;
  /** From 1. */
  line: number;
  href: string | undefined;
  id: string | undefined;
  /** The name of an attribute that the game does not write. */
  otherAttribute: string | undefined;
  /** Trimmed. */
  text: string;
  /** Where the whole element lies in the document's text, from its `<` to past its last `>`, or 0 if it has none. */
  from: number;
  to: number;
  /** Where the href's value, or else the element's text, lies in the document's text. */
  start: number;
  end: number;
  children: XmlElement[];
}

/** Ends the parser early. Made once, since a stack trace costs as much as a small document. */
const GIVE_UP = new AssetError('');
/** Most elements are leaves, which share this. */
const NO_CHILDREN: XmlElement[] = [];

export interface XmlTree {
  root: XmlElement;
  /** The first place where the text is not well-formed. The tree then holds what could be read. */
  fault?: Diagnostic;
}

function checkSize(size: number): void {
  if (size <= MAX_XML_BYTES) return;
  throw new AssetError(`The document has ${formatBytes(size)}, and the limit is ${formatBytes(MAX_XML_BYTES)}.`);
}

export async function readXmlText(source: ByteSource): Promise<string> {
  checkSize(source.size);
  return decodeText(await readAll(source));
}

/** Entities that a document declares for itself are never expanded. */
export function parseXml(text: string): XmlTree {
  checkSize(text.length);
  const parser = new SaxesParser();
  const create = (name: string): XmlElement => {
    // The parser has read one character past the name, which may have been a line end.
    const line = parser.line - (parser.column === 0 && parser.line > 1 ? 1 : 0);
    const from = text.lastIndexOf('<', parser.position - 2);
    // Every key from the start, so that all elements have one shape.
    const [href, id, otherAttribute] = [undefined, undefined, undefined];
    return { name, line, href, id, otherAttribute, text: '', from, to: 0, start: 0, end: 0, children: NO_CHILDREN };
  };
  let partCount = 0;
  const countPart = (): void => {
    if (++partCount <= MAX_XML_PARTS) return;
    const message = `The document is over the limit of ${formatCount(MAX_XML_PARTS)} elements and attributes.`;
    throw new AssetError(message, { line: parser.line });
  };
  const top = create('');
  const open = [top];
  let current = top;
  let fault: Diagnostic | undefined;
  let faultCount = 0;

  parser.on('opentagstart', ({ name }) => {
    if (open.length > MAX_XML_DEPTH)
      throw new AssetError(`Elements nest deeper than the limit of ${MAX_XML_DEPTH}.`, { line: parser.line });
    countPart();
    const element = create(name);
    if (current.children === NO_CHILDREN) current.children = [element];
    else current.children.push(element);
    open.push((current = element));
  });
  parser.on('attribute', ({ name, value }) => {
    countPart();
    if (name === 'id') current.id = value;
    else if (name !== 'href' && name !== 'ObjectRecordID') current.otherAttribute = name;
    if (name !== 'href') return;
    current.href = value;
    current.end = parser.position - 1;
    current.start = text.lastIndexOf(text[current.end], current.end - 1) + 1;
  });
  const addText = (value: string): void => {
    const trimmed = value.trim();
    if (trimmed === '') return;
    current.text += trimmed;
    if (current.href !== undefined) return;
    current.end = parser.position - 1;
    while (text.charCodeAt(current.end - 1) <= 0x20) current.end--;
    current.start = Math.max(0, current.end - trimmed.length);
  };
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.on('closetag', () => {
    current.to = parser.position;
    if (open.length > 1) open.pop();
    current = open[open.length - 1];
  });
  parser.on('error', ({ message }) => {
    const cause = message.replace(/^\d+:\d+: /, '').replace(/\.?$/, '.');
    fault ??= { severity: 'error', message: `The XML is not well-formed: ${cause}`, line: parser.line };
    if (++faultCount > MAX_FAULTS) throw GIVE_UP;
  });

  try {
    parser.write(text).close();
  } catch (error) {
    if (error !== GIVE_UP) throw error;
  }
  const root = top.children.at(0);
  if (!root) throw new AssetError(fault?.message ?? 'The document has no root element.', { line: fault?.line });
  return { root, fault };
}

/** Direct children only: one model may hold three different `uid` elements. */
export function child(element: XmlElement | undefined, name: string): XmlElement | undefined {
  return element?.children.find((candidate) => candidate.name === name);
}

export function childText(element: XmlElement | undefined, name: string): string {
  return child(element, name)?.text ?? '';
}

export function childNumber(element: XmlElement | undefined, name: string, fallback = 0): number {
  const value = Number(childText(element, name) || fallback);
  return Number.isFinite(value) ? value : fallback;
}

export function childFlag(element: XmlElement | undefined, name: string): boolean {
  return /^(true|1)$/i.test(childText(element, name));
}

export function childItems(element: XmlElement | undefined, name: string): XmlElement[] {
  return child(element, name)?.children.filter((item) => item.name === 'Item') ?? [];
}

export function vectorOf(element: XmlElement | undefined): Vec3 {
  return [childNumber(element, 'x'), childNumber(element, 'y'), childNumber(element, 'z')];
}

/** In document order. */
export function visitElements(
  element: XmlElement,
  visit: (element: XmlElement, parent?: XmlElement) => void,
  parent?: XmlElement,
): void {
  visit(element, parent);
  for (const inner of element.children) visitElements(inner, visit, element);
}
