// The extension's worker thread: all decoding happens here, so that the host's main thread never blocks.
import { parentPort } from 'node:worker_threads';
import { withArchives } from '../formats/zip/archiveFileSystem';
import type { DecodeProgress, Environment } from '../asset/format';
import { reportOf } from '../catalog/open';
import type { Task } from '../io/task';
import { dispatchTo, type Handlers } from '../io/rpc/peer';
import { connectThread } from '../io/rpc/threads';
import { versionsOf } from '../io/versions';
import { AREAS } from './areas';
import { AssetCache } from './assetCache';
import type { EditorRef, HostFileCalls, WorkerCalls } from './calls';
import { EditorDocument } from './document';
import type { JobContext, ViewerContext } from '../catalog/job';
import { mountedFiles } from './mountedFiles';

const FALLBACK_THUMBNAIL_SIDE = 768;

const files = withArchives(mountedFiles((method, params, options) => host.call(method, params, options)));
const assets = new AssetCache();
const documents = new Map<number, EditorDocument>();

function jobContext(environment: Environment, task: Task<DecodeProgress>, wantsPreview = false): JobContext {
  const context = { ...environment, files, task, wantsPreview };
  return { ...context, open: (path) => assets.open(path, context) };
}

function documentOf({ id, path }: EditorRef): EditorDocument {
  const document = documents.get(id) ?? new EditorDocument(path);
  documents.set(id, document);
  return document;
}

function viewerContext(editor: EditorRef, context: JobContext): ViewerContext {
  const document = documentOf(editor);
  return { ...context, document, shown: () => document.shown(context) };
}

const handlers: Handlers<WorkerCalls> = {
  async job({ area, job, params, environment, editor }, task) {
    const context = jobContext(environment, task);
    const fullContext = editor ? viewerContext(editor, context) : context;
    const jobs: object = (await AREAS[area]()).jobs;
    if (!Object.hasOwn(jobs, job)) throw new Error(`No job named ${area}.${job}`);
    return (jobs as Record<string, (params: unknown, context: JobContext) => unknown>)[job](params, fullContext);
  },

  async openDocument({ editor, environment, wantsPreview }, task) {
    const opened = await documentOf(editor).open(jobContext(environment, task, wantsPreview));
    return { report: reportOf(opened), dependencies: opened.dependencies };
  },

  async prepare({ area, editor, environment }, { signal }) {
    const module = await AREAS[area]();
    if ('prepare' in module)
      await module.prepare(viewerContext(editor, jobContext(environment, { signal, report() {} })));
  },

  async thumbnail({ editor, environment }, { signal }) {
    const context = viewerContext(editor, jobContext(environment, { signal, report() {} }));
    const [{ asset }, { thumbnailPng }] = await Promise.all([
      context.shown(),
      import('../viewers/thumbnail/thumbnail'),
    ]);
    return (asset && (await thumbnailPng(asset, FALLBACK_THUMBNAIL_SIDE, context))) ?? null;
  },

  closeDocument: ({ id }) => void documents.delete(id),
  versions: ({ paths, readAtMs }) => versionsOf(files, paths, readAtMs),
};

if (!parentPort) throw new Error('This script runs only as a worker thread');
const host = connectThread<HostFileCalls>(parentPort, dispatchTo(handlers));
