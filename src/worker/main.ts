// The extension's worker thread: all decoding happens here, so that the host's main thread never blocks.
import { parentPort } from 'node:worker_threads';
import { withArchives } from '../archive/archiveFileSystem';
import type { DecodeProgress, Environment } from '../asset/format';
import { type Opened, reportOf } from '../catalog/open';
import type { Task } from '../io/task';
import { dispatchTo, type Handlers } from '../rpc/peer';
import { connectThread } from '../rpc/threads';
import { AREAS } from './areas';
import { AssetCache, stampOf } from './assetCache';
import type { EditorRef, HostFileCalls, WorkerCalls } from './calls';
import type { JobContext, OpenDocument, ViewerContext } from './job';
import { mountedFiles } from './mountedFiles';

const FALLBACK_THUMBNAIL_SIDE = 768;

interface DocumentState extends OpenDocument {
  /** The last decode that had an asset. */
  shown?: Opened;
  /** The last decode, unless another is under way. */
  latest?: Opened;
}

const files = withArchives(mountedFiles((method, params, options) => host.call(method, params, options)));
const assets = new AssetCache();
const documents = new Map<number, DocumentState>();

function jobContext(environment: Environment, task: Task<DecodeProgress>, wantsPreview = false): JobContext {
  const context = { ...environment, files, task, wantsPreview };
  return { ...context, open: (path) => assets.open(path, context) };
}

function documentOf({ id, path }: EditorRef): DocumentState {
  const document = documents.get(id) ?? { path };
  documents.set(id, document);
  return document;
}

function viewerContext(editor: EditorRef, context: JobContext): ViewerContext {
  const document = documentOf(editor);
  return { ...context, document, shown: async () => document.shown ?? context.open(editor.path) };
}

const handlers: Handlers<WorkerCalls> = {
  async job({ area, job, params, environment, editor }, task) {
    const context = jobContext(environment, task);
    const fullContext = editor ? viewerContext(editor, context) : context;
    const jobs: object = (await AREAS[area]()).jobs;
    if (!Object.hasOwn(jobs, job)) throw new Error(`No job named ${area}.${job}`);
    return (jobs as Record<string, (params: unknown, context: JobContext) => unknown>)[job](params, fullContext);
  },

  async openDocument({ editor, environment }, task) {
    const document = documentOf(editor);
    document.latest = undefined;
    const opened = await jobContext(environment, task, !document.shown).open(editor.path);
    document.latest = opened;
    if (opened.asset) document.shown = opened;
    return { report: reportOf(opened), dependencies: opened.dependencies };
  },

  async thumbnail({ editor, environment }, { signal }) {
    const context = viewerContext(editor, jobContext(environment, { signal, report() {} }));
    const [{ asset }, { thumbnailPng }] = await Promise.all([context.shown(), import('../thumbnail/thumbnail')]);
    return (asset && (await thumbnailPng(asset, FALLBACK_THUMBNAIL_SIDE, context))) ?? null;
  },

  isOutdated({ id }) {
    const latest = documents.get(id)?.latest;
    return latest !== undefined && assets.isOutdated(latest, files);
  },

  stamp: (paths) => stampOf(files, paths),
  closeDocument: ({ id }) => void documents.delete(id),
  forget: (path) => assets.forget(path),
};

if (!parentPort) throw new Error('This script runs only as a worker thread');
const host = connectThread<HostFileCalls>(parentPort, dispatchTo(handlers));
