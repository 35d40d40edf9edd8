import { AssetError, type Diagnostic } from '../asset/diagnostics';
import { formatBytes, KIND_LABELS } from '../asset/description';
import type { Report } from '../asset/report';
import { looksLikeAsset } from '../catalog/identify';
import { peekReport } from '../catalog/open';
import { readFile, throughLink, writeFile } from '../io/fileSystem';
import { childOf, folderOf, nameOf, routeTo } from '../io/paths';
import { decodeText } from '../io/text';
import { CONFIG_NAME, parseConfig, withRoleRule } from './config/projects';
import { isEmbedded } from './places';
import { execute } from './execute';
import { listAssets, type Listing, type ListingRequest } from './listing';
import { META_EXTENSION } from './meta';
import type { CookRequest, CookResult } from './request';
import { plan } from './plan';
import { registryWith } from './registry';
import { PATIENCE_MS, stateIn } from './stateOfFile';
import { type CookState, pathOf } from './status';
import { type Tally, tallyOf } from './summary';
import { Snapshot } from './snapshot';
import { metaOf } from './target';
import type { JobContext } from '../catalog/job';

/** A run of thousands of assets, cut down to what the host's main thread needs of it. */
export interface CookDigest {
  tally: Tally;
  total: number;
  /** Those with something to tell, those that were asked about, and all of a run of a few. */
  results: CookResult[];
  diagnostics: Diagnostic[];
}

export interface Badge {
  /** Plain text. Empty for a file that only another extension's importer reads. */
  description: string;
  cook?: CookState;
}

interface WithImporters {
  importerModules: readonly string[];
}

const FEW = 16;

function descriptionText({ description, format, size, diagnostics }: Report): string {
  const what = description ? `${KIND_LABELS[description.kind]} · ${description.summary}` : format?.label;
  return what === undefined ? (diagnostics.at(0)?.message ?? '') : `${what} · ${formatBytes(size)}`;
}

export const jobs = {
  async cook(
    { request, isUnattended, askedAbout }: { request: CookRequest; isUnattended?: boolean; askedAbout: string[] },
    context: JobContext,
  ): Promise<CookDigest> {
    const report = await execute(await plan({ ...context, ...request }, context.task), { isUnattended }, context.task);
    const { results, diagnostics } = report;
    const asked = new Set(askedAbout);
    const isTelling = (result: CookResult): boolean =>
      result.diagnostics.length > 0 || result.outcome === 'refused' || asked.has(pathOf(result));
    return {
      tally: tallyOf(report),
      total: results.length,
      results: results.length <= FEW ? results : results.filter(isTelling),
      diagnostics,
    };
  },

  list(request: ListingRequest, context: JobContext): Promise<Listing> {
    return listAssets({ ...context, ...request }, context.task);
  },

  /** Unless `waitsForHashes`, a large file's state may be `checking`. */
  badges(
    { paths, importerModules, waitsForHashes }: WithImporters & { paths: string[]; waitsForHashes: boolean },
    context: JobContext,
  ): Promise<Badge[]> {
    const snapshot = new Snapshot({ ...context, importerModules, trustsVersions: true });
    return Promise.all(
      paths.map(async (path) => ({
        description: looksLikeAsset(path) ? descriptionText(await peekReport(path, context)) : '',
        cook: await stateIn(snapshot, path, waitsForHashes ? undefined : PATIENCE_MS),
      })),
    );
  },

  checkConfig: ({ text, path }: { text: string; path: string }): Diagnostic[] => parseConfig(text, path).diagnostics,

  /** Writes a rule into the helio.json that governs the image, or into a new one in `folder`. */
  async setRole(
    { path, role, folder }: { path: string; role: string; folder?: string },
    context: JobContext,
  ): Promise<{ file: string; source: string }> {
    const { files } = context;
    const snapshot = new Snapshot(context);
    const source = isEmbedded(snapshot, path) ? folderOf(path) : path;
    const root = snapshot.projectOf(folderOf(source))?.root ?? folder ?? folderOf(source);
    const file = childOf(root, CONFIG_NAME);
    if (!snapshot.access.allows(source, file))
      throw new AssetError('It lies outside the workspace. Trust the workspace to allow that.', { file });
    const text = (await files.stat(file)) ? decodeText(await readFile(files, file)) : '{}\n';
    await writeFile(files, await throughLink(files, file), withRoleRule(text, file, routeTo(root, path), role));
    return { file, source };
  },

  /** What the last module adds. Throws when it does not load or claims an extension that is taken. */
  extensionsOfLast({ importerModules }: WithImporters): string[] {
    const earlierCount = registryWith(importerModules.slice(0, -1)).importers.length;
    const added = registryWith(importerModules).importers.slice(earlierCount);
    return added.flatMap(({ extensions }) => extensions.map((extension) => extension.toLowerCase()));
  },

  async deleteOrphans(
    { outputs, importerModules }: WithImporters & { outputs: string[] },
    context: JobContext,
  ): Promise<void> {
    const snapshot = new Snapshot({ ...context, importerModules });
    const edited: string[] = [];
    for (const output of outputs) {
      if ((await stateIn(snapshot, output))?.state !== 'orphan')
        throw new AssetError('It is no longer an orphan, so it was kept.', { file: output });
      const { meta } = metaOf(snapshot, output);
      if (meta && (await snapshot.hasContent(output, meta.output)))
        for (const file of [output, output + META_EXTENSION]) await context.files.remove(file);
      else edited.push(nameOf(output));
    }
    if (edited.length > 0) throw new AssetError(`Kept what was edited after it was cooked: ${edited.join(', ')}.`);
  },
};
