// From the paths that were named to the assets in them.
import { join } from 'pathe';
import { AssetError, type Diagnostic, toDiagnostic } from '../asset/diagnostics';
import { isCompilerObject } from '../catalog/identify';
import { enclosingArchiveNames } from '../formats/zip/archiveNames';
import { readRange } from '../io/byteSource';
import { disk, statOnDisk } from '../io/disk';
import { withSource } from '../io/fileSystem';
import { folderOf, routeBelow, upwardsFrom } from '../io/paths';
import type { Pace } from '../io/task';
import type { Project } from './config/projects';
import { statIfAllowed } from './folders';
import { meshImporter } from './importers/mesh';
import { isLibrary } from './materialRoles';
import type { Mirror } from './meta';
import type { CookRequest, Kept } from './request';
import { judgeLoneOutput } from './staleness';
import type { Snapshot } from './snapshot';
import { isTarget, type LoneOutput, type Target, targetOfFile, targetOfOutput, targetOfSource } from './target';
import { type Findings, walk } from './walk';

export interface Selected extends Target {
  keeps: Kept;
  /** Nobody named it, but a model refers to it. */
  isFollower?: boolean;
}

export interface Selection {
  targets: Selected[];
  orphans: LoneOutput[];
  /** Where a change may matter. */
  folders: Set<string>;
  ignoredCount: number;
  diagnostics: Diagnostic[];
}

const isFolder = (path: string): boolean => statIfAllowed(path)?.type === 'directory';

/** The tree that `--out` mirrors is the project's, or else the deepest folder that holds all that was named. */
function mirrorInto(snapshot: Snapshot, paths: readonly string[], out: string): Mirror {
  const roots = paths
    .map((path) => (isFolder(path) ? path : folderOf(path)))
    .map((at) => snapshot.projectOf(at)?.root ?? at);
  const root = [...upwardsFrom(roots[0])].find((folder) => roots.every((at) => routeBelow(folder, at) !== undefined));
  if (root === undefined) throw new AssetError('One output folder cannot mirror several drives. Cook each on its own.');
  return { root, out };
}

function targetOfNamedFile(snapshot: Snapshot, named: string, mirror: Mirror | undefined, keeps: Kept): Selected {
  if (enclosingArchiveNames(named).some((archive) => statIfAllowed(archive)?.type === 'file'))
    throw new AssetError('Files in archives cannot be cooked. Extract them first, with helio extract.');
  if (!statOnDisk(named)) throw new AssetError('There is no such file or folder.');
  const path = snapshot.folders.listedPath(named) ?? named;
  const found = targetOfFile(snapshot, path, mirror) ?? targetOfSource(snapshot, path, mirror);
  if (isTarget(found)) return { ...found, keeps: found.source === path ? keeps : 'options' };
  throw new AssetError(`It cannot be cooked again: ${judgeLoneOutput(found).reason}.`);
}

/** An unreadable file is kept, so that its cook names the fault. */
function isCompilerOutput(source: string): Promise<boolean> {
  return withSource(disk, source, (file) => readRange(file, 0, 16)).then(isCompilerObject, () => false);
}

export async function select(
  snapshot: Snapshot,
  { paths, out, keeps = 'nothing' }: CookRequest,
  pace: Pace,
): Promise<Selection> {
  const mirror = out === undefined || paths.length === 0 ? undefined : mirrorInto(snapshot, paths, out);
  const selection: Selection = {
    targets: [],
    orphans: [],
    folders: new Set(),
    ignoredCount: 0,
    diagnostics: [],
  };
  const targets = new Map<string, Selected>();
  const outputs = new Set<string>();
  const projects = new Set<Project | undefined>();
  const walked = new Map<string, Findings>();
  const findingsIn = async (folder: string): Promise<Findings> => {
    const findings = walked.get(folder) ?? (await walk(snapshot, folder, pace));
    walked.set(folder, findings);
    for (const library of findings.libraries) snapshot.roles.addLibrary(library);
    for (const entered of findings.folders) selection.folders.add(entered);
    return findings;
  };
  const keptInFolder: Kept = keeps === 'options' ? 'flags' : keeps;
  const add = (target: Selected, wasNamed = false): void => {
    const key = target.mirror === mirror ? target.source : `${target.source}\0${target.outputStem}`;
    if (wasNamed || !targets.has(key)) targets.set(key, target);
    projects.add(target.project);
    selection.folders.add(folderOf(target.source));
  };

  const addFolder = async (folder: string): Promise<void> => {
    const findings = await findingsIn(folder);
    selection.ignoredCount += findings.ignoredCount;
    selection.diagnostics.push(...findings.diagnostics);
    for (const source of findings.sources) {
      await pace(0, 'Reading .meta files');
      const target = targetOfSource(snapshot, source, mirror);
      const isNewModel = !target.meta && target.importer === meshImporter;
      if (isNewModel && snapshot.access.allowsReading(source) && (await isCompilerOutput(source))) continue;
      add(Object.assign(target, { keeps: keptInFolder }));
    }
    if (!mirror) for (const output of findings.outputs) outputs.add(output);
    // Output folders are mostly git-ignored, so each is searched for orphans on its own.
    for (const project of new Set(findings.folders.map(snapshot.projectOf))) {
      projects.add(project);
      const used = mirror ?? project?.mirror;
      const outFolder = used && join(used.out, routeBelow(used.root, folder) ?? '');
      if (outFolder === undefined) continue;
      if (!snapshot.access.allowsFolder(folder, outFolder)) continue;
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
      if (paths.length > 1 && isLibrary(path) && statOnDisk(path)) snapshot.roles.addLibrary(path);
      else add(targetOfNamedFile(snapshot, path, mirror, keeps), true);
    } catch (error) {
      selection.diagnostics.push({ file: path, ...toDiagnostic(error) });
    }
  }
  const isInNamedFolder = (path: string): boolean =>
    [...upwardsFrom(folderOf(path))].some((at) => namedFolders.has(at));
  for (const { output } of targets.values()) if (output !== undefined) outputs.delete(output);
  for (const output of [...outputs].sort()) {
    const found = targetOfOutput(snapshot, output);
    if (!isTarget(found)) {
      if (found.meta && snapshot.folders.hasFile(output)) selection.orphans.push(found);
    } else if (isInNamedFolder(output) && !isInNamedFolder(found.source) && !found.project?.excludes(found.source)) {
      add({ ...found, keeps: 'flags' });
    } else if (found.mirror && keeps !== 'nothing') {
      // An earlier --out put it here, apart from where its source is cooked to by default.
      add({ ...found, keeps: 'flags' });
    }
  }
  for (const project of [...projects].filter((candidate) => candidate !== undefined)) {
    selection.diagnostics.push(...project.diagnostics);
    // For its material libraries: an image is cooked alike whether it is named alone or with the whole project.
    if ([...selection.folders].some((at) => snapshot.access.allowsFolder(at, project.root)))
      await findingsIn(project.root);
  }

  selection.targets = [...targets.values()].sort((a, b) => (a.source < b.source ? -1 : 1));
  for (const { source } of selection.targets) snapshot.roles.addLibrariesNear(folderOf(source));
  return selection;
}
