// What a folder holds for cooking.
import { type Diagnostic, toDiagnostic } from '../asset/diagnostics';
import { FORMATS } from '../catalog/formats';
import { childOf, extensionOf, isSkippedName, withoutExtension } from '../io/paths';
import type { Pace } from '../io/task';
import { GitIgnore } from './gitIgnore';
import { isLibrary } from './materialSlots';
import { META_EXTENSION } from './meta';
import type { Snapshot } from './snapshot';
import { isOutput } from './target';

/** Images and models that a user may expect to be cooked, and should hear about if no importer claims them. */
const OTHER_ART = new Set(
  `.psd .psb .xcf .kra .ora .ase .aseprite .tif .tiff .gif .avif .heic .jxl .jp2 .qoi .svg .pcx .ico .ktx .pvr .astc .basis
  .fbx .blend .dae .3ds .max .ma .mb .c4d .usd .usda .usdc .usdz .abc .3mf .x3d .lwo .md2 .md3 .md5mesh .iqm .vox`.split(
    /\s+/,
  ),
);

const OWNERS_OF_WORKING_FILES = FORMATS.filter(({ isWorkingFile }) => isWorkingFile);

export interface Findings {
  sources: string[];
  /** Each has a `.meta`. */
  outputs: string[];
  /** The same, in folders that git ignores. */
  ignoredOutputs: string[];
  /** Sources that git ignores, outside the folders that it ignores. */
  ignored: string[];
  /** Sources by name, which only serve to edit another file. */
  working: string[];
  /** Art that no importer claims. */
  unreadable: string[];
  /** The folders that were entered. */
  folders: string[];
  diagnostics: Diagnostic[];
}

/** Links to folders are not followed. `root` itself is entered even if it is hidden or ignored. */
export async function walk(snapshot: Snapshot, root: string, pace: Pace, entersIgnored: boolean): Promise<Findings> {
  const found: Findings = {
    sources: [],
    outputs: [],
    ignoredOutputs: [],
    ignored: [],
    working: [],
    unreadable: [],
    folders: [],
    diagnostics: [],
  };

  /** Git may track files there all the same. */
  const visitIgnored = async (folder: string): Promise<void> => {
    await pace(0, 'Looking for assets');
    for (const { name, type, isLink } of snapshot.folders.entries(folder).values()) {
      if (isSkippedName(name)) continue;
      if (type === 'directory' && !isLink) await visitIgnored(childOf(folder, name));
      else if (name.endsWith(META_EXTENSION)) found.ignoredOutputs.push(childOf(folder, withoutExtension(name)));
    }
  };

  const visit = async (folder: string, git: GitIgnore): Promise<void> => {
    await pace(0, 'Looking for assets');
    const entries = snapshot.folders.entries(folder);
    const failure = snapshot.folders.failures.get(folder);
    if (failure) found.diagnostics.push({ ...toDiagnostic(failure), file: folder });
    const holds = (name: string): boolean => entries.has(name);
    found.folders.push(folder);
    const project = snapshot.projectOf(folder);
    for (const { name, type, isLink } of entries.values()) {
      if (isSkippedName(name) || type === 'other') continue;
      const path = childOf(folder, name);
      if (type === 'directory') {
        if (isLink) continue;
        if (!git.ignores(path, true)) await visit(path, git.within(path));
        else if (entersIgnored) await visitIgnored(path);
        continue;
      }
      if (isLibrary(name)) snapshot.slots.addLibrary(path);
      const extension = extensionOf(name);
      if (extension === META_EXTENSION) {
        if (isOutput(snapshot, withoutExtension(path))) found.outputs.push(withoutExtension(path));
      } else if (snapshot.registry.find(path)) {
        if (project?.excludes(path) || (holds(name + META_EXTENSION) && isOutput(snapshot, path))) continue;
        if (OWNERS_OF_WORKING_FILES.some((format) => format.isWorkingFile?.(name, holds))) found.working.push(path);
        else found[git.ignores(path, false) ? 'ignored' : 'sources'].push(path);
      } else if (OTHER_ART.has(extension) && !project?.excludes(path) && !git.ignores(path, false)) {
        found.unreadable.push(path);
      }
    }
  };
  await visit(root, GitIgnore.at(snapshot.folders, root));
  return found;
}
