// JSON that people write by hand: checked against a schema, with each fault at its line.
import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import type * as z from 'zod';
import { formatCount } from '../asset/description';
import type { Diagnostic } from '../asset/diagnostics';

const MAX_CHARACTERS = 4_000_000;
const MAX_LISTED_FAULTS = 20;

export interface JsonFile<Value> {
  /** Absent when there are diagnostics. */
  value?: Value;
  diagnostics: Diagnostic[];
}

interface Fault {
  offset: number;
  message: string;
}

type Checked<Value> = { value?: Value; faults: Fault[] };

/** The keys of the object that `path` leads to in a schema. */
function keysAt(schema: z.core.$ZodType | undefined, path: PropertyKey[]): string[] {
  const { innerType, element, shape } = Object(schema?._zod.def) as Partial<
    z.core.$ZodOptionalDef & Omit<z.core.$ZodArrayDef & { shape: z.core.$ZodShape }, 'type'>
  >;
  if (innerType) return keysAt(innerType, path);
  if (path.length === 0) return Object.keys(shape ?? {}).filter((key) => !key.startsWith('$'));
  return element || shape ? keysAt(element ?? shape?.[String(path[0])], path.slice(1)) : [];
}

/** The known key with most letter pairs in common, if that is a fair share of them. */
function likeliestKey(key: string, known: string[]): string | undefined {
  const pairsOf = (word: string): string[] =>
    [...`^${word}`].map((_, at) => `^${word}$`.toLowerCase().slice(at, at + 2));
  const pairs = new Set(pairsOf(key));
  const share = (word: string): number =>
    pairsOf(word).filter((pair) => pairs.has(pair)).length / (Math.max(word.length, key.length) + 1);
  return known.filter((word) => share(word) >= 0.4).sort((a, b) => share(b) - share(a))[0];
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
    .map(({ offset, value }) => ({ offset, message: `The key "${String(value)}" is given twice. Remove one.` }))
    .concat(children.flatMap(repeatedKeys));
}

function validate<Value>(root: Node | undefined, schema: z.ZodType<Value>): Checked<Value> {
  const offsetOf = (path: PropertyKey[]): number =>
    root ? (findNodeAtLocation(root, path as (string | number)[])?.offset ?? offsetOf(path.slice(0, -1))) : 0;
  const { data, error } = schema.safeParse(root ? getNodeValue(root) : {});
  const faults = (error?.issues ?? []).flatMap((issue): Fault[] => {
    const { path } = issue;
    if (issue.code === 'unrecognized_keys')
      return issue.keys.map((key) => ({
        offset: offsetOf([...path, key]),
        message: unknownKeyMessage(key, keysAt(schema, path)),
      }));
    const key = path.findLast((step) => typeof step === 'string');
    return [{ offset: offsetOf(path), message: `${key === undefined ? '' : `"${key}": `}${issue.message}.` }];
  });
  return { value: data, faults: root ? faults.concat(repeatedKeys(root)) : faults };
}

function check<Value>(text: string, schema: z.ZodType<Value>): Checked<Value> {
  const refuse = (message: string, offset = 0): Checked<Value> => ({ faults: [{ offset, message }] });
  if (text.length > MAX_CHARACTERS) return refuse(`The file is over ${formatCount(MAX_CHARACTERS)} characters long.`);
  const errors: ParseError[] = [];
  try {
    const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    if (errors.length === 0) return validate(root, schema);
  } catch (error) {
    if (error instanceof RangeError) return refuse('The brackets are nested too deeply.');
    throw error;
  }
  // Later syntax errors mostly follow from the first.
  const cause = printParseErrorCode(errors[0].error).replace(/\B(?=[A-Z])/g, ' ');
  return refuse(`This is not valid JSON: ${cause.toLowerCase()}.`, errors[0].offset);
}

/** Comments and trailing commas are allowed, and an empty text counts as `{}`. */
export function parseJsonFile<Value>(text: string, file: string, schema: z.ZodType<Value>): JsonFile<Value> {
  const { value, faults } = check(text, schema);
  if (faults.length === 0) return { value, diagnostics: [] };
  const listed = faults.sort((a, b) => a.offset - b.offset).slice(0, MAX_LISTED_FAULTS);
  if (faults.length > listed.length)
    listed.push({
      offset: faults[listed.length].offset,
      message: `${faults.length - listed.length} more faults follow.`,
    });
  const lineOf = (offset: number): number => text.slice(0, offset).split(/\r\n?|\n/).length;
  return {
    diagnostics: listed.map(({ offset, message }) => ({ severity: 'error', file, line: lineOf(offset), message })),
  };
}
