// Documents as the game's editor writes them.

/** An element's own text, to be written as it is. */
export class VerbatimXml {
  constructor(readonly text: string) {}
}

/** An array is a list of `Item` elements. Of an object, `href` and `id` are attributes and the rest are children. */
export type XmlContent = string | number | boolean | VerbatimXml | XmlContent[] | XmlFields;
export interface XmlFields {
  [name: string]: XmlContent | undefined;
}

const GAME_LINE_END = '\r\n';
const ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&apos;' };

/** Control characters become spaces, since XML has no way to write them. */
export function escapeText(text: string, quote = '"'): string {
  return text.replace(/[&<>"']|[^\P{Cc}\t\r\n]/gu, (found) =>
    /["']/.test(found) && found !== quote ? found : (ESCAPES[found] ?? ' '),
  );
}

/** C's `%g` with an exponent of three digits. A whole number is written whole, since it may be an integer field's. */
export function formatFloat(value: number): string {
  if (Number.isSafeInteger(value)) return String(value);
  const [digits, exponent] = value.toExponential(5).split('e');
  if (Number(exponent) >= -4 && Number(exponent) < 6) return String(Number(value.toPrecision(6)));
  return `${Number(digits)}e${exponent[0]}${exponent.slice(1).padStart(3, '0')}`;
}

/** From its `<` to its last `>`. @param indent That of the line on which it starts. */
export function printElement(name: string, content: XmlContent, indent = '', lineEnd = GAME_LINE_END): string {
  if (content instanceof VerbatimXml) return content.text;
  if (typeof content !== 'object') {
    const text = typeof content === 'number' ? formatFloat(content) : escapeText(String(content), '');
    return text === '' ? `<${name}/>` : `<${name}>${text}</${name}>`;
  }
  let [attributes, inner] = ['', ''];
  const entries = Array.isArray(content) ? content.map((item) => ['Item', item] as const) : Object.entries(content);
  for (const [key, value] of entries) {
    if (value === undefined) continue;
    if ((key === 'href' || key === 'id') && typeof value === 'string') attributes += ` ${key}="${escapeText(value)}"`;
    else inner += `${lineEnd}${indent}\t${printElement(key, value, `${indent}\t`, lineEnd)}`;
  }
  return inner === '' ? `<${name}${attributes}/>` : `<${name}${attributes}>${inner}${lineEnd}${indent}</${name}>`;
}

export function printDocument(type: string, content: XmlContent): string {
  return ['<?xml version="1.0" encoding="UTF-8"?>', printElement(type, content), ''].join(GAME_LINE_END);
}
