// What helio.json may hold. The build turns this into the JSON schema that gives completion in the editor.
import * as z from 'zod';
import { pathSchema } from '../../io/jsonFile';
import { isRemoteReference } from '../../io/references';
import { type CookOptions, DEFAULT_OPTIONS } from '../importer';
import { expectedOf, type OptionKind, type OptionName, SETTABLE_OPTIONS } from '../options';

type Globs = string | string[];

export interface Config extends Partial<CookOptions> {
  $schema?: string;
  out?: string;
  exclude?: Globs;
  roots?: string[];
  rules?: (Partial<CookOptions> & { match: Globs })[];
}

function schemaOf(kind: OptionKind): z.ZodType {
  const { choices, isList, range, isWhole } = kind;
  if (range) return (isWhole ? z.int() : z.number()).min(range[0]).max(range[1]);
  if (!choices) return z.boolean();
  const one = z.enum(choices);
  return isList ? z.union([one, z.array(one).min(1)], `Expected ${expectedOf(kind)}, or a list of them`) : one;
}

/** A function, so that the library loads only in a project that has the file. */
export function configSchema(): z.ZodType<Config> {
  const options = Object.fromEntries(
    Object.entries(SETTABLE_OPTIONS).map(([name, kind]) => {
      const schema = DEFAULT_OPTIONS[name as OptionName] === null ? schemaOf(kind).nullable() : schemaOf(kind);
      return [name, schema.optional().describe(`${kind.about}.`)];
    }),
  );

  const glob = pathSchema().min(1).max(4096);
  const globs = z.union([glob, z.array(glob)], 'Expected a glob such as "ui/**", or a list of globs');

  const rule = z.strictObject({
    match: globs.describe('The sources that this rule is for. A glob without a slash matches a name in any folder.'),
    ...options,
  });

  return z.strictObject({
    $schema: z.string().optional(),
    out: pathSchema()
      .trim()
      .min(1)
      .refine((out) => !isRemoteReference(out), 'Expected a folder, not a URL or a network share')
      .optional()
      .describe('The output folder, relative to this file. It mirrors the source tree. Default: beside each source.'),
    exclude: globs.optional().describe('Sources that a folder cook leaves out.'),
    ...options,
    roots: z
      .array(pathSchema().min(1))
      .optional()
      .describe('The data roots of a mod, as folders below this file. Where two hold one path, the first wins.'),
    rules: z.array(rule).optional().describe('Options by glob. Every matching rule applies, and later ones win.'),
  });
}
