// The references in a document's text, with their places.
import { binaryPathOf, type Href, parseHref } from '../xdb/href';
import { parseXml, visitElements, type XmlElement, type XmlTree } from '../xdb/xml';

/** From 0, as an editor counts. */
export interface TextPosition {
  line: number;
  character: number;
}

export interface TextRange {
  start: TextPosition;
  end: TextPosition;
}

export interface TextLink {
  element: XmlElement;
  parent?: XmlElement;
  href: Href;
  /** The target is not expected to exist, so its absence is no problem. */
  isOptional: boolean;
}

/** The artist's own files, which are never shipped. */
const SOURCE_ELEMENT = /^((Src|Exp)[A-Z]|IconFile$)/;
/** The types whose `uid` is known for certain to name a file. */
const BINARY_TYPES = /^(Geometry|AIGeometry|Skeleton|BasicSkelAnim)$/;

function linkOf(element: XmlElement, parent?: XmlElement): TextLink | undefined {
  const href = element.href && parseHref(element.href);
  if (href) return { element, parent, href, isOptional: SOURCE_ELEMENT.test(element.name) };
  const name = element.name === 'uid' && parent && binaryPathOf(parent.name, element.text);
  return name
    ? { element, parent, href: { kind: 'file', name }, isOptional: !BINARY_TYPES.test(parent.name) }
    : undefined;
}

/** In document order. */
export function linksIn(root: XmlElement): TextLink[] {
  const links: TextLink[] = [];
  visitElements(root, (element, parent) => {
    const link = linkOf(element, parent);
    if (link) links.push(link);
  });
  return links;
}

function lineStartsOf(text: string): Uint32Array {
  const lineEnd = /\r\n?|\n/g;
  let count = 1;
  while (lineEnd.test(text)) count++;
  const starts = new Uint32Array(count);
  for (let line = 1; lineEnd.test(text); line++) starts[line] = lineEnd.lastIndex;
  return starts;
}

export class LinkedText {
  readonly tree: XmlTree;
  readonly links: TextLink[];
  private readonly lineStarts: Uint32Array;

  constructor(readonly text: string) {
    this.tree = parseXml(text);
    this.links = linksIn(this.tree.root);
    this.lineStarts = lineStartsOf(text);
  }

  rangeOf({ element }: TextLink): TextRange {
    return { start: this.positionOf(element.start), end: this.positionOf(element.end) };
  }

  linkAt({ line, character }: TextPosition): TextLink | undefined {
    const offset = this.lineStarts[line] + character;
    return this.links.find(({ element }) => element.start <= offset && offset <= element.end);
  }

  positionOf(offset: number): TextPosition {
    let [low, high] = [0, this.lineStarts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.lineStarts[middle] <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low, character: offset - this.lineStarts[low] };
  }
}
