// From the paths that were named to the assets in them.
import { join } from 'pathe';
import { enclosingArchiveOnDisk } from '../formats/zip/onDisk';
import { AssetError, type Diagnostic, toDiagnostic } from '../asset/diagnostics';
import { isCompilerObject } from '../catalog/identify';
import { readRange } from '../io/byteSource';
import { disk, statOnDisk } from '../io/disk';
import { withSource } from '../io/fileSystem';
import { extensionOf, folderOf, routeBelow, upwardsFrom } from '../io/paths';
import type { Pace } from '../io/task';
import type { Project } from './config/projects';
import { statIfAllowed } from './folders';
import type { Mirror } from './record';
import { judgeStray } from './staleness';
import type { Survey } from './survey';
import {
  isTarget,
  type Stray,
  type Target,
  targetOfFile,
  targetOfOutput,
  targetOfSource,
  usableRecord,
} from './target';
import { type Findings, walk } from './walk';

export interface Selected extends Target {
  /** By its output or `.meta`, by its source, as part of a folder, by a folder that holds only its output, or only by a model that uses it. */
  named: 'output' | 'source' | 'folder' | 'outputFolder' | 'user';
}

export interface Selection {
  targets: Selected[];
  /** Outputs that an earlier `--out` put in the folders, apart from where their sources are cooked to by default. */
  elsewhere: Selected[];
  orphans: Stray[];
  /** Set when `out` is. */
  mirror?: Mirror;
  /** Where a change may matter. */
  folders: Set<string>;
  ignoredCount: number;
  diagnostics: Diagnostic[];
}

const isFolder = (path: string): boolean => statIfAllowed(path)?.type === 'directory';

/** The tree that `--out` mirrors is the project's, or else the deepest folder that holds all that was named. */
function mirrorInto(survey: Survey, paths: readonly string[], out: string): Mirror {
  const roots = paths
    .map((path) => (isFolder(path) ? path : folderOf(path)))
    .map((at) => survey.projectOf(at)?.root ?? at);
  const root = [...upwardsFrom(roots[0])].find((folder) => roots.every((at) => routeBelow(folder, at) !== undefined));
  if (root === undefined) throw new AssetError('One output folder cannot mirror several drives. Cook each on its own.');
  return { root, out };
}

function targetOfNamedFile(survey: Survey, named: string, mirror: Mirror | undefined): Selected {
  if (enclosingArchiveOnDisk(named) !== undefined)
    throw new AssetError('Files in archives cannot be cooked. Extract them first, with helio extract.');
  if (!statOnDisk(named)) throw new AssetError('There is no such file or folder.');
  const path = survey.folders.listedPath(named) ?? named;
  const found = targetOfFile(survey, path, mirror) ?? targetOfSource(survey, path, mirror);
  if (isTarget(found)) return { ...found, named: found.source === path ? 'source' : 'output' };
  throw new AssetError(`It cannot be cooked again: ${judgeStray(found).reason}.`);
}

/** An unreadable file is kept, so that its cook names the fault. */
function isCompilerOutput(source: string): Promise<boolean> {
  return withSource(disk, source, (file) => readRange(file, 0, 16)).then(isCompilerObject, () => false);
}

/** @param out Replaces the projects' own output folders. */
export async function select(
  survey: Survey,
  paths: readonly string[],
  out: string | undefined,
  pace: Pace,
): Promise<Selection> {
  const mirror = out === undefined || paths.length === 0 ? undefined : mirrorInto(survey, paths, out);
  const selection: Selection = {
    targets: [],
    elsewhere: [],
    orphans: [],
    mirror,
    folders: new Set(),
    ignoredCount: 0,
    diagnostics: [],
  };
  const targets = new Map<string, Selected>();
  const outputs = new Set<string>();
  const projects = new Set<Project | undefined>();
  const walked = new Map<string, Findings>();
  const findingsIn = async (folder: string): Promise<Findings> => {
    const findings = walked.get(folder) ?? (await walk(survey, folder, pace));
    walked.set(folder, findings);
    for (const library of findings.libraries) survey.roles.addLibrary(library);
    for (const entered of findings.folders) selection.folders.add(entered);
    return findings;
  };
  const add = (target: Selected): void => {
    const key = target.mirror === mirror ? target.source : `${target.source}\0${target.outputStem}`;
    if (target.named === 'source' || (targets.get(key)?.named ?? 'folder') === 'folder') targets.set(key, target);
    projects.add(target.project);
    selection.folders.add(folderOf(target.source));
  };

  const addFolder = async (folder: string): Promise<void> => {
    const findings = await findingsIn(folder);
    selection.ignoredCount += findings.ignoredCount;
    selection.diagnostics.push(...findings.diagnostics);
    for (const source of findings.sources) {
      await pace(0, 'Reading records');
      const target = targetOfSource(survey, source, mirror);
      const isNewModel = target.record === undefined && extensionOf(source) === '.obj';
      if (isNewModel && survey.reach.allowsReading(source) && (await isCompilerOutput(source))) continue;
      add(Object.assign(target, { named: 'folder' as const }));
    }
    if (!mirror) for (const output of findings.outputs) outputs.add(output);
    // Output folders are mostly git-ignored, so each is searched for orphans on its own.
    for (const project of new Set(findings.folders.map(survey.projectOf))) {
      projects.add(project);
      const used = mirror ?? project?.mirror;
      const outFolder = used && join(used.out, routeBelow(used.root, folder) ?? '');
      if (outFolder === undefined) continue;
      if (!survey.reach.allowsFolder(folder, outFolder)) continue;
      for (const output of (await findingsIn(outFolder)).outputs) outputs.add(output);
    }
  };

  const namedFolders = new Set<string>();
  for (const path of new Set(paths)) {
    if (isFolder(path)) {
      namedFolders.add(path);
      await addFolder(path);
      continue;
    }
    selection.folders.add(folderOf(path));
    try {
      // A model is often selected together with its library.
      if (paths.length > 1 && extensionOf(path) === '.mtl' && statOnDisk(path)) survey.roles.addLibrary(path);
      else add(targetOfNamedFile(survey, path, mirror));
    } catch (error) {
      selection.diagnostics.push({ file: path, ...toDiagnostic(error) });
    }
  }
  const isInNamedFolder = (path: string): boolean =>
    [...upwardsFrom(folderOf(path))].some((at) => namedFolders.has(at));
  for (const { output } of targets.values()) if (output !== undefined) outputs.delete(output);
  for (const output of [...outputs].sort()) {
    const found = targetOfOutput(survey, output);
    if (!isTarget(found)) {
      if (usableRecord(found) && survey.folders.hasFile(output)) selection.orphans.push(found);
    } else if (isInNamedFolder(output) && !isInNamedFolder(found.source) && !found.project?.excludes(found.source)) {
      add({ ...found, named: 'outputFolder' });
    } else if (found.mirror) {
      selection.elsewhere.push({ ...found, named: 'folder' });
    }
  }
  for (const project of [...projects].filter((candidate) => candidate !== undefined)) {
    selection.diagnostics.push(...project.diagnostics);
    // For its material libraries: an image is cooked alike whether it is named alone or with the whole project.
    if ([...selection.folders].some((at) => survey.reach.allowsFolder(at, project.root)))
      await findingsIn(project.root);
  }

  selection.targets = [...targets.values()].sort((a, b) => (a.source < b.source ? -1 : 1));
  for (const { source } of selection.targets) survey.roles.addLibrariesNear(folderOf(source));
  return selection;
}
