// What a folder holds for cooking.
import { type Diagnostic, toDiagnostic } from '../asset/diagnostics';
import { FORMATS } from '../catalog/formats';
import { childOf, extensionOf, withoutExtension } from '../io/paths';
import type { Pace } from '../io/task';
import { GitIgnore } from './gitIgnore';
import { isLibrary } from './materialRoles';
import { META_EXTENSION } from './meta';
import type { Snapshot } from './snapshot';
import { isOutput } from './target';

export interface Findings {
  sources: string[];
  /** Each has a `.meta`. */
  outputs: string[];
  /** Material libraries. */
  libraries: string[];
  /** The folders that were entered. */
  folders: string[];
  /** Sources that git ignores, outside the folders that it ignores. */
  ignoredCount: number;
  diagnostics: Diagnostic[];
}

function isSkippedName(name: string): boolean {
  return name.startsWith('.') || name === 'node_modules';
}

/** Links to folders are not followed. `root` itself is entered even if it is hidden or ignored. */
export async function walk(snapshot: Snapshot, root: string, pace: Pace): Promise<Findings> {
  const found: Findings = { sources: [], outputs: [], libraries: [], folders: [], ignoredCount: 0, diagnostics: [] };
  const visit = async (folder: string, git: GitIgnore): Promise<void> => {
    await pace(0, 'Looking for assets');
    const entries = snapshot.folders.entries(folder);
    const failure = snapshot.folders.failures.get(folder);
    if (failure) found.diagnostics.push({ ...toDiagnostic(failure), file: folder });
    const holds = (name: string): boolean => entries.has(name);
    found.folders.push(folder);
    const project = snapshot.projectOf(folder);
    for (const { name, type, isLink } of entries.values()) {
      if (isSkippedName(name) || type === 'other' || FORMATS.some((format) => format.isWorkingFile?.(name, holds)))
        continue;
      const path = childOf(folder, name);
      if (type === 'directory') {
        if (!isLink && !git.ignores(path, true)) await visit(path, git.within(path));
      } else if (extensionOf(name) === META_EXTENSION) {
        if (isOutput(snapshot, withoutExtension(path))) found.outputs.push(withoutExtension(path));
      } else if (isLibrary(name)) {
        found.libraries.push(path);
      } else if (snapshot.registry.find(path) && !project?.excludes(path) && !isOutput(snapshot, path)) {
        if (git.ignores(path, false)) found.ignoredCount++;
        else found.sources.push(path);
      }
    }
  };
  await visit(root, GitIgnore.at(snapshot.folders, root));
  return found;
}
