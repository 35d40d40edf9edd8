import { LRUCache } from 'lru-cache';
import { formatBytes } from '../../asset/description';
import { AssetError } from '../../asset/diagnostics';
import type { OpenContext } from '../../asset/format';
import type { OpenDocument, ViewerContext, ViewerJobs } from '../../catalog/job';
import { openAsset, peekReport, reportOf } from '../../catalog/open';
import { Snapshot } from '../../cook/snapshot';
import { stateIn } from '../../cook/stateOfFile';
import { type Failures, type State, STATE_LABELS, withFailure } from '../../cook/status';
import { childOf } from '../../io/paths';
import { versionOf } from '../../io/versions';
import { thumbnailPng } from '../thumbnail/thumbnail';
import { listAssets } from './listing';
import { type Card, type GalleryJobs, THUMBNAIL_SIDE } from './messages';

/** A larger file would hold up the viewers, which share this thread, for seconds. */
const MAX_DRAWN_BYTES = 64 << 20;
const MAX_DRAWN_PIXELS = 8192 * 4096;
const MAX_WATCHED_FOLDERS = 256;

interface KeptCard {
  card: Card;
  /** The file and what it refers to. */
  paths: string[];
  version: string;
}

const cards = new LRUCache<string, KeptCard>({
  maxSize: 32 << 20,
  sizeCalculation: ({ card }) => 500 + (card.picture?.length ?? 0),
});
const listed = new WeakMap<OpenDocument, { folders: string[]; failures: Failures }>();

/** The decode is not kept, as a few screens of them would push the viewers' own out of the cache. */
async function drawCard(path: string, context: OpenContext): Promise<KeptCard> {
  const readAtMs = Date.now();
  const header = await peekReport(path, context);
  const { width = 0, height = 0 } = header.description?.data ?? {};
  const isSmall = header.size <= MAX_DRAWN_BYTES && Number(width) * Number(height) <= MAX_DRAWN_PIXELS;
  const opened = isSmall ? await openAsset(path, context) : undefined;
  const png = opened?.asset && (await thumbnailPng(opened.asset, THUMBNAIL_SIDE, context));
  const { description, size, diagnostics } = opened ? reportOf(opened) : header;
  const problems = diagnostics.filter(({ severity, needsGameData }) => severity !== 'info' && !needsGameData);
  const problem = problems.find(({ severity }) => severity === 'error') ?? problems.at(0);
  const card: Card = {
    picture: png && `data:image/png;base64,${Buffer.from(png).toString('base64')}`,
    summary: [description?.summary, formatBytes(size), !isSmall && 'too large for a thumbnail']
      .filter(Boolean)
      .join(' · '),
    problem: problem && { severity: problem.severity === 'error' ? 'error' : 'warning', message: problem.message },
  };
  const paths = [path, ...(opened?.dependencies ?? [])];
  return { card, paths, version: await versionOf(context.files, paths, readAtMs) };
}

async function cookStates(
  paths: string[],
  { confinedTo, workspaceFolders, document }: ViewerContext,
): Promise<(State | null)[]> {
  const snapshot = new Snapshot({ confinedTo, workspaceFolders, trustsVersions: true });
  const states = await Promise.all(paths.map((path) => stateIn(snapshot, path)));
  return states.map((cook) => (cook ? withFailure(cook, listed.get(document)?.failures ?? {}).state : null));
}

export const jobs: ViewerJobs<GalleryJobs> = {
  async list(failures, context) {
    const { files, document } = context;
    const stat = await files.stat(document.path);
    if (!stat) throw new AssetError('It does not exist any more.');
    const { items, folders, warnings } = await listAssets(document.path, context);
    const isFolder = stat.type === 'directory';
    listed.set(document, { folders: isFolder ? folders.slice(0, MAX_WATCHED_FOLDERS) : [], failures });
    return { items, warnings, stateLabels: isFolder ? STATE_LABELS : undefined };
  },

  async card(route, context) {
    const path = childOf(context.document.path, route);
    let kept = cards.get(path);
    if (kept?.version !== (await versionOf(context.files, kept?.paths ?? [])) || !kept)
      kept = await drawCard(path, context);
    cards.set(path, kept);
    return { ...kept.card, cookState: (await cookStates([path], context))[0] ?? undefined };
  },

  cookStates: (routes, context) =>
    cookStates(
      routes.map((route) => childOf(context.document.path, route)),
      context,
    ),

  watchList(routes, { document }) {
    const paths = routes.map((route) => childOf(document.path, route));
    return [
      ...paths,
      ...(listed.get(document)?.folders ?? []),
      ...paths.flatMap((path) => cards.peek(path)?.paths ?? []),
    ];
  },
};
