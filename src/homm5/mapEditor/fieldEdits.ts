// What the property panel does to the text of an object or of the map.
import { AssetError } from '../../asset/diagnostics';
import { defaultContent, type Field, type StructType } from '../xdb/schema';
import { insertElements, removeElement, setText, type Splice, spliced, startTagOf } from '../xdb/splice';
import { escapeText, formatFloat, VerbatimXml, type XmlContent } from '../xdb/write';
import type { XmlElement } from '../xdb/xml';
import { listFields, NUMBER, partsOf } from './fields';
import type { FieldPath, Fields, SimpleField } from './messages';

/** An object or the map: its text, the element in it that holds the fields, and that element's class. */
export interface Owner {
  text: string;
  root: XmlElement;
  type?: StructType;
}

/** Where a path leads. */
interface Place {
  element?: XmlElement;
  field?: Field;
  /** For an element that is missing. It goes where its type has it. */
  insert(content: XmlContent): Splice;
}

function placeOf(owner: Owner, path: FieldPath): Place {
  const outer = path.length > 1 ? placeOf(owner, path.slice(0, -1)) : undefined;
  const [parent, step] = [outer ? outer.element : owner.root, path.at(-1)!];
  const parts = partsOf(parent, outer ? outer.field?.type : owner.type);
  const at = parts.findIndex(([name]) => name === step);
  const next = parts.slice(at).find(([, later]) => later)?.[1];
  const [, element, field] = parts[at];
  const insert: Place['insert'] = (content) =>
    parent ? insertElements(owner.text, parent, [[String(step), content]], next) : outer!.insert({ [step]: content });
  return { element, field, insert };
}

const isAt = (path: FieldPath) => (one: { path: FieldPath }) => one.path.join() === path.join();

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

/** The field at a path, and the typed value in the form that the file takes. */
export function checkedField(
  { root, type }: Owner,
  path: FieldPath,
  typed: string,
): [field: SimpleField, value: string] {
  const all = listFields(root, type);
  const field = all.fields.find(isAt(path));
  if (!field) throw new AssetError(`There is no field ${path.join('/')} to set.`);
  return [field, checkedValue(field, all, typed)];
}

function setHref(text: string, element: XmlElement, href: string): Splice {
  const { from, name } = element;
  const [tag, attribute] = [startTagOf(text, element), ` href="${escapeText(href)}"`];
  const old = /\shref\s*=\s*("[^"]*"|'[^']*')/.exec(tag);
  const start = from + (old?.index ?? name.length + 1);
  return { from: start, to: start + (old?.[0].length ?? 0), text: attribute };
}

export function withField(owner: Owner, { path, kind }: SimpleField, value: string): string {
  const { element, insert } = placeOf(owner, path);
  const isReference = kind === 'reference';
  if (!element) return spliced(owner.text, [insert(isReference ? { href: value } : value)]);
  return spliced(owner.text, [(isReference ? setHref : setText)(owner.text, element, value)]);
}

/** The new item has its type's defaults. Without a `types.xml` it is a copy of the last one. */
export function withItemAdded(owner: Owner, path: FieldPath): string {
  const { text, root, type } = owner;
  if (!listFields(root, type).lists.find(isAt(path))?.canAdd)
    throw new AssetError(`${path.at(-1)} takes no more items.`);
  const { element, field, insert } = placeOf(owner, path);
  const last = element?.children.findLast(({ name }) => name === 'Item');
  const item =
    field?.type.kind === 'array' ? defaultContent(field.type.item) : new VerbatimXml(text.slice(last!.from, last!.to));
  return spliced(text, [element ? insertElements(text, element, [['Item', item]]) : insert([item])]);
}

export function withItemRemoved(owner: Owner, path: FieldPath): string {
  const list = listFields(owner.root, owner.type).lists.find(isAt(path.slice(0, -1)));
  if (!list?.canRemove || !(Number(path.at(-1)) < list.count))
    throw new AssetError(`This item of ${path.at(-2)} cannot be removed.`);
  return spliced(owner.text, [removeElement(owner.text, placeOf(owner, path).element!)]);
}
