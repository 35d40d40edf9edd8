/** "Spruce_1" for "/MapObjects/Spruce_1.(AdvMapStaticShared).xdb#xpointer(/AdvMapStaticShared)". */
export function documentName(href: string): string {
  const file = href.split('#')[0].split(/[\\/]/).at(-1) ?? '';
  return file.replace(/\.xdb$/i, '').replace(/\.\(\w+\)$/, '');
}

export const hasDocumentName = (path: string): boolean => /\.xdb$/i.test(path);
