// A cooked file does not open the files that it was cooked from, but an export must not replace them either.
import { META_EXTENSION, readRecord } from '../cook/record';
import { statOnDisk } from '../io/disk';
import { folderOf, follow } from '../io/paths';

/** The authored files that the `.meta` of `path` names, its source first. Empty without a usable `.meta`. */
export function cookedFrom(path: string): string[] {
  const meta = path + META_EXTENSION;
  const record = statOnDisk(meta)?.type === 'file' ? readRecord(meta) : undefined;
  if (typeof record !== 'object') return [];
  const { source, dependencies = [], uses = [], usedBy } = record;
  const routes = [source.path, ...dependencies.map((file) => file.path), ...uses.map((use) => use.source)];
  return routes.concat(usedBy ?? []).map((route) => follow(folderOf(path), route));
}
