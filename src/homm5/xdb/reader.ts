import type { RecognisedFile } from '../../asset/asset';
import { countOf, type Description } from '../../asset/description';
import { AssetError } from '../../asset/diagnostics';
import type { FormatInput, FormatReader } from '../../asset/format';
import { readHeadText } from './documentHead';
import { Documents, rootNode } from './documents';
import { isSharedType, previewKind, rootElementName } from './documentTypes';
import { parseHref } from './href';
import { child, parseXml, readXmlText, visitElements, type XmlElement } from './xml';

function describeDocument(root: XmlElement): RecognisedFile {
  let referenceCount = 0;
  visitElements(root, ({ href }) => (referenceCount += Number(parseHref(href)?.kind === 'file')));
  return {
    kind: 'document',
    summary: `${root.name} · ${countOf(referenceCount, 'reference')}`,
    facts: [
      { label: 'Type', value: root.name },
      { label: 'References', value: String(referenceCount) },
    ],
    data: { type: root.name, referenceCount },
  };
}

async function peek({ source }: FormatInput): Promise<Description> {
  const head = await readHeadText(source);
  const type = rootElementName(head) ?? 'XML';
  const [tilesX, tilesY] = [/<TileX>(\d+)/, /<TileY>(\d+)/].map((pattern) => pattern.exec(head)?.[1]);
  const size = tilesX && tilesY && `${tilesX} × ${tilesY} tiles`;
  return {
    kind: previewKind(type) ?? 'document',
    summary: size ?? type,
    facts: [{ label: 'Type', value: type }, ...(size ? [{ label: 'Size', value: size }] : [])],
    data: { type },
  };
}

export const reader: FormatReader = {
  async decode(input) {
    const { root, fault } = parseXml(await readXmlText(input.source));
    if (fault) input.diagnostics.push(fault);
    const kind = previewKind(root.name);
    const documents = await Documents.for(input);
    const start = rootNode(documents.resolver.file, root);
    if (!kind || (isSharedType(root.name) && !parseHref(child(root, 'Model')?.href))) {
      await documents.reportMissing(start);
      return describeDocument(root);
    }
    if (kind === 'mesh') {
      const model = await (await import('../animation/preview')).readPreview(documents, start, input.wantsPreview);
      if (model) documents.reportProblems();
      else await documents.reportMissing(start);
      return model ?? describeDocument(root);
    }
    const map = root.name === 'AdvMapDesc' ? start : await documents.followChild(start, 'AdvMapDesc');
    if (map) return (await import('./mapDescriptor')).readMap(documents, map);
    const { message, ...details } = documents.takeProblems().at(-1) ?? { message: 'This tag names no map descriptor.' };
    throw new AssetError(message, details);
  },
  peek,
};
