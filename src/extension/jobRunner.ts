import * as vscode from 'vscode';
import { AssetError } from '../asset/diagnostics';
import type { DecodeProgress } from '../asset/format';
import type { EntryType } from '../io/fileSystem';
import { type Caller, type CallOptions, dispatchTo, type Handlers } from '../io/rpc/peer';
import { WorkerHandle } from '../io/rpc/threads';
import type { Area, JobsOf } from '../worker/areas';
import type { HostFileCalls, WorkerCalls } from '../worker/calls';
import { currentEnvironment } from './environment';
import { archives, toUri } from './locations';

/** An idle thread never collects its garbage, so ending it is what gives its memory back. */
const IDLE_MS = 60_000;
const CLEAN_UP_MS = 5000;

type AnyJob = (params: never, context: never) => unknown;
type ParamsOf<Job> = Job extends AnyJob ? Parameters<Job>[0] : never;
type ResultOf<Job> = Job extends AnyJob ? Awaited<ReturnType<Job>> : never;

type RunJob = <A extends Area, Name extends keyof JobsOf<A> & string>(
  area: A,
  job: Name,
  params: ParamsOf<JobsOf<A>[Name]>,
  options?: CallOptions<DecodeProgress>,
) => Promise<ResultOf<JobsOf<A>[Name]>>;

function jobsThrough(call: Caller<WorkerCalls>): RunJob {
  return (area, job, params, options) =>
    call('job', { area, job, params, environment: currentEnvironment() }, options) as Promise<never>;
}

function entryType(type: vscode.FileType): EntryType {
  if (type & vscode.FileType.File) return 'file';
  return type & vscode.FileType.Directory ? 'directory' : 'other';
}

/** Serves the worker the files that are not on disk. */
export const hostFiles: Handlers<HostFileCalls> = {
  stat: async (path) =>
    vscode.workspace.fs.stat(toUri(path)).then(
      ({ type, size, mtime }) => ({ type: entryType(type), size, modifiedMs: mtime }),
      () => undefined,
    ),
  list: async (path) =>
    vscode.workspace.fs.readDirectory(toUri(path)).then(
      (entries) => entries.map(([name, type]) => ({ name, type: entryType(type) })),
      () => [],
    ),
  read: async (path) =>
    vscode.workspace.fs.readFile(toUri(path)).then(undefined, ({ code, message }: vscode.FileSystemError) => {
      // Git's own error has no words.
      const missing =
        toUri(path).scheme === 'git' ? 'The file is not in that Git revision.' : 'The file does not exist.';
      throw new AssetError(code === 'FileNotFound' ? missing : `The file could not be read: ${message || code}`);
    }),
  noteArchive: ({ path, isArchive }) => void archives.set(path, isArchive),
};

/** Runs the jobs of `worker/` off the main thread. */
export class JobRunner implements vscode.Disposable {
  private readonly shared: WorkerHandle<WorkerCalls>;
  private readonly lost = new vscode.EventEmitter<void>();
  private users = 0;
  private idleTimer?: NodeJS.Timeout;

  /** The shared worker died, and with it all that it remembered. The next call starts a new one. */
  readonly onDidRestart = this.lost.event;

  constructor(private readonly scriptPath: string) {
    this.shared = new WorkerHandle(scriptPath, dispatchTo(hostFiles), () => this.lost.fire());
  }

  readonly call: Caller<WorkerCalls> = async (method, params, options) => {
    const hold = this.keepAlive();
    try {
      return await this.shared.call(method, params, options);
    } finally {
      hold.dispose();
    }
  };

  /** On the worker that editors, hovers and views share, with its cache of decoded assets. */
  readonly run: RunJob = jobsThrough(this.call);

  /** On a thread of its own, for a long command that would otherwise hold up the editors. */
  readonly runApart: RunJob = jobsThrough(async (method, params, options) => {
    const worker = new WorkerHandle<WorkerCalls>(this.scriptPath, dispatchTo(hostFiles));
    try {
      await worker.call('useCores', undefined);
      return await worker.call(method, params, options);
    } finally {
      // A cancelled job needs a moment to remove its temporary files.
      setTimeout(() => void worker.stop(), options?.signal?.aborted ? CLEAN_UP_MS : 0);
    }
  });

  /** This is no use of the worker, or a poll would keep an idle one from returning its memory. */
  versionsOf(paths: string[], readAtMs?: number): Promise<string[]> {
    return this.shared.call('versions', { paths, readAtMs });
  }

  /** Keeps the shared worker, and what it remembers, until the result is disposed. */
  keepAlive(): { dispose(): void } {
    this.users++;
    clearTimeout(this.idleTimer);
    return {
      dispose: () => {
        if (--this.users === 0) this.idleTimer = setTimeout(() => void this.shared.stop(), IDLE_MS);
      },
    };
  }

  dispose(): void {
    clearTimeout(this.idleTimer);
    void this.shared.stop();
  }
}
