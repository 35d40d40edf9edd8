// What is put into a mod is recorded like a cook, so that it goes stale and is reimported when the artist saves again.
import { AssetError, type Diagnostic } from '../../asset/diagnostics';
import type { OpenContext } from '../../asset/format';
import type { Opened } from '../../catalog/open';
import { recordImport } from '../../cook/imports';
import { isForeignMeta, META_EXTENSION, metaText, readMeta } from '../../cook/meta';
import { openWithinProject } from '../../export/source';
import { hasArchiveName } from '../../formats/zip/archiveNames';
import { writeFile } from '../../io/fileSystem';
import { folderOf, follow, nameOf, routeTo } from '../../io/paths';
import { IMPORTS } from './importers';

/** What an output's .meta tells of the last time that it was written. */
export interface EarlierImport {
  isSameSource: boolean;
  /** The SHA-256 of each file that was written for it, by path. */
  made: Map<string, unknown>;
  /** Of the geometry file that was made for it. */
  uid?: string;
}

/** A source that is damaged or half written must not get into the mod. */
export async function openSource(file: string, context: OpenContext): Promise<Opened> {
  const opened = await openWithinProject(file, context);
  const diagnostics = opened.diagnostics.map((found) => ({ file, ...found }));
  const fault = diagnostics.find(({ severity, unfinished }) => severity === 'error' || unfinished);
  if (fault) throw new AssetError(fault.message, fault);
  return { ...opened, diagnostics };
}

export async function earlierImport(
  source: string,
  output: string,
  { files }: OpenContext,
): Promise<EarlierImport | undefined> {
  const stat = await files.stat(output + META_EXTENSION);
  const meta = stat && readMeta(output + META_EXTENSION).meta;
  if (!meta || !Object.values(IMPORTS).some(({ id }) => id === meta.importer.id)) return undefined;
  const isSameSource = await files.isSameFile(source, follow(folderOf(output), meta.source.path));
  const last = meta.dependencies?.at(-1);
  const routes = Object.entries((Object(meta.imported) as { made?: object }).made ?? {});
  const made = new Map(routes.map(([route, sha256]): [string, unknown] => [follow(folderOf(output), route), sha256]));
  return { isSameSource, made, uid: last && nameOf(last.path) };
}

/** @param geometry The file that was made for a model. It is listed last, so a model without it is stale too. */
export async function record(
  opened: Opened,
  output: string,
  { files }: OpenContext,
  made: EarlierImport['made'],
  geometry?: string,
): Promise<Diagnostic[]> {
  const file = output + META_EXTENSION;
  if ((await files.stat(file)) && isForeignMeta(readMeta(file)))
    return [
      { severity: 'warning', file, message: 'This is not Helio’s, so it stays, and the result cannot be reimported.' },
    ];
  const dependencies: string[] = [];
  for (const path of [...opened.dependencies, ...(geometry ? [geometry] : [])])
    if (!hasArchiveName(path) && (await files.stat(path).catch(() => undefined))?.type === 'file')
      dependencies.push(path);
  const importer = geometry ? IMPORTS.model : IMPORTS.texture;
  await recordImport(
    { importer, source: opened.path, output, dependencies, keepsEdits: geometry !== undefined },
    files,
  );
  const meta = readMeta(file).meta!;
  const imported = {
    ...meta.imported,
    made: Object.fromEntries([...made].map(([path, sha256]) => [routeTo(folderOf(output), path), sha256])),
  };
  await writeFile(files, file, metaText({ ...meta, imported }));
  return [];
}
