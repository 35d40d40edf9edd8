import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'pathe';
import { describe, test } from 'vitest';

/** A folder of real files that are not ours to publish, which the variable names. */
function outsideFolder(variable: string) {
  const root = process.env[variable] ? resolve(process.env[variable]) : undefined;
  const path = (...steps: string[]) => join(root ?? '', ...steps);
  return {
    path,
    read: (...steps: string[]) => new Uint8Array(readFileSync(path(...steps))),
    /** `expected()` or `expected('homm5')`. */
    expected: (folder = '') => JSON.parse(readFileSync(path(folder, 'expected.json'), 'utf8')),
    files: (folder = '') =>
      readdirSync(path(folder), { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => join(entry.parentPath, entry.name)),
    /** Without the folder, the body does not run and one skipped test says why. */
    describe(name: string, body: () => void) {
      if (root !== undefined && existsSync(root)) describe(name, body);
      else test.skip(`${name}: skipped, because ${variable} names no folder`, () => {});
    },
  };
}

export const {
  path: corpusPath,
  read: readCorpus,
  expected,
  files: corpusFiles,
  describe: describeCorpus,
} = outsideFolder('HELIO_CORPUS');

/** glTF, PLY, EXR and other newer formats, and a game's art. */
export const moreCorpus = outsideFolder('HELIO_CORPUS_MORE');

/** Ordinary files that readers get wrong. */
export const cases = outsideFolder('HELIO_CASES');
