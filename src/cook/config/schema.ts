// What helio.json may hold. The build turns this into the JSON schema that gives completion in the editor.
import * as z from 'zod';
import { pathSchema } from '../../io/jsonFile';
import { isRemoteReference } from '../../io/references';
import type { CookOptions } from '../importer';
import { COLOR_SPACES, QUALITIES, TARGETS } from '../options';

type Globs = string | string[];

export interface Config extends Partial<CookOptions> {
  $schema?: string;
  out?: string;
  exclude?: Globs;
  rules?: (Partial<CookOptions> & { match: Globs })[];
}

/** A function, so that the library loads only in a project that has the file. */
export function configSchema(): z.ZodType<Config> {
  const options = {
    target: z.enum(TARGETS).optional().describe('desktop: BC1, or BC3 when alpha is used. mobile: ETC2.'),
    compress: z.boolean().optional().describe('false keeps textures as RGBA8.'),
    quality: z.enum(QUALITIES).optional().describe('best searches longer for each block.'),
    mips: z.boolean().optional().describe('false writes the full-size image alone.'),
    colorSpace: z
      .enum(COLOR_SPACES)
      .optional()
      .describe('srgb for colour, linear for data such as heights, masks and roughness.'),
    normalMap: z.boolean().optional().describe('The texels are unit vectors: linear, with renormalised mips.'),
    creaseAngle: z
      .number()
      .min(0)
      .max(180)
      .nullable()
      .optional()
      .describe('In degrees. Where a mesh has no normals, sharper edges stay hard. null smooths them all.'),
  };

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
    rules: z.array(rule).optional().describe('Options by glob. Every matching rule applies, and later ones win.'),
  });
}
