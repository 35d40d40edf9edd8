import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'pathe';
import { describe, test } from 'vitest';

const root = process.env.HELIO_CORPUS ? resolve(process.env.HELIO_CORPUS) : undefined;

const hasCorpus = root !== undefined && existsSync(join(root, 'expected.json'));

export const corpusPath = (...steps: string[]) => join(root ?? '', ...steps);

export const readCorpus = (...steps: string[]) => new Uint8Array(readFileSync(corpusPath(...steps)));

/** `expected()` or `expected('homm5')`. */
export const expected = (folder = '') => JSON.parse(readFileSync(corpusPath(folder, 'expected.json'), 'utf8'));

export const corpusFiles = (folder = '') =>
  readdirSync(corpusPath(folder), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));

/** Without the corpus, the body does not run and one skipped test says why. */
export function describeCorpus(name: string, body: () => void) {
  if (hasCorpus) describe(name, body);
  else test.skip(`${name}: skipped, because HELIO_CORPUS does not name the test corpus`, () => {});
}
