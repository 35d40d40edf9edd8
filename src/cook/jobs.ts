import { AssetError, type Diagnostic } from '../asset/diagnostics';
import { formatBytes, KIND_LABELS } from '../asset/description';
import type { Report } from '../asset/report';
import { looksLikeAsset } from '../catalog/identify';
import { peekReport } from '../catalog/open';
import { parseConfig } from './config/projects';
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
    { confinedTo, task }: JobContext,
  ): Promise<CookDigest> {
    const report = await execute(await plan({ ...request, confinedTo }, task), { isUnattended }, task);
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

  list(request: ListingRequest, { confinedTo, task }: JobContext): Promise<Listing> {
    return listAssets({ ...request, confinedTo }, task);
  },

  /** Unless `waitsForHashes`, a large file's state may be `checking`. */
  badges(
    { paths, importerModules, waitsForHashes }: WithImporters & { paths: string[]; waitsForHashes: boolean },
    context: JobContext,
  ): Promise<Badge[]> {
    const snapshot = new Snapshot({ importerModules, confinedTo: context.confinedTo, trustsVersions: true });
    return Promise.all(
      paths.map(async (path) => ({
        description: looksLikeAsset(path) ? descriptionText(await peekReport(path, context)) : '',
        cook: await stateIn(snapshot, path, waitsForHashes ? undefined : PATIENCE_MS),
      })),
    );
  },

  checkConfig: ({ text, path }: { text: string; path: string }): Diagnostic[] => parseConfig(text, path).diagnostics,

  /** What the last module adds. Throws when it does not load or claims an extension that is taken. */
  extensionsOfLast({ importerModules }: WithImporters): string[] {
    const earlierCount = registryWith(importerModules.slice(0, -1)).importers.length;
    const added = registryWith(importerModules).importers.slice(earlierCount);
    return added.flatMap(({ extensions }) => extensions.map((extension) => extension.toLowerCase()));
  },

  async deleteOrphans(
    { outputs, importerModules }: WithImporters & { outputs: string[] },
    { confinedTo, files }: JobContext,
  ): Promise<void> {
    const snapshot = new Snapshot({ importerModules, confinedTo });
    for (const output of outputs) {
      if ((await stateIn(snapshot, output))?.state !== 'orphan')
        throw new AssetError('It is no longer an orphan, so it was kept.', { file: output });
      await files.remove(output);
      await files.remove(output + META_EXTENSION);
    }
  },
};
