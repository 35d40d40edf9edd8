// What can be told of a document without parsing it. Its root element gives its type; its name does not.

/** A root element stands within this many characters of the start. */
export const ROOT_SEARCH_LENGTH = 1024;

/** The name of the root element, from the start of a document's text. */
export function rootElementName(head: string): string | undefined {
  return /<([a-z_][\w.:-]*)/i.exec(head.includes('<!--') ? head.replace(/<!--.*?(-->|$)/gs, '') : head)?.[1];
}

export const isSharedType = (type: string): boolean => type.endsWith('Shared');

const MODEL_TYPES = ['Model', 'Geometry', 'Character', 'CreatureVisual', 'AnimSet', 'BasicSkelAnim'];

/** What a preview of this type of document shows, if anything. */
export function previewKind(type = ''): 'mesh' | 'map' | undefined {
  if (type === 'AdvMapDesc' || type === 'AdvMapDescTag') return 'map';
  return MODEL_TYPES.includes(type) || isSharedType(type) ? 'mesh' : undefined;
}
