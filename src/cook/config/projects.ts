import { AssetError, type Diagnostic, toDiagnostic } from '../../asset/diagnostics';
import { readOnDisk } from '../../io/disk';
import { type JsonFile, parseJsonFile } from '../../io/jsonFile';
import { memoised } from '../../io/memoised';
import { childOf, resolve, routeTo, upwardsFrom } from '../../io/paths';
import { decodeText } from '../../io/text';
import type { Folders } from '../folders';
import type { CookOptions } from '../importer';
import type { Reach } from '../reach';
import type { Mirror } from '../record';
import { globTest } from './globs';
import { type Config, configSchema } from './schema';

export const CONFIG_NAME = 'helio.json';

/** A folder with a helio.json. It governs the sources below it that have no nearer one. */
export interface Project {
  root: string;
  /** With any of these, none of its sources is cooked. */
  diagnostics: Diagnostic[];
  mirror?: Mirror;
  defaults?: Partial<CookOptions>;
  rulesFor(source: string): Partial<CookOptions>[];
  excludes(source: string): boolean;
}

export function parseConfig(text: string, file: string): JsonFile<Config> {
  return parseJsonFile(text, file, configSchema());
}

function loadProject(root: string, reach: Reach): Project {
  const file = childOf(root, CONFIG_NAME);
  const broken = (diagnostics: Diagnostic[]): Project => ({
    root,
    diagnostics,
    rulesFor: () => [],
    excludes: () => false,
  });
  try {
    if (!reach.allowsReading(file))
      throw new AssetError('This is a link that leads outside the workspace. Trust the workspace to allow that.');
    const { value: config, diagnostics } = parseConfig(decodeText(readOnDisk(file)), file);
    if (!config) return broken(diagnostics);
    const { $schema, out, exclude = [], rules = [], ...defaults } = config;
    const tests = rules.map(({ match, ...options }) => ({ matches: globTest(match), options }));
    const isExcluded = globTest(exclude);
    return {
      root,
      diagnostics,
      mirror: out === undefined ? undefined : { root, out: resolve(root, out) },
      defaults,
      rulesFor(source) {
        const route = routeTo(root, source);
        return tests.filter(({ matches }) => matches(route)).map(({ options }) => options);
      },
      excludes: (source) => isExcluded(routeTo(root, source)),
    };
  } catch (error) {
    return broken([{ ...toDiagnostic(error), file }]);
  }
}

/** Finds a folder's project, reading each helio.json once. */
export function projectFinder(folders: Folders, reach: Reach): (folder: string) => Project | undefined {
  const projectOf: (folder: string) => Project | undefined = memoised((folder) => {
    if (folders.hasFile(childOf(folder, CONFIG_NAME))) return loadProject(folder, reach);
    const [, parent] = upwardsFrom(folder);
    return parent === undefined ? undefined : projectOf(parent);
  });
  return projectOf;
}
