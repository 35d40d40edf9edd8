// The `when` clauses that menus share. Those about file names are derived from the table of formats.
import type { AssetKind } from '../../src/asset/description';
import type { FileNames, Format } from '../../src/asset/format';
import { FORMATS } from '../../src/catalog/formats';

const SLASH = '[\\\\\\/]';

export const all = (...clauses: string[]) =>
  clauses.map((clause) => (clause.includes('||') ? `(${clause})` : clause)).join(' && ');
export const any = (...clauses: string[]) => clauses.join(' || ');

export const formatsOf = (...kinds: AssetKind[]): Format[] => FORMATS.filter(({ kind }) => kinds.includes(kind));

/** True for a file that has one of these names. */
export function named(...formats: FileNames[]): string {
  const test = (key: keyof FileNames, clause: (choices: string) => string) => {
    const names = formats.flatMap((format) => format[key] ?? []);
    const choices = names.map((name) => name.replace(/^\./, '').replaceAll('.', '\\.').replaceAll('/', SLASH));
    return names.length > 0 ? [clause(`(${choices.join('|')})`)] : [];
  };
  return any(
    ...test('extensions', (choices) => `resourceExtname =~ /^\\.${choices}$/i`),
    ...test('endings', (choices) => `resourceFilename =~ /${choices}$/i`),
    ...test('folders', (choices) => `resourcePath =~ /${SLASH}${choices}${SLASH}[^\\\\\\/]+$/i`),
  );
}

export const withExtension = (key: 'previewedExtensions' | 'textExtensions') =>
  named({ extensions: FORMATS.flatMap((format) => format[key] ?? []) });

export const showing = (...kinds: AssetKind[]) => `helio.activeKind =~ /^(${kinds.join('|')})$/`;
export const inFolder = (name: string) => `resourcePath =~ /${SLASH}${name}${SLASH}/i`;

export const ON_DISK = 'resourceScheme =~ /^(file|vscode-remote)$/';
export const IN_ARCHIVE = 'resourceScheme == helio-archive';
export const IN_VIEWER = 'activeCustomEditorId =~ /^helio\\.(?!gallery)/';
export const IS_FOLDER = 'explorerResourceIsFolder';
export const IS_FILE = '!explorerResourceIsFolder';
