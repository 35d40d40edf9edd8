// What a folder holds for cooking.
import { type Diagnostic, toDiagnostic } from '../asset/diagnostics';
import { isPlaneFile, isPlaneFolder } from '../homm5/terrain/planeFolder';
import { childOf, extensionOf, withoutExtension } from '../io/paths';
import type { Pace } from '../io/task';
import { GitIgnore } from './gitIgnore';
import { META_EXTENSION } from './record';
import type { Survey } from './survey';
import { isOutputName } from './target';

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
export async function walk(survey: Survey, root: string, pace: Pace): Promise<Findings> {
  const found: Findings = { sources: [], outputs: [], libraries: [], folders: [], ignoredCount: 0, diagnostics: [] };
  const visit = async (folder: string, git: GitIgnore): Promise<void> => {
    await pace(0, 'Looking for assets');
    const entries = survey.folders.entries(folder);
    const failure = survey.folders.failures.get(folder);
    if (failure) found.diagnostics.push({ ...toDiagnostic(failure), file: folder });
    const hasPlanes = isPlaneFolder((name) => entries.has(name));
    found.folders.push(folder);
    const project = survey.projectOf(folder);
    for (const { name, type, isLink } of entries.values()) {
      if (isSkippedName(name) || type === 'other' || (hasPlanes && isPlaneFile(name))) continue;
      const path = childOf(folder, name);
      const extension = extensionOf(name);
      if (type === 'directory') {
        if (!isLink && !git.ignores(path, true)) await visit(path, git.within(path));
      } else if (extension === META_EXTENSION) {
        if (isOutputName(survey, withoutExtension(path))) found.outputs.push(withoutExtension(path));
      } else if (extension === '.mtl') {
        found.libraries.push(path);
      } else if (survey.registry.find(name) && !project?.excludes(path)) {
        if (git.ignores(path, false)) found.ignoredCount++;
        else found.sources.push(path);
      }
    }
  };
  await visit(root, GitIgnore.at(survey.folders, root));
  return found;
}
