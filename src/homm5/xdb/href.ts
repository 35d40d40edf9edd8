import { visitElements, type XmlElement } from './xml';

export type Href =
  /** The referring element's own child. */
  | { kind: 'inline'; type: string }
  /** The child of the element with this id, in the same document. */
  | { kind: 'id'; id: string }
  | { kind: 'file'; name: string };

/** Undefined for a reference to nothing. */
export function parseHref(href = ''): Href | undefined {
  const type = /#n:inline\((\w*)/.exec(href)?.[1];
  if (type !== undefined) return { kind: 'inline', type };
  const name = href.split('#', 1)[0].trim();
  if (name !== '') return { kind: 'file', name };
  const id = /#xpointer\(id\(([^)]*)/.exec(href)?.[1];
  return id === undefined ? undefined : { kind: 'id', id };
}

const idTables = new WeakMap<XmlElement, Map<string, XmlElement>>();

export function elementWithId(root: XmlElement, id: string): XmlElement | undefined {
  let table = idTables.get(root);
  if (!table) {
    const found = new Map<string, XmlElement>();
    visitElements(root, (element) => element.id !== undefined && found.set(element.id, element));
    idTables.set(root, (table = found));
  }
  return table.get(id);
}

/** The folder under `bin` that a `uid` leads into, by the type of the element that holds it. */
const BINARY_FOLDERS = new Map([
  ['Geometry', 'Geometries'],
  ['AIGeometry', 'AIGeometries'],
  ['Skeleton', 'Skeletons'],
  ['BasicSkelAnim', 'animations'],
  ['Sound', 'Sounds'],
  ['Particle', 'effects'],
  ['AnimLight', 'Lights'],
]);

/** The game path, with its leading slash, that an element's `uid` stands for. */
export function binaryPathOf(type: string, uid: string): string | undefined {
  const folder = BINARY_FOLDERS.get(type);
  return folder && /^[\w-]+$/.test(uid) && /[^0-]/.test(uid) ? `/bin/${folder}/${uid}` : undefined;
}

/** The class that an href's fragment names. Undefined where it has none of the three forms. */
export function fragmentType(href: string): string | undefined {
  return /#(?:xpointer\((?:id\([^)]*\))?\/|n:inline\()(\w+)\)\s*$/.exec(href)?.[1];
}
