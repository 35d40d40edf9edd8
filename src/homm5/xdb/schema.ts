// The user's types.xml, which declares what each kind of document may hold.
import { LRUCache } from 'lru-cache';
import { AssetError, toDiagnostic } from '../../asset/diagnostics';
import { type FileSystem, withSource } from '../../io/fileSystem';
import { cachedByVersion, type Versioned } from '../../io/versions';
import type { Resolver } from '../resolver/resolver';
import type { XmlContent, XmlFields } from './write';
import { child, childItems, childNumber, childText, parseXml, readXmlText, type XmlElement } from './xml';

export const SCHEMA_NAME = 'types.xml';
export const NO_SCHEMA = `No ${SCHEMA_NAME} was found, so documents are not compared with the game’s types. The game has one in data/data.pak, and some mods bring their own: name the game folder, or put the file at the top of your mod.`;

export interface StructType {
  kind: 'struct';
  name: string;
  /** In order, the base's first. */
  fields: Map<string, Field>;
  base?: StructType;
  /** No document or inline object has this type itself. */
  isAbstract: boolean;
}

export interface EnumType {
  kind: 'enum';
  name: string;
  /** In order. */
  members: Set<string>;
  /** Mods add members to it: creatures, spells and the like. */
  isOpen: boolean;
}

export type FieldType =
  /** A `path` is the href of a plain file. Nothing is known of what an `unknown` holds. */
  | { kind: 'int' | 'float' | 'bool' | 'guid' | 'string' | 'path' | 'unknown' }
  | EnumType
  | StructType
  | { kind: 'array'; item: Field }
  /** The href of a document of this class, or of one derived from it. */
  | { kind: 'ref'; target: StructType };

export interface Field {
  name: string;
  type: FieldType;
  description: string;
  /** As the schema spells it. */
  default?: string;
  min?: number;
  max?: number;
  minItems: number;
  maxItems?: number;
  isHidden: boolean;
  isReadOnly: boolean;
}

export interface Schema {
  /** The types that a root or an inline object may have. */
  classes: Map<string, StructType>;
}

const SIMPLE_KINDS = new Map<string, 'int' | 'float' | 'bool' | 'guid' | 'string'>([
  ...(['int', 'float', 'bool', 'guid', 'string'] as const).map((kind) => [kind, kind] as const),
  ['wstring', 'string'],
]);
/** Beside the enums that index one of the game's tables. */
const OPEN_ENUMS = ['HeroSpecialization', 'ArtifactSetEffect'];
/** The game's types nest about 12 deep, but a struct could be declared to hold itself. */
const MAX_DEPTH = 64;
/** The largest default document has about 3,000 elements. */
const MAX_DEFAULT_ELEMENTS = 100_000;
/** A constraint's `Type` when its `Max` counts too. */
const BOTH_ENDS = 2;

const dataOf = (element: XmlElement | undefined): XmlElement | undefined => child(element, '__ObjectData');
const kindOf = (item: XmlElement | undefined): string =>
  childText(item, 'Type').replace('TYPE_TYPE_', '').toLowerCase();

export function parseSchema(text: string): Schema {
  const { root, fault } = parseXml(text);
  if (fault) throw new AssetError(fault.message, { line: fault.line });
  const declared = new Map(childItems(root, 'SharedClasses').map((item) => [childText(item, '__ServerPtr'), item]));
  if (declared.size === 0) throw new AssetError('It declares no types in Base/SharedClasses.', { line: root.line });
  const tables = childItems(root, 'Tables').map((table) => childItems(table, 'EnumEntries').at(0)?.text);
  // Structs come first and empty, since they refer to one another in circles.
  const structs = new Map<string, StructType>();
  const enums = new Map<string, EnumType>();
  const classes: Schema['classes'] = new Map();
  for (const [pointer, item] of declared) {
    const [kind, name] = [kindOf(item), childText(item, 'TypeName')];
    if (kind === 'enum') {
      const members = new Set(childItems(item, 'Entries').map((entry) => childText(entry, 'Name')));
      const isOpen = OPEN_ENUMS.includes(name) || tables.some((first) => first !== undefined && members.has(first));
      enums.set(pointer, { kind, name, members, isOpen });
    } else if (kind === 'class' || kind === 'struct') {
      const type: StructType = {
        kind: 'struct',
        name,
        fields: new Map(),
        isAbstract: childText(item, 'TypeID') === '-1',
      };
      structs.set(pointer, type);
      if (kind === 'class') classes.set(name, type);
    }
  }

  const typeAt = (pointer: string, isPath: boolean, depth: number): FieldType => {
    const item = declared.get(pointer);
    const kind = kindOf(item);
    const [itemField, target] = [child(item, 'Field'), structs.get(childText(item, 'RefType'))];
    if (kind === 'array' && itemField && depth < MAX_DEPTH)
      return { kind, item: { ...fieldOf(itemField, depth + 1), name: 'Item' } };
    if (kind === 'ref' && target) return { kind, target };
    const simple = SIMPLE_KINDS.get(kind) ?? 'unknown';
    return structs.get(pointer) ?? enums.get(pointer) ?? { kind: simple === 'string' && isPath ? 'path' : simple };
  };
  const fieldOf = (element: XmlElement, depth = 0): Field => {
    const keys = childItems(dataOf(child(element, 'Attributes')), 'Attributes').map((item) => childText(item, 'Key'));
    const limits = dataOf(childItems(element, 'Constraints').at(0));
    return {
      name: childText(element, 'Name'),
      type: typeAt(childText(element, 'Type'), keys.includes('filepath'), depth),
      description: childText(element, 'Description'),
      default: child(child(element, 'DefaultValue'), 'Data')?.text,
      min: child(limits, 'Min') && childNumber(limits, 'Min'),
      max: childNumber(limits, 'Type') === BOTH_ENDS ? childNumber(limits, 'Max') : undefined,
      minItems: Math.max(0, childNumber(limits, 'MinElements')),
      maxItems: Math.max(0, childNumber(limits, 'MaxElements')) || undefined,
      isHidden: keys.includes('hidden'),
      isReadOnly: keys.includes('readonly'),
    };
  };
  const filled = new Set<string>();
  const fill = (pointer: string, depth = 0): StructType | undefined => {
    const type = structs.get(pointer);
    if (!type || filled.has(pointer)) return type;
    if (depth > MAX_DEPTH) throw new AssetError(`The type ${type.name} is derived from itself.`);
    type.base = fill(childText(declared.get(pointer), 'BaseType'), depth + 1);
    const own = childItems(declared.get(pointer), 'Fields').map((item) => fieldOf(item));
    type.fields = new Map([...(type.base?.fields.values() ?? []), ...own].map((field) => [field.name, field]));
    filled.add(pointer);
    return type;
  };
  for (const pointer of structs.keys()) fill(pointer);
  return { classes };
}

const schemas = new WeakMap<FileSystem, LRUCache<string, Versioned<Schema>>>();

/** The schema that wins for the resolver's file. One that cannot be read is named in the resolver's diagnostics. */
export async function schemaOf(resolver: Resolver): Promise<Schema | undefined> {
  const { files, diagnostics } = resolver.input;
  const path = (await resolver.find(`/${SCHEMA_NAME}`))?.path;
  if (path === undefined) return undefined;
  const cache = schemas.get(files) ?? new LRUCache({ max: 4 });
  schemas.set(files, cache);
  try {
    const read = async (): Promise<Schema> => parseSchema(await withSource(files, path, readXmlText));
    return await cachedByVersion(cache, path, await files.stat(path), read);
  } catch (error) {
    const cause = toDiagnostic(error);
    diagnostics.push({ ...cause, file: path, message: `${SCHEMA_NAME} cannot be used. ${cause.message}` });
    return undefined;
  }
}

export function derivesFrom(type: StructType | undefined, base: StructType): boolean {
  return type !== undefined && (type === base || derivesFrom(type.base, base));
}

/** What the game's editor gives to a new field, or to a new object of a class. */
export function defaultContent(of: StructType): XmlFields;
export function defaultContent(of: Field): XmlContent;
export function defaultContent(of: Field | StructType): XmlContent {
  let count = 0;
  const contentOf = (type: FieldType, field: Field | undefined, depth: number): XmlContent => {
    if (depth > MAX_DEPTH || (count += 1 + (field?.minItems ?? 0)) > MAX_DEFAULT_ELEMENTS)
      throw new AssetError(`In ${SCHEMA_NAME}, ${of.name} holds itself or is too large.`);
    const inside = (inner: Field): XmlContent => contentOf(inner.type, inner, depth + 1);
    switch (type.kind) {
      case 'struct':
        return Object.fromEntries([...type.fields].map(([name, inner]) => [name, inside(inner)]));
      case 'array':
        return Array.from({ length: field?.minItems ?? 0 }, () => inside(type.item));
      case 'path':
        return { href: field?.default ?? '' };
      case 'enum':
        return field?.default || ([...type.members].at(0) ?? '');
      case 'int':
      case 'float':
        return Number(field?.default) || 0;
      case 'bool':
        return /^(true|1)$/i.test(field?.default ?? '');
      default:
        return type.kind === 'string' ? (field?.default ?? '') : '';
    }
  };
  return 'kind' in of ? contentOf(of, undefined, 0) : contentOf(of.type, of, 0);
}
