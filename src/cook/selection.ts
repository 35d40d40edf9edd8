// From the paths that were named to the assets in them.
import { join } from 'pathe';
import { AssetError, type Diagnostic, toDiagnostic } from '../asset/diagnostics';
import { isCompilerObject } from '../catalog/identify';
import { enclosingArchiveNames } from '../formats/zip/archiveNames';
import { readRange } from '../io/byteSource';
import { disk, statOnDisk } from '../io/disk';
import { withSource } from '../io/fileSystem';
import { extensionOf, folderOf, routeBelow, upwardsFrom } from '../io/paths';
import type { Pace } from '../io/task';
import type { Project } from './config/projects';
import { statIfAllowed } from './folders';
import { meshImporter } from './importers/mesh';
import { isLibrary } from './materialSlots';
import type { Mirror } from './meta';
import { isLeftAsItIs, type Placement } from './places';
import type { CookRequest, Kept, LeftOut } from './request';
import { judgeLoneOutput } from './staleness';
import type { Snapshot } from './snapshot';
import {
  asLastCooked,
  isOutput,
  isTarget,
  type LoneOutput,
  type Target,
  targetOfFile,
  targetOfOutput,
  targetOfSource,
} from './target';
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
  leftOut: LeftOut;
  diagnostics: Diagnostic[];
}

const ON_A_SHARE = 'It is not checked, as its source is on a network share. Name the source’s folder, with --out.';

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

function targetOfNamedFile(snapshot: Snapshot, named: string, placement: Placement, keeps: Kept): Selected {
  if (enclosingArchiveNames(named).some((archive) => statIfAllowed(archive)?.type === 'file'))
    throw new AssetError('Files in archives cannot be cooked. Extract them first, with helio extract.');
  if (!statOnDisk(named)) throw new AssetError('There is no such file or folder.');
  const path = snapshot.folders.listedPath(named) ?? named;
  const found = targetOfFile(snapshot, path, placement) ?? targetOfSource(snapshot, path, placement);
  if (isTarget(found) && isOutput(snapshot, path.replace(/\.meta$/i, ''))) return { ...found, keeps: 'options' };
  if (isTarget(found)) return { ...(keeps === 'nothing' ? found : asLastCooked(snapshot, found)), keeps };
  throw new AssetError(`It cannot be cooked again: ${judgeLoneOutput(found).reason}.`);
}

/** An unreadable file is kept, so that its cook names the fault. */
function isCompilerOutput(source: string): Promise<boolean> {
  return withSource(disk, source, (file) => readRange(file, 0, 16)).then(isCompilerObject, () => false);
}

export async function select(snapshot: Snapshot, request: CookRequest, pace: Pace): Promise<Selection> {
  const { out, flags, keeps = 'nothing' } = request;
  const paths = [...new Set(request.paths.map((path) => snapshot.folders.spelt(path)))];
  const mirror =
    out === undefined || paths.length === 0 ? undefined : mirrorInto(snapshot, paths, snapshot.folders.spelt(out));
  const placement: Placement = { mirror, container: flags?.container, cube: flags?.cube };
  const leftOut: LeftOut = { ignored: 0, working: 0, ready: 0, unreadable: {} };
  const selection: Selection = { targets: [], orphans: [], folders: new Set(), leftOut, diagnostics: [] };
  const targets = new Map<string, Selected>();
  const [outputs, ignoredOutputs, ignored, working] = Array.from({ length: 4 }, () => new Set<string>());
  const projects = new Set<Project | undefined>();
  const walked = new Map<string, Findings>();
  const findingsIn = async (folder: string, entersIgnored = false): Promise<Findings> => {
    const findings = walked.get(folder) ?? (await walk(snapshot, folder, pace, entersIgnored));
    walked.set(folder, findings);
    for (const entered of findings.folders) selection.folders.add(entered);
    return findings;
  };
  const keptInFolder: Kept = keeps === 'options' ? 'flags' : keeps;
  const add = (target: Selected, wasNamed = false): void => {
    const key = `${target.source}\0${target.output ?? target.outputStem}`;
    if (wasNamed || !targets.has(key)) targets.set(key, target);
    projects.add(target.project);
    selection.folders.add(folderOf(target.source));
  };

  const addFolder = async (folder: string): Promise<void> => {
    // Views and watchers scan after each change, and an ignored folder may be huge.
    const findings = await findingsIn(folder, !request.trustsVersions);
    selection.diagnostics.push(...findings.diagnostics);
    for (const source of findings.ignored) ignored.add(source);
    for (const source of findings.working) working.add(source);
    for (const extension of findings.unreadable.map(extensionOf))
      leftOut.unreadable[extension] = (leftOut.unreadable[extension] ?? 0) + 1;
    for (const source of findings.sources) {
      await pace(0, 'Reading .meta files');
      const found = targetOfSource(snapshot, source, placement);
      const target = keeps === 'nothing' ? found : asLastCooked(snapshot, found);
      const isNewModel = !target.meta && target.importer === meshImporter;
      if (isNewModel && snapshot.access.allowsReading(source) && (await isCompilerOutput(source))) continue;
      if (isLeftAsItIs(snapshot, target, placement)) leftOut.ready++;
      else add(Object.assign(target, { keeps: keptInFolder }));
    }
    if (!mirror) for (const output of findings.outputs) outputs.add(output);
    if (!mirror) for (const output of findings.ignoredOutputs) ignoredOutputs.add(output);
    // Output folders are mostly git-ignored, so each is searched for orphans on its own.
    for (const project of new Set(findings.folders.map(snapshot.projectOf))) {
      projects.add(project);
      const used = mirror ?? project?.mirror;
      const outFolder = used && join(used.out, routeBelow(used.root, folder) ?? '');
      if (outFolder === undefined || !snapshot.access.allowsFolder(folder, outFolder)) continue;
      for (const output of (await findingsIn(snapshot.folders.spelt(outFolder))).outputs) outputs.add(output);
    }
  };

  const namedFolders = new Set(paths.filter(isFolder));
  for (const folder of namedFolders) await addFolder(folder);
  for (const path of paths.filter((named) => !namedFolders.has(named))) {
    selection.folders.add(folderOf(path));
    try {
      // A model is often selected together with its library.
      if (paths.length > 1 && isLibrary(path) && !snapshot.registry.find(path) && statOnDisk(path))
        snapshot.slots.addLibrary(path);
      else add(targetOfNamedFile(snapshot, path, placement, keeps), true);
    } catch (error) {
      selection.diagnostics.push({ file: path, ...toDiagnostic(error) });
    }
  }

  const isInNamedFolder = (path: string): boolean =>
    [...upwardsFrom(folderOf(path))].some((at) => namedFolders.has(at));
  /** For an output that no source led to, be it that git ignores the source or that it lies elsewhere. */
  const addOutput = (found: Target, output: string): void => {
    const { source, part, project, meta } = found;
    if (project?.excludes(source)) return;
    if (meta?.imported || !isInNamedFolder(source)) {
      if (isInNamedFolder(output)) add({ ...found, keeps: 'flags' });
    } else if (part === undefined) {
      // Its model brings an embedded image in.
      const asAsked = keeps === 'nothing' ? targetOfSource(snapshot, source, placement) : found;
      if (asAsked.output === output) add({ ...asAsked, keeps: keptInFolder });
    }
  };
  for (const output of outputs) ignoredOutputs.delete(output);
  for (const { output } of targets.values()) if (output !== undefined) outputs.delete(output);
  for (const output of [...outputs].sort()) {
    await pace(0, 'Reading .meta files');
    const found = targetOfOutput(snapshot, output);
    const warn = (message: string): number =>
      selection.diagnostics.push({ severity: 'warning', file: output, message });
    if (isTarget(found)) addOutput(found, output);
    else if (found.metaFault === 'remote') warn(ON_A_SHARE);
    else if (found.lacksImporter) warn(`It is not checked, as ${judgeLoneOutput(found).reason}.`);
    else if (found.meta && !found.meta.imported && snapshot.folders.hasFile(output)) selection.orphans.push(found);
  }
  // An ignored folder often holds copies, so only a source that lies beside its output counts there.
  for (const output of ignoredOutputs) {
    const found = isOutput(snapshot, output) && targetOfOutput(snapshot, output);
    if (found && isTarget(found) && folderOf(found.source) === folderOf(output)) addOutput(found, output);
  }
  for (const project of [...projects].filter((candidate) => candidate !== undefined)) {
    selection.diagnostics.push(...project.diagnostics);
    // For its material libraries: an image is cooked alike whether it is named alone or with the whole project.
    if ([...selection.folders].some((at) => snapshot.access.allowsFolder(at, project.root)))
      await findingsIn(project.root);
  }

  for (const { source } of targets.values()) for (const passed of [ignored, working]) passed.delete(source);
  [leftOut.ignored, leftOut.working] = [ignored.size, working.size];
  selection.targets = [...targets.values()].sort((a, b) => (a.source < b.source ? -1 : 1));
  for (const { source } of selection.targets) snapshot.slots.addLibrariesNear(folderOf(source));
  return selection;
}
