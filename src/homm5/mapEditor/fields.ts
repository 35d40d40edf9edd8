// The values that the property panel shows. Without a `types.xml`, they are the elements that are there.
import { parseHref } from '../xdb/href';
import { defaultContent, type Field, type FieldType, type StructType } from '../xdb/schema';
import { child, type XmlElement } from '../xdb/xml';
import type { FieldPath, Fields, ListField, SimpleField } from './messages';

/** The game's objectives nest 10 deep. A type could be declared to hold itself. */
const MAX_FIELD_DEPTH = 12;

const PLAYER_COUNT = 8;
const COLOURS = ['NEUTRAL', 'RED', 'BLUE', 'GREEN', 'YELLOW', 'ORANGE', 'TEAL', 'PURPLE', 'BROWN'];

/** The lists that a map needs in order to start, by their field's name. */
const STOCK_ENUMS: Record<string, string[]> = {
  PlayerID: ['PLAYER_NONE', ...Array.from({ length: PLAYER_COUNT }, (_, index) => `PLAYER_${index + 1}`)],
  Colour: COLOURS.map((colour) => `PCOLOR_${colour}`),
};

/** The editor's own tools change these, or they are bound to the terrains. */
const NOT_FIELDS = /^(Floor|objects|tiles|TileX|TileY|HasSurface|(Ground|Underground)TerrainFileName)$/;

/** The game numbers their items, so their length is fixed. A `types.xml` says the same. */
const FIXED_LISTS = /^(players|moons|ScenarioInformation|PlayerSpecific)$/;

/** The game's types leave this one open. */
const ARMY_SLOTS = 7;

export const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;

function kindOf({ name, text, href }: XmlElement): SimpleField['kind'] | undefined {
  if (href !== undefined) return 'reference';
  if (Object.hasOwn(STOCK_ENUMS, name)) return 'enum';
  if (/^(true|false)$/.test(text)) return 'bool';
  if (name === 'Name' || name === 'FunctionName') return 'text';
  if (text === '') return undefined;
  return NUMBER.test(text) ? 'float' : 'text';
}

const SIMPLE_KINDS: Partial<Record<FieldType['kind'], SimpleField['kind']>> = {
  int: 'int',
  float: 'float',
  bool: 'bool',
  enum: 'enum',
  string: 'text',
  ref: 'reference',
  path: 'reference',
};

/** Each child of an element or of its type, with the step to it. */
export function partsOf(
  element: XmlElement | undefined,
  type: FieldType | undefined,
): [FieldPath[0], XmlElement?, Field?][] {
  // Of an element that is given twice, the first counts.
  const children =
    element?.children.filter((inner) => inner.name === 'Item' || inner === child(element, inner.name)) ?? [];
  if (type?.kind === 'struct') {
    const unknown = children.filter(({ name }) => !type.fields.has(name));
    return [
      ...[...type.fields].map(([name, field]): [string, XmlElement?, Field?] => [name, child(element, name), field]),
      ...unknown.map((inner): [string, XmlElement] => [inner.name, inner]),
    ];
  }
  const item = type?.kind === 'array' ? type.item : undefined;
  let itemCount = 0;
  return children.map((inner) => (inner.name === 'Item' ? [itemCount++, inner, item] : [inner.name, inner]));
}

/** Other places may refer to such an element, so it is neither copied nor removed as part of a list. */
const holdsId = ({ id, children }: XmlElement): boolean => id !== undefined || children.some(holdsId);

function listOf(path: FieldPath, element: XmlElement | undefined, field: Field | undefined): ListField | undefined {
  const items = element?.children.filter(({ name }) => name === 'Item') ?? [];
  if (field ? field.type.kind !== 'array' : items.length === 0) return undefined;
  const isFree = !FIXED_LISTS.test(String(path.at(-1))) && !items.some(holdsId);
  const { minItems = 0, maxItems = path.at(-1) === 'armySlots' ? ARMY_SLOTS : Infinity } = field ?? {};
  const count = items.length;
  return { path, count, canAdd: isFree && count < maxItems, canRemove: isFree && count > minItems };
}

export function listFields(root: XmlElement, rootType: StructType | undefined): Fields {
  const result: Fields = { fields: [], lists: [], enums: {} };
  const visit = (path: FieldPath, element: XmlElement | undefined, field: Field | undefined): void => {
    if (field?.isHidden || field?.isReadOnly || path.length > MAX_FIELD_DEPTH) return;
    if (parseHref(element?.href)?.kind === 'inline' || (path.length === 1 && NOT_FIELDS.test(String(path[0])))) return;
    const type = field?.type;
    const list = listOf(path, element, field);
    if (list) result.lists.push(list);
    if (type?.kind === 'struct' || element?.children.length)
      return partsOf(element, type).forEach(([step, inner, declared]) => visit([...path, step], inner, declared));
    const kind = type ? SIMPLE_KINDS[type.kind] : element && kindOf(element);
    if (!kind) return;
    const description = field?.description || undefined;
    if (kind === 'reference') {
      const declared = type?.kind === 'ref' ? type.target.name : undefined;
      const className = path.join() === 'Shared' ? `${root.name}Shared` : declared;
      return void result.fields.push({ path, value: element?.href ?? '', kind, className, description });
    }
    const enumName = kind !== 'enum' ? undefined : type?.kind === 'enum' ? type.name : element?.name;
    if (enumName) result.enums[enumName] ??= type?.kind === 'enum' ? [...type.members] : STOCK_ENUMS[enumName];
    const value = element?.text ?? (defaultContent(field!) as string | number | boolean).toString();
    result.fields.push({ path, value, kind, enumName, description });
  };
  for (const [step, inner, field] of partsOf(root, rootType)) visit([step], inner, field);
  return result;
}
