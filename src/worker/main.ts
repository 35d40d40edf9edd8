// The extension's worker thread: all decoding happens here, so that the host's main thread never blocks.
import { parentPort } from 'node:worker_threads';
import { withArchives } from '../formats/zip/archiveFileSystem';
import type { ArchiveFiles } from '../formats/zip/storedNames';
import type { DecodeProgress } from '../asset/format';
import { withDecompressed } from '../catalog/decompressed';
import { reportOf } from '../catalog/open';
import type { Task } from '../io/task';
import { dispatchTo, type Handlers } from '../io/rpc/peer';
import { connectThread } from '../io/rpc/threads';
import { useCores } from '../io/spareCores';
import { versionsOf } from '../io/versions';
import { AREAS } from './areas';
import { AssetCache } from './assetCache';
import type { EditorCall, HostFileCalls, OpenWishes, WorkerCalls } from './calls';
import { type JobContext, OpenDocument, type ViewerContext } from '../catalog/job';
import { mountedFiles } from './mountedFiles';

const FALLBACK_THUMBNAIL_SIDE = 768;
/** A slow renderer may take this long to fill its output buffer. An unfinished file that is older counts as damaged. */
const WRITER_PAUSE_MS = 120_000;

const files: ArchiveFiles = withDecompressed(
  withArchives(mountedFiles((method, params, options) => host.call(method, params, options))),
);
const assets = new AssetCache();
const documents = new Map<number, OpenDocument>();

function jobContext(call: OpenWishes & Pick<EditorCall, 'environment'>, task: Task<DecodeProgress>): JobContext {
  files.codePage = call.environment.codePage;
  const context = { ...call.environment, files, task, wantsPreview: call.wantsPreview };
  return { ...context, open: (path) => assets.open(path, context, call.afresh) };
}

function viewerContext(call: OpenWishes & EditorCall, task: Task<DecodeProgress>): ViewerContext {
  const { id, path } = call.editor;
  const document = documents.get(id) ?? new OpenDocument(path);
  documents.set(id, document);
  const context = jobContext(call, task);
  return { ...context, document, shown: () => document.shown(context) };
}

const handlers: Handlers<WorkerCalls> = {
  async job({ area, job, params, environment, editor }, task) {
    const context = editor ? viewerContext({ editor, environment }, task) : jobContext({ environment }, task);
    const jobs: object = (await AREAS[area]()).jobs;
    if (!Object.hasOwn(jobs, job)) throw new Error(`No job named ${area}.${job}`);
    return (jobs as Record<string, (params: unknown, context: JobContext) => unknown>)[job](params, context);
  },

  async openDocument(call, task) {
    const context = viewerContext(call, task);
    const opened = await context.document.open(context);
    const report = reportOf(opened);
    const stat = report.diagnostics.some(({ unfinished }) => unfinished) && (await files.stat(opened.path));
    if (stat && Date.now() - stat.modifiedMs > WRITER_PAUSE_MS)
      report.diagnostics = report.diagnostics.map((diagnostic) => ({ ...diagnostic, unfinished: false }));
    return { report, dependencies: opened.dependencies };
  },

  async prepare(call, task) {
    const context = viewerContext(call, task);
    const module = await AREAS[call.area]();
    if ('prepare' in module) await module.prepare(context);
  },

  async thumbnail(call, task) {
    const context = viewerContext(call, task);
    const [{ asset }, { thumbnailPng }] = await Promise.all([
      context.shown(),
      import('../viewers/thumbnail/thumbnail'),
    ]);
    return (asset && (await thumbnailPng(asset, FALLBACK_THUMBNAIL_SIDE, context))) ?? null;
  },

  useCores: () => useCores(),
  closeDocument: (id) => void documents.delete(id),
  versions: ({ paths, readAtMs }) => versionsOf(files, paths, readAtMs),
};

if (!parentPort) throw new Error('This script runs only as a worker thread');
const host = connectThread<HostFileCalls>(parentPort, dispatchTo(handlers));
