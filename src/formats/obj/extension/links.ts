import * as vscode from 'vscode';
import { toPath, toUri } from '../../../extension/locations';
import type { Services } from '../../../extension/services';
import { signalOf } from '../../../extension/ui/progress';
import { type Name, textIndexOf, type Span } from './textIndex';

const MTL_LANGUAGE = 'wavefront-mtl';

export function rangeOf({ line, start, end }: Span): vscode.Range {
  return new vscode.Range(line, start, line, end);
}

/** The worker reads the saved libraries itself. */
export function unsavedLibraries(): Record<string, string> {
  const documents = vscode.workspace.textDocuments.filter(
    ({ isDirty, languageId }) => isDirty && languageId === MTL_LANGUAGE,
  );
  return Object.fromEntries(documents.map((document) => [toPath(document.uri), document.getText()]));
}

const distinctNames = (names: Name[]): string[] => [...new Set(names.map(({ name }) => name))];

/** A name that leads nowhere is no link, and its hover says so. */
export async function linksOf(
  { jobs }: Services,
  document: vscode.TextDocument,
  token: vscode.CancellationToken,
): Promise<vscode.DocumentLink[]> {
  const textIndex = await textIndexOf(document);
  if (!textIndex?.names.length) return [];
  const { names, libraries } = textIndex;
  const path = toPath(document.uri);
  const options = { signal: signalOf(token) };
  const fileNames = distinctNames(names.filter(({ kind }) => kind !== 'material'));
  const materialNames = distinctNames(names.filter(({ kind }) => kind === 'material'));
  const [paths, places] = await Promise.all([
    jobs.run('objText', 'findFiles', { path, names: fileNames }, options),
    jobs.run(
      'objText',
      'findMaterials',
      { path, libraries, names: materialNames, unsaved: unsavedLibraries() },
      options,
    ),
  ]);
  const files = new Map(paths.map((found, index) => [fileNames[index], found === null ? undefined : toUri(found)]));
  const materials = new Map(
    places.map((place, index) => [
      materialNames[index],
      place && toUri(place.library).with({ fragment: `L${place.line}` }),
    ]),
  );
  return names.flatMap((name) => {
    const target = (name.kind === 'material' ? materials : files).get(name.name);
    return target ? [new vscode.DocumentLink(rangeOf(name), target)] : [];
  });
}
