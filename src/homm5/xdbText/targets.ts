// Where the links of a text lead.
import { textExcerpt } from '../../viewers/archive/excerpt';
import { withoutMarkup } from '../mod/gameText';
import { type RankedCopy, rankCopies } from '../resolver/copies';
import type { Resolver } from '../resolver/resolver';
import { type Documents, rootNode, type XdbNode } from '../xdb/documents';
import { previewKind } from '../xdb/documentTypes';
import { elementWithId } from '../xdb/href';
import { textureOf } from '../xdb/materials';
import { child, type XmlElement } from '../xdb/xml';
import type { LinkedText, TextLink, TextPosition, TextRange } from './linkedText';
import { hasDocumentName } from '../xdb/documentName';

/** Past this many links, targets are found on a click, and links to the very next line are left out. */
const MAX_EAGER_LINKS = 2000;

export interface LinkTarget {
  path: string;
  /** From 1, for a place in the same document. */
  line?: number;
}

export interface LinkList {
  /** Start line, start character, end line and end character of each link. */
  ranges: Uint32Array;
  /** By link, where they were looked for. */
  targets: (LinkTarget | null)[];
}

export interface LinkDetails {
  range: TextRange;
  /** The file or the element that the link names. */
  name: string;
  isFile: boolean;
  isOptional: boolean;
  target?: LinkTarget;
}

export interface LinkPreview extends LinkDetails {
  /** The file whose picture and facts stand for the target: a `Texture` document's is its DDS. */
  previewPath?: string;
  excerpt?: string;
  copies: RankedCopy[];
}

function elementOf({ tree }: LinkedText, { href, element }: TextLink): XmlElement | undefined {
  if (href.kind === 'file') return undefined;
  return (href.kind === 'id' ? elementWithId(tree.root, href.id) : element)?.children.at(0);
}

async function targetOf(resolver: Resolver, text: LinkedText, link: TextLink): Promise<LinkTarget | undefined> {
  const element = elementOf(text, link);
  if (element) return { path: resolver.file.path, line: element.line };
  const file = link.href.kind === 'file' ? await resolver.find(link.href.name) : undefined;
  return file && { path: file.path };
}

function nameOf({ href }: TextLink): string {
  if (href.kind === 'file') return href.name;
  return href.kind === 'id' ? `The element with the id ${href.id}` : `The inline ${href.type}`;
}

export async function listLinks(resolver: Resolver, text: LinkedText): Promise<LinkList> {
  const isEager = text.links.length <= MAX_EAGER_LINKS;
  const links = isEager ? text.links : text.links.filter(({ href }) => href.kind !== 'inline');
  const list: LinkList = { ranges: new Uint32Array(links.length * 4), targets: [] };
  for (const [index, link] of links.entries()) {
    const { start, end } = text.rangeOf(link);
    list.ranges.set([start.line, start.character, end.line, end.character], index * 4);
    if (isEager) list.targets.push((await targetOf(resolver, text, link)) ?? null);
  }
  return list;
}

export async function linkDetails(resolver: Resolver, text: LinkedText, link: TextLink): Promise<LinkDetails> {
  const { href, isOptional } = link;
  const target = await targetOf(resolver, text, link);
  return { range: text.rangeOf(link), name: nameOf(link), isFile: href.kind === 'file', isOptional, target };
}

async function pictureOf(documents: Documents, node: XdbNode): Promise<string | undefined> {
  const { element, root, file } = node;
  if (element === root && previewKind(element.name)) return file.path;
  const direct =
    (await documents.fileOf(node, 'DestName', 'texture')) ??
    (await documents.fileOf(node, 'Shared', 'document')) ??
    (await documents.binaryOf(node, 'file'));
  if (direct) return direct.path;
  const texture = child(element, 'Texture') && (await textureOf(documents, node))?.path;
  return texture ?? (element === root ? file.path : undefined);
}

export async function previewLink(
  documents: Documents,
  text: LinkedText,
  position: TextPosition,
): Promise<LinkPreview | undefined> {
  const link = text.linkAt(position);
  if (!link) return undefined;
  const { resolver, input } = documents;
  const details = await linkDetails(resolver, text, link);
  if (link.href.kind !== 'file') {
    const element = elementOf(text, link);
    const node = element && { ...rootNode(resolver.file, text.tree.root), element };
    return { ...details, copies: [], previewPath: node && (await pictureOf(documents, node)) };
  }
  const file = await resolver.find(link.href.name);
  if (!file) return { ...details, copies: [] };
  const node = hasDocumentName(file.path) ? await documents.load(file) : undefined;
  const excerpt = await textExcerpt(input.files, file.path);
  return {
    ...details,
    copies: await rankCopies(resolver, file.gamePath),
    previewPath: node ? await pictureOf(documents, node) : file.path,
    excerpt: excerpt && /\.txt$/i.test(file.path) ? withoutMarkup(excerpt) : excerpt,
  };
}
