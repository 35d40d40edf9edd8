// JSON that people write by hand: checked against a schema, with each fault at its line.
import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import leven from 'leven';
import * as z from 'zod';

const MAX_CHARACTERS = 4_000_000;
const MAX_LISTED_FAULTS = 20;
const MAX_QUOTED_CHARACTERS = 60;
const BACKSLASH_HINT = 'Write paths with forward slashes, since a backslash starts an escape in JSON';

export interface JsonFile<Value> {
  /** Absent when there are diagnostics. */
  value?: Value;
  diagnostics: { severity: 'error'; file: string; line: number; message: string }[];
}

interface Fault {
  offset: number;
  /** A function, since only the first few of a million faults are put into words. */
  message: () => string;
}

type Checked<Value> = { value?: Value; faults: Fault[] };

/** A path or a glob. "art\textures" is valid JSON, but holds a tab. */
export function pathSchema(): z.ZodString {
  return z.string().refine((path) => !/\p{Cc}/u.test(path), `Expected no control character. ${BACKSLASH_HINT}`);
}

/** The keys of the object that `path` leads to in a schema. */
function keysAt(schema: z.ZodType, path: PropertyKey[]): string[] {
  type Described = z.core.JSONSchema.JSONSchema;
  const stepInto = ({ items, properties }: Described, step: PropertyKey): Described =>
    Object(typeof step === 'string' ? properties?.[step] : items) as Described;
  const { properties = {} } = path.reduce<Described>(stepInto, z.toJSONSchema(schema));
  return Object.keys(properties).filter((key) => !key.startsWith('$'));
}

/** The known key that is nearest in spelling, if at least half of the letters agree. */
function likeliestKey(key: string, known: string[]): string | undefined {
  const difference = (word: string): number =>
    leven(key.toLowerCase(), word.toLowerCase()) / Math.max(key.length, word.length);
  return known.filter((word) => difference(word) <= 0.5).sort((a, b) => difference(a) - difference(b))[0];
}

function unknownKeyMessage(key: string, known: string[]): string {
  const likeliest = likeliestKey(key, known);
  return `Unknown key "${key}". ${likeliest ? `Did you mean "${likeliest}"?` : `The keys here are ${known.join(', ')}.`}`;
}

/** The second of two equal keys would silently win. */
function repeatedKeys(node: Node): Fault[] {
  const children = node.children ?? [];
  const seen = new Set<unknown>();
  const keys = node.type === 'object' ? children.flatMap((property) => property.children?.slice(0, 1) ?? []) : [];
  return keys
    .filter(({ value }) => seen.size === seen.add(value).size)
    .map(({ offset, value }) => ({ offset, message: () => `The key "${String(value)}" is given twice. Remove one.` }))
    .concat(children.flatMap(repeatedKeys));
}

function excerptOf(text: string, { offset, length }: Pick<Node, 'offset' | 'length'>): string {
  return (
    text.slice(offset, offset + Math.min(length, MAX_QUOTED_CHARACTERS)) + (length > MAX_QUOTED_CHARACTERS ? '…' : '')
  );
}

function validate<Value>(text: string, root: Node | undefined, schema: z.ZodType<Value>): Checked<Value> {
  const offsetOf = (path: PropertyKey[]): number =>
    root ? (findNodeAtLocation(root, path as (string | number)[])?.offset ?? offsetOf(path.slice(0, -1))) : 0;
  const { data, error } = schema.safeParse(root ? getNodeValue(root) : {});
  const faults = (error?.issues ?? []).flatMap((issue): Fault[] => {
    const { path } = issue;
    if (issue.code === 'unrecognized_keys')
      return issue.keys.map((key) => ({
        offset: offsetOf([...path, key]),
        message: () => unknownKeyMessage(key, keysAt(schema, path)),
      }));
    const key = path.findLast((step) => typeof step === 'string');
    const message = (): string => {
      const node = root && findNodeAtLocation(root, path as (string | number)[]);
      const found = node && !node.children ? ` Found ${excerptOf(text, node)}.` : '';
      return key === undefined
        ? `${issue.message}.${found}`
        : `"${key}"${node ? '' : ' is missing'}: ${issue.message}.${found}`;
    };
    return [{ offset: offsetOf(path), message }];
  });
  return { value: data, faults: root ? faults.concat(repeatedKeys(root)) : faults };
}

function check<Value>(text: string, schema: z.ZodType<Value>): Checked<Value> {
  const refuse = (message: string, offset = 0): Checked<Value> => ({ faults: [{ offset, message: () => message }] });
  if (text.length > MAX_CHARACTERS)
    return refuse(`The file is over ${MAX_CHARACTERS.toLocaleString('en-US')} characters long.`);
  const errors: ParseError[] = [];
  try {
    const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    if (errors.length === 0) return validate(text, root, schema);
  } catch (error) {
    if (error instanceof RangeError) return refuse('The brackets are nested too deeply.');
    throw error;
  }
  // Later syntax errors mostly follow from the first.
  const cause = printParseErrorCode(errors[0].error).replace(/\B(?=[A-Z])/g, ' ');
  const found = excerptOf(text, errors[0]);
  const hint = found.includes('\\') ? ` ${BACKSLASH_HINT}.` : '';
  return refuse(`This is not valid JSON: ${cause.toLowerCase()}${found && ` at ${found}`}.${hint}`, errors[0].offset);
}

/** Comments and trailing commas are allowed, and an empty text counts as `{}`. */
export function parseJsonFile<Value>(text: string, file: string, schema: z.ZodType<Value>): JsonFile<Value> {
  const { value, faults } = check(text, schema);
  if (faults.length === 0) return { value, diagnostics: [] };
  const listed = faults.sort((a, b) => a.offset - b.offset).slice(0, MAX_LISTED_FAULTS);
  const unlisted = faults.length - listed.length;
  if (unlisted > 0)
    listed.push({
      offset: faults[listed.length].offset,
      message: () => `${unlisted} more faults follow.`,
    });
  const lineOf = (offset: number): number => text.slice(0, offset).split(/\r\n?|\n/).length;
  return {
    diagnostics: listed.map(({ offset, message }) => ({
      severity: 'error',
      file,
      line: lineOf(offset),
      message: message(),
    })),
  };
}
