import { writeFile } from 'node:fs/promises';
import { join } from 'pathe';
import { toJSONSchema } from 'zod';
import { configSchema } from '../src/cook/config/schema';
import { ROOT } from './project';

/** Writes the JSON schema of helio.json, from the validator that cooking itself uses. */
export function buildSchema(): Promise<void> {
  // The last two keys are VS Code's own.
  const schema = {
    title: 'Helio cooking settings',
    ...toJSONSchema(configSchema(), { target: 'draft-7' }),
    allowComments: true,
    allowTrailingCommas: true,
  };
  return writeFile(join(ROOT, 'dist/helio.schema.json'), `${JSON.stringify(schema, null, 2)}\n`);
}
