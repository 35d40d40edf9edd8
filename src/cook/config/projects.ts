import { applyEdits, modify } from 'jsonc-parser';
import picomatch from 'picomatch';
import { AssetError, type Diagnostic, toDiagnostic } from '../../asset/diagnostics';
import { readOnDisk } from '../../io/disk';
import { type JsonFile, parseJsonFile } from '../../io/jsonFile';
import { memoised } from '../../io/memoised';
import { childOf, resolve, routeTo, upwardsFrom } from '../../io/paths';
import { decodeText } from '../../io/text';
import type { Folders } from '../folders';
import type { CookOptions } from '../importer';
import type { Access } from '../access';
import type { Mirror } from '../meta';
import { type Config, configSchema } from './schema';

export const CONFIG_NAME = 'helio.json';

/** A folder with a helio.json. It governs the sources below it that have no nearer one. */
export interface Project {
  root: string;
  /** With any of these, none of its sources is cooked. */
  diagnostics: Diagnostic[];
  /** False for a file that only lists a mod's roots. */
  cooksNewSources: boolean;
  mirror?: Mirror;
  defaults?: Partial<CookOptions>;
  rulesFor(source: string): Partial<CookOptions>[];
  excludes(source: string): boolean;
}

/** A glob matches a file, or a folder with all that is in it. One without an inner slash matches at any depth. */
function expand(glob: string): string[] {
  const trimmed = glob.replaceAll('\\', '/').replace(/\/+$/, '');
  const anchored = trimmed.includes('/') ? trimmed.replace(/^\.?\/+/, '') : `**/${trimmed}`;
  return [anchored, `${anchored}/**`].filter(Boolean);
}

/** Tests a route from the project's folder. Letter case is ignored, and a leading `!` takes matches away again. */
export function globTest(globs: string | readonly string[]): (route: string) => boolean {
  const all = [globs].flat();
  const wanted = all.filter((glob) => !glob.startsWith('!'));
  const unwanted = all.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1));
  const settings = { dot: true, nocase: true, windows: false };
  const isWanted = picomatch(wanted.length === 0 && unwanted.length > 0 ? '**' : wanted.flatMap(expand), settings);
  const isUnwanted = picomatch(unwanted.flatMap(expand), settings);
  return (route) => isWanted(route) && !isUnwanted(route);
}

export function parseConfig(text: string, file: string): JsonFile<Config> {
  return parseJsonFile(text, file, configSchema());
}

function loadProject(root: string, access: Access): Project {
  const file = childOf(root, CONFIG_NAME);
  const broken = (diagnostics: Diagnostic[]): Project => ({
    root,
    diagnostics,
    cooksNewSources: true,
    rulesFor: () => [],
    excludes: () => false,
  });
  try {
    if (!access.allowsReading(file))
      throw new AssetError('This is a link that leads outside the workspace. Trust the workspace to allow that.');
    const { value: config, diagnostics } = parseConfig(decodeText(readOnDisk(file)), file);
    if (!config) return broken(diagnostics);
    const { $schema, roots, out, exclude = [], rules = [], ...defaults } = config;
    const tests = rules.map(({ match, ...options }) => ({ matches: globTest(match), options }));
    const isExcluded = globTest(exclude);
    return {
      root,
      diagnostics,
      mirror: out === undefined ? undefined : { root, out: resolve(root, out) },
      defaults,
      cooksNewSources: !roots || Object.keys(config).some((key) => key !== 'roots' && key !== '$schema'),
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
export function projectFinder(folders: Folders, access: Access): (folder: string) => Project | undefined {
  const projectOf: (folder: string) => Project | undefined = memoised((folder) => {
    if (folders.hasFile(childOf(folder, CONFIG_NAME))) return loadProject(folder, access);
    const [, parent] = upwardsFrom(folder);
    return parent === undefined ? undefined : projectOf(parent);
  });
  return projectOf;
}

/** The text of a helio.json, with a last rule that gives one file a role. Comments and layout are kept. */
export function withRoleRule(text: string, file: string, route: string, role: string): string {
  const { value, diagnostics } = parseConfig(text, file);
  if (!value) throw new AssetError(diagnostics[0].message, diagnostics[0]);
  // A backslash is a separator in our globs, so a character with a meaning there cannot be escaped.
  const match = `./${route.replace(/[*?[\]{}()!+@|^$\\]/g, '?')}`;
  const rules = value.rules ?? [];
  const formattingOptions = { insertSpaces: !/^\t/m.test(text), tabSize: /^ +/m.exec(text)?.[0].length ?? 2 };
  const edits =
    rules.at(-1)?.match === match
      ? modify(text, ['rules', rules.length - 1, 'role'], role, { formattingOptions })
      : modify(text, ['rules', rules.length], { match, role }, { formattingOptions, isArrayInsertion: true });
  return applyEdits(text, edits);
}
