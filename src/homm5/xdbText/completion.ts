// What may be typed at a place in a document, and what the field there means.
import { setTimeout as delay } from 'node:timers/promises';
import { gamePathOf, type Resolver } from '../resolver/resolver';
import { type GuidIndex, guidIndexOf } from '../xdb/guidIndex';
import { defaultContent, derivesFrom, type Field, type FieldType, type Schema, type StructType } from '../xdb/schema';
import { escapeText, printElement } from '../xdb/write';

/** The game has thousands of documents of one type, so each further letter asks again. */
const MAX_PATHS = 300;
/** The game's documents take a second to index. Until then, the paths that are known are offered. */
const INDEX_PATIENCE_MS = 25;

/** Text that is being typed is not well-formed, so tags are told by a pattern and not by the parser. */
const TAG = /<!--[^]*?(?:-->|$)|<(\/?)([\w.:-]+)(?:[^<>]*?(\/?)>)?/g;

export interface Completion {
  label: string;
  kind: 'element' | 'value' | 'file' | 'folder';
  text: string;
  detail?: string;
  description?: string;
}

export interface Completions {
  /** How many characters before and after the cursor an item replaces. */
  before: number;
  after: number;
  items: Completion[];
  isIncomplete?: boolean;
}

interface Place {
  /** The elements that are open there, outermost first. */
  names: string[];
  /** The children that the innermost has, before and after. */
  children: Set<string>;
}

function placeAt(text: string, offset: number): Place | undefined {
  const open: { name: string; children?: Set<string> }[] = [];
  let place: Place | undefined;
  const here = (): Place => ({
    names: open.map(({ name }) => name),
    children: open.length > 0 ? (open[open.length - 1].children ??= new Set()) : new Set(),
  });
  const tags = new RegExp(TAG);
  for (let tag = tags.exec(text); tag; tag = tags.exec(text)) {
    const [, slash, name, lastSlash] = tag;
    if (tag.index >= offset) place ??= here();
    else if (name === undefined && tags.lastIndex > offset) return undefined;
    // A comment, or a tag without its end.
    if (lastSlash === undefined) continue;
    if (slash) open.pop();
    else if (open.length > 0) (open[open.length - 1].children ??= new Set()).add(name);
    if (!slash && !lastSlash) open.push({ name });
    if (place && open.length < place.names.length) break;
  }
  return place ?? here();
}

const plainField = (name: string, type: FieldType): Field => ({
  name,
  type,
  description: '',
  minItems: 0,
  isHidden: false,
  isReadOnly: false,
});

/** The elements that may stand inside `field`, or at the top. */
function fieldsIn(field: Field | undefined, { classes }: Schema): Field[] {
  const type = field?.type;
  if (type?.kind === 'struct') return [...type.fields.values()];
  if (type?.kind === 'array') return [type.item];
  if (type && type.kind !== 'ref') return [];
  const fits = (one: StructType): boolean => !one.isAbstract && (!type || derivesFrom(one, type.target));
  return [...classes.values()].filter(fits).map((one) => plainField(one.name, one));
}

/** Null for an element that the schema does not know, and undefined at the top. */
function fieldAt(names: string[], schema: Schema): Field | undefined | null {
  return names.reduce<Field | undefined | null>(
    (outer, name) => (outer === null ? null : (fieldsIn(outer, schema).find((field) => field.name === name) ?? null)),
    undefined,
  );
}

export function typeText(type: FieldType): string {
  if (type.kind === 'array') return `list of ${typeText(type.item.type)}`;
  if (type.kind === 'ref') return `reference to ${type.target.name}`;
  if (type.kind === 'struct' || type.kind === 'enum') return type.name;
  const words = {
    int: 'whole number',
    float: 'number',
    bool: 'true or false',
    guid: 'GUID',
    string: 'text',
    path: 'file',
    unknown: 'data',
  };
  return words[type.kind];
}

/** The field whose tag's name the offset is on. */
export function fieldUnder(text: string, offset: number, schema: Schema): Field | undefined {
  const start = text.lastIndexOf('<', offset);
  const [tag, slash, name] = /^<(\/?)([\w.:-]+)/.exec(text.slice(start, start + 200)) ?? [];
  const names = tag !== undefined && offset <= start + tag.length && placeAt(text, start)?.names;
  return (names && fieldAt(slash ? names : [...names, name], schema)) || undefined;
}

const refreshing = new WeakMap<GuidIndex, Promise<boolean>>();

/** One index after another, since each scan under way takes its share of the thread from the next completion. */
function refresh(indices: GuidIndex[]): Promise<boolean> {
  const updateAll = async (): Promise<boolean> => {
    for (const index of indices) await index.update();
    return true;
  };
  const done =
    refreshing.get(indices[0]) ??
    updateAll()
      .catch(() => false)
      .finally(() => refreshing.delete(indices[0]));
  refreshing.set(indices[0], done);
  return done;
}

async function documentPaths(
  resolver: Resolver,
  schema: Schema,
  target: StructType,
  typed: string,
): Promise<Omit<Completions, 'before' | 'after'>> {
  const indices = (await resolver.allMounts()).map((mount) => guidIndexOf(resolver.input.files, mount));
  const isWhole = await Promise.race([refresh(indices), delay(INDEX_PATIENCE_MS, false)]);
  const words = typed
    .split('#')[0]
    .toLowerCase()
    .split(/[\s/]+/);
  const items = new Map<string, Completion>();
  for (const { gamePath, type } of indices.flatMap(({ documents }) => documents)) {
    if (items.size === MAX_PATHS) break;
    if (!derivesFrom(schema.classes.get(type), target)) continue;
    const key = gamePath.toLowerCase();
    if (!items.has(key) && words.every((word) => key.includes(word)))
      items.set(key, {
        kind: 'file',
        label: `/${gamePath}`,
        text: escapeText(`/${gamePath}#xpointer(/${type})`),
        detail: type,
      });
  }
  return { items: [...items.values()], isIncomplete: !isWhole || items.size === MAX_PATHS || typed !== '' };
}

async function folderEntries(resolver: Resolver, typedFolder: string): Promise<Completion[]> {
  const { files, references } = resolver.input;
  const folder = gamePathOf(`${typedFolder}_`, resolver.file.gamePath)?.slice(0, -1);
  const items = new Map<string, Completion>();
  for (const { root } of folder === undefined || folder.startsWith('../') ? [] : await resolver.allMounts()) {
    for (const { name, type } of references.mayLeadTo(root)
      ? await files.list(`${root}/${folder}`.slice(0, -1)).catch(() => [])
      : []) {
      const isFolder = type === 'directory';
      if (!items.has(name.toLowerCase()) && !/^\.|\.(xdb|bak|meta)$/i.test(name))
        items.set(name.toLowerCase(), {
          kind: isFolder ? 'folder' : 'file',
          label: name,
          text: escapeText(name) + (isFolder ? '/' : ''),
        });
    }
  }
  return [...items.values()];
}

function elementCompletion(field: Field): Completion {
  const { name, type, description } = field;
  const content = type.kind === 'ref' ? { href: '' } : defaultContent(field);
  const printed = printElement(name, content, '', '\n');
  const text = printed === `<${name}/>` ? `<${name}></${name}>` : printed;
  return { kind: 'element', label: name, text, detail: typeText(type), description };
}

export async function completionsAt(
  text: string,
  offset: number,
  schema: Schema,
  resolver: Resolver,
): Promise<Completions | undefined> {
  const tagStart = offset > 0 ? text.lastIndexOf('<', offset - 1) : -1;
  const [before, after] = [text.slice(Math.max(0, tagStart), offset), text.slice(offset, offset + 2000)];
  const isInTag = tagStart >= 0 && !before.includes('>');
  const place = placeAt(text, isInTag ? tagStart : offset);
  if (!place) return undefined;
  const lengthOf = (pattern: RegExp, part: string): number => pattern.exec(part)?.[0].length ?? 0;

  const [, name, typed] = (isInTag && /^<([\w.:-]+)\s(?:.*\s)?href\s*=\s*"([^"]*)$/s.exec(before)) || [];
  if (name !== undefined) {
    const type = fieldAt([...place.names, name], schema)?.type;
    const rest = lengthOf(/^[^"<>\r\n]*(?=")/, after);
    if (type?.kind === 'ref')
      return { before: typed.length, after: rest, ...(await documentPaths(resolver, schema, type.target, typed)) };
    const folder = typed.slice(0, typed.lastIndexOf('/') + 1);
    return type?.kind === 'path'
      ? { before: typed.length - folder.length, after: rest, items: await folderEntries(resolver, folder) }
      : undefined;
  }

  const field = fieldAt(place.names, schema);
  const word = lengthOf(/<?\w*$/, before.slice(-200));
  if (field === null || (isInTag && word !== before.length)) return undefined;
  const { type } = field ?? {};
  const values = type?.kind === 'enum' ? [...type.members] : type?.kind === 'bool' ? ['true', 'false'] : [];
  if (values.length > 0 && !isInTag)
    return {
      before: word,
      after: lengthOf(/^\w*/, after),
      items: values.map((value) => ({ kind: 'value', label: value, text: value })),
    };
  const missing = fieldsIn(field, schema).filter((inner) => type?.kind === 'array' || !place.children.has(inner.name));
  // The editor may have closed the bracket already.
  return { before: word, after: isInTag ? lengthOf(/^\w*>/, after) : 0, items: missing.map(elementCompletion) };
}
