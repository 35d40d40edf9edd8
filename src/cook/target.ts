// Pairs a source with its output and its record, starting from either file, and works out its options.
import { AssetError } from '../asset/diagnostics';
import { childOf, extensionOf, folderOf, follow, routeBelow, withoutExtension } from '../io/paths';
import type { Project } from './config/projects';
import type { CookOptions, Importer } from './importer';
import { differingOptions, layerOptions, optionNamesOf, pickOptions } from './options';
import { type CookRecord, META_EXTENSION, type Mirror, readRecord } from './record';
import type { Survey } from './survey';

export interface Target {
  source: string;
  importer: Importer;
  project?: Project;
  /** Set when `--out` decides the output's place. */
  mirror?: Mirror;
  outputStem: string;
  /** Unknown until the first cook, for an importer that declares no `runtimeExt`. */
  output?: string;
  /** The `.meta`, or why it is of no use. Undefined when there is none. */
  record?: CookRecord | string;
}

/** An output that no source leads to. */
export interface Stray {
  output: string;
  record?: CookRecord | string;
  /** Where its source is cooked to now, if that still exists. */
  successor?: string;
}

export interface Recipe {
  /** Only those that the importer reads. */
  options: Partial<CookOptions>;
  flags?: Partial<CookOptions>;
  usedBy?: string;
}

export function isTarget(found: Target | Stray): found is Target {
  return 'source' in found;
}

export function usableRecord({ record }: Target | Stray): CookRecord | undefined {
  return typeof record === 'object' ? record : undefined;
}

export function recordOf(survey: Survey, output: string): CookRecord | string | undefined {
  const path = output + META_EXTENSION;
  if (!survey.folders.hasFile(path)) return undefined;
  return survey.reach.allowsReading(path) ? readRecord(path) : 'its .meta is a link that leads outside the workspace';
}

export function recordedMirror(output: string, { mirror }: CookRecord): Mirror | undefined {
  return mirror && { root: follow(folderOf(output), mirror.root), out: follow(folderOf(output), mirror.out) };
}

function earlierOutput(survey: Survey, stem: string, importer: Importer): string | undefined {
  return survey.folders.recordedOutputs(stem).find((output) => {
    const record = recordOf(survey, output);
    return typeof record === 'object' && record.importer.id === importer.id;
  });
}

export function targetOfSource(survey: Survey, source: string, mirror?: Mirror): Target {
  const importer = survey.registry.resolve(source);
  const project = survey.projectOf(folderOf(source));
  const outputStem = survey.outputStemOf(source, mirror);
  if (outputStem === undefined) throw new AssetError('It lies outside the folder that the output mirrors.');
  const { runtimeExt } = importer;
  const output = runtimeExt === undefined ? earlierOutput(survey, outputStem, importer) : outputStem + runtimeExt;
  const record = output === undefined || !survey.reach.allows(source, output) ? undefined : recordOf(survey, output);
  return { source, importer, project, mirror, outputStem, output, record };
}

/** Whether the name is a cooked file's. Only the `.meta` can tell for an importer that declares no `runtimeExt`. */
export function isOutputName(survey: Survey, path: string): boolean {
  const extension = extensionOf(path);
  return (
    !survey.registry.find(path) &&
    survey.importers.some(({ runtimeExt }) =>
      runtimeExt === undefined ? typeof recordOf(survey, path) === 'object' : runtimeExt.toLowerCase() === extension,
    )
  );
}

/** The sources whose names would give this output: beside it, or at the same route in its project. */
function namesakesOf(survey: Survey, output: string): string[] {
  const mirror = survey.projectOf(folderOf(output))?.mirror;
  const route = mirror && routeBelow(mirror.out, output);
  const stem = withoutExtension(mirror && route ? childOf(mirror.root, route) : output);
  return survey.importers
    .flatMap(({ extensions }) => extensions)
    .flatMap((extension) => survey.folders.listedPath(stem + extension) ?? []);
}

export function targetOfOutput(survey: Survey, output: string): Target | Stray {
  const stray: Stray = { output, record: recordOf(survey, output) };
  const record = usableRecord(stray);
  if (record) {
    const source = follow(folderOf(output), record.source.path);
    const mirror = recordedMirror(output, record);
    const isUsable =
      survey.reach.allows(output, source) && survey.folders.hasFile(source) && survey.registry.find(source);
    if (isUsable && survey.outputStemOf(source, mirror) !== undefined) {
      const target = targetOfSource(survey, source, mirror);
      if (target.output === output) return target;
      // A faulty helio.json does not say where its outputs belong, so none of them counts as left behind.
      if (target.project?.diagnostics.length)
        return { ...target, output, outputStem: withoutExtension(output), record };
      stray.successor = target.output;
    }
  }
  for (const source of namesakesOf(survey, output)) {
    const target = targetOfSource(survey, source);
    if (target.output === output) return target;
  }
  return stray;
}

/** For a source, an output or a `.meta`. Undefined for a file that cooking has nothing to do with. */
export function targetOfFile(survey: Survey, path: string, mirror?: Mirror): Target | Stray | undefined {
  if (survey.registry.find(path)) return targetOfSource(survey, path, mirror);
  const output = extensionOf(path) === META_EXTENSION ? withoutExtension(path) : path;
  return isOutputName(survey, output) ? targetOfOutput(survey, output) : undefined;
}

/** A source whose payload refers to others. */
type User = Pick<Target, 'source' | 'mirror'>;

/** Whoever names an output folder wants nothing written elsewhere, unless another helio.json governs that source. */
export function isOutsideMirror(survey: Survey, source: string, user: User): boolean {
  if (user.mirror) return routeBelow(user.mirror.root, source) === undefined;
  return survey.projectOf(folderOf(user.source))?.mirror !== undefined && !survey.projectOf(folderOf(source));
}

/** Where a payload should expect the output of a source that it refers to. Undefined when that is not cooked. */
export function cookedPathOf(survey: Survey, source: string, user: User): string | undefined {
  const runtimeExt = survey.registry.find(source)?.runtimeExt;
  if (runtimeExt === undefined || isOutsideMirror(survey, source, user)) return undefined;
  if (survey.projectOf(folderOf(source))?.excludes(source)) return undefined;
  const stem = survey.outputStemOf(source, user.mirror);
  return stem === undefined ? undefined : stem + runtimeExt;
}

/** In rising order: defaults, helio.json's own options, the image's role in a material, rules, command-line flags. */
export function recipeOf(survey: Survey, target: Target, flags: Partial<CookOptions> | undefined): Recipe {
  const { source, importer, project, outputStem } = target;
  const names = optionNamesOf(importer);
  const recordedUser = usableRecord(target)?.usedBy;
  const earlierUser = recordedUser === undefined ? undefined : follow(folderOf(outputStem), recordedUser);
  if (earlierUser !== undefined && survey.reach.allows(source, earlierUser)) survey.roles.addLibrary(earlierUser);
  const role = names.includes('colorSpace') ? survey.roles.of(source) : undefined;
  const wanted = layerOptions(project?.defaults, role?.options, ...(project?.rulesFor(source) ?? []));
  if (!flags || Object.keys(flags).length === 0) return { options: pickOptions(wanted, names), usedBy: role?.library };
  const options = pickOptions(layerOptions(wanted, flags), names);
  const flagged = differingOptions(wanted, options);
  return { options, flags: flagged.length > 0 ? pickOptions(options, flagged) : undefined, usedBy: role?.library };
}
