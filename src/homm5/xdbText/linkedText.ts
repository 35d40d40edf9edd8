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
  href: Href;
  /** The target is not expected to exist, so its absence is no problem. */
  isOptional: boolean;
}

/** The artist's own files, which are never shipped. */
const SOURCE_ELEMENT = /^(Src|Exp)[A-Z]/;
/** The types whose `uid` is known for certain to name a file. */
const BINARY_TYPES = /^(Geometry|AIGeometry|Skeleton|BasicSkelAnim)$/;

function linkOf(element: XmlElement, parent?: XmlElement): TextLink | undefined {
  const href = parseHref(element.href);
  if (href) return { element, href, isOptional: SOURCE_ELEMENT.test(element.name) };
  const name = element.name === 'uid' && parent && binaryPathOf(parent.name, element.text);
  return name ? { element, href: { kind: 'file', name }, isOptional: !BINARY_TYPES.test(parent.name) } : undefined;
}

export class LinkedText {
  readonly tree: XmlTree;
  /** In document order. */
  readonly links: TextLink[] = [];
  private readonly lineStarts = [0];

  constructor(readonly text: string) {
    this.tree = parseXml(text);
    visitElements(this.tree.root, (element, parent) => {
      const link = linkOf(element, parent);
      if (link) this.links.push(link);
    });
    for (const lineEnd = /\r\n?|\n/g; lineEnd.test(text);) this.lineStarts.push(lineEnd.lastIndex);
  }

  rangeOf({ element }: TextLink): TextRange {
    return { start: this.positionOf(element.start), end: this.positionOf(element.end) };
  }

  linkAt({ line, character }: TextPosition): TextLink | undefined {
    const offset = this.lineStarts[line] + character;
    return this.links.find(({ element }) => element.start <= offset && offset <= element.end);
  }

  private positionOf(offset: number): TextPosition {
    let [low, high] = [0, this.lineStarts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.lineStarts[middle] <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low, character: offset - this.lineStarts[low] };
  }
}
