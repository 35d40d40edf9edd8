import { type MessagePort, Worker } from 'node:worker_threads';
import { AssetError } from '../../asset/diagnostics';
import { mapDeep, tightCopy } from './arrays';
import { type Api, type Caller, type Dispatch, Peer, type RpcMessage } from './peer';

/** Arrays are copied on the sending thread and then moved, so that the receiving one does no work for them. */
export function connectThread<Remote extends Api<Remote>>(
  port: Worker | MessagePort,
  dispatch: Dispatch,
): Peer<Remote> {
  const peer = new Peer<Remote>((message) => {
    const buffers: ArrayBuffer[] = [];
    const movable = mapDeep(message, (object) => {
      if (!ArrayBuffer.isView(object)) return undefined;
      const copy = tightCopy(object);
      buffers.push(copy.buffer);
      return copy;
    });
    port.postMessage(movable, buffers);
  }, dispatch);
  port.on('message', (message: RpcMessage) => peer.receive(message));
  return peer;
}

/** A worker thread that starts at its first call. If it dies, the calls under way fail and the next starts a new one. */
export class WorkerHandle<Remote extends Api<Remote>> {
  private live?: { worker: Worker; peer: Peer<Remote> };

  /**
   * @param dispatch Answers the worker's own calls.
   * @param onLost Is called when the worker dies, and not when it is stopped.
   */
  constructor(
    private readonly scriptPath: string,
    private readonly dispatch: Dispatch,
    private readonly onLost?: () => void,
  ) {}

  get isRunning(): boolean {
    return this.live !== undefined;
  }

  readonly call: Caller<Remote> = (method, params, options) => this.start().call(method, params, options);

  start(): Peer<Remote> {
    if (this.live) return this.live.peer;
    const worker = new Worker(this.scriptPath);
    const peer = connectThread<Remote>(worker, this.dispatch);
    const lose = (cause: string): void => {
      const wasLive = this.live?.worker === worker;
      if (wasLive) this.live = undefined;
      peer.disconnect(new AssetError(`The worker thread stopped before it finished: ${cause}`));
      if (wasLive) this.onLost?.();
    };
    worker.on('error', (error) => lose(error.message));
    worker.on('exit', (code) => lose(`it exited with code ${code}.`));
    this.live = { worker, peer };
    return peer;
  }

  async stop(): Promise<void> {
    const { live } = this;
    this.live = undefined;
    await live?.worker.terminate();
  }
}
