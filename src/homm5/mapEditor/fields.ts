// The values that the property panel shows and sets. Without a `types.xml`, they are the elements that are there.
import { AssetError } from '../../asset/diagnostics';
import { defaultContent, type Field, type FieldType, type StructType } from '../xdb/schema';
import { insertElements, setText, spliced } from '../xdb/splice';
import { formatFloat, type XmlContent } from '../xdb/write';
import { child, type XmlElement } from '../xdb/xml';
import type { FieldPath, Fields, SimpleField } from './messages';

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
const NOT_FIELDS = /^(Floor|objects|tiles|TileX|TileY|HasSurface)$/;

const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;

function kindOf({ name, text }: XmlElement): SimpleField['kind'] | undefined {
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
};

/** Each child of an element or of its type, with the step to it. */
function partsOf(element: XmlElement | undefined, type: FieldType | undefined): [FieldPath[0], XmlElement?, Field?][] {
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

export function listFields(root: XmlElement, rootType: StructType | undefined): Fields {
  const result: Fields = { fields: [], enums: {} };
  const visit = (path: FieldPath, element: XmlElement | undefined, field: Field | undefined): void => {
    if (element?.href !== undefined || field?.isHidden || field?.isReadOnly || path.length > MAX_FIELD_DEPTH) return;
    if (path.length === 1 && NOT_FIELDS.test(String(path[0]))) return;
    const type = field?.type;
    if (type?.kind === 'struct' || element?.children.length)
      return partsOf(element, type).forEach(([step, inner, declared]) => visit([...path, step], inner, declared));
    const kind = type ? SIMPLE_KINDS[type.kind] : element && kindOf(element);
    if (!kind) return;
    const enumName = kind !== 'enum' ? undefined : type?.kind === 'enum' ? type.name : element?.name;
    if (enumName) result.enums[enumName] ??= type?.kind === 'enum' ? [...type.members] : STOCK_ENUMS[enumName];
    const value = element?.text ?? (defaultContent(field!) as string | number | boolean).toString();
    result.fields.push({ path, value, kind, enumName, description: field?.description || undefined });
  };
  for (const [step, inner, field] of partsOf(root, rootType)) visit([step], inner, field);
  return result;
}

function checkedValue({ kind, path, enumName = '' }: SimpleField, { enums }: Fields, typed: string): string {
  const value = typed.trim();
  const refuse = (wanted: string): AssetError => new AssetError(`${path.at(-1)} must be ${wanted}, not “${value}”.`);
  // Much of the world types a decimal comma, but 10,000 may as well mean ten thousand.
  if ((kind === 'int' || kind === 'float') && /^[-+]?[1-9]\d*,\d{3}$/.test(value))
    throw refuse('a number without a comma');
  const number = NUMBER.test(value.replace(',', '.')) ? Number(value.replace(',', '.')) : NaN;
  if (kind === 'int' && number !== (number | 0)) throw refuse('a whole number');
  if (kind === 'float' && !Number.isFinite(Math.fround(number))) throw refuse('a number');
  if (kind === 'bool' && !/^(true|false)$/.test(value)) throw refuse('true or false');
  if (kind === 'enum' && !enums[enumName].includes(value)) throw refuse('one of its list');
  if (/\p{Cc}/u.test(value)) throw refuse('one line of text');
  return kind === 'int' || kind === 'float' ? formatFloat(number) : value;
}

/** An element that is missing is inserted where its type has it. */
export function withField(
  text: string,
  root: XmlElement,
  rootType: StructType | undefined,
  path: FieldPath,
  typed: string,
): string {
  const all = listFields(root, rootType);
  const wanted = all.fields.find((field) => field.path.join() === path.join());
  if (!wanted) throw new AssetError(`There is no field ${path.join('/')} to set.`);
  const value = checkedValue(wanted, all, typed);
  let [element, type]: [XmlElement, FieldType | undefined] = [root, rootType];
  for (const [depth, step] of path.entries()) {
    const parts = partsOf(element, type);
    const place = parts.findIndex(([name]) => name === step);
    const [, inner, field] = parts[place];
    if (!inner) {
      const content = path.slice(depth + 1).reduceRight<XmlContent>((held, name) => ({ [name]: held }), value);
      const next = parts.slice(place).find(([, later]) => later)?.[1];
      return spliced(text, [insertElements(text, element, [[String(step), content]], next)]);
    }
    [element, type] = [inner, field?.type];
  }
  return spliced(text, [setText(text, element, value)]);
}
