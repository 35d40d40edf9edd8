// Threads that work for this one. An importer cannot wait, so their results are fetched and never delivered.
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { join } from 'pathe';
import { spareCores } from './spareCores';

/** This thread prepares every request, so it cannot keep more of them busy. */
const MAX_THREADS = 7;
/** Enough that a thread does not run out while this one does a piece of its own. */
const QUEUE_LENGTH = 3;

/** The functions of worker/spare.ts. */
export type SpareTask = 'encodeBand' | 'orderRanges';

export interface SpareRequest {
  id: number;
  task: SpareTask;
  request: unknown;
}

export interface SpareResult {
  id: number;
  result: unknown;
}

interface Thread {
  port: MessagePort;
  /** How many more requests it may be sent. None until it has started. */
  room: number;
}

function newThread(): Thread {
  const { port1, port2 } = new MessageChannel();
  // The bundles lie side by side in dist.
  const worker = new Worker(join(__dirname, 'spare-worker.js'), { workerData: port2, transferList: [port2] });
  // One that fails gives no results, and its work is then done here.
  worker.on('error', () => {}).unref();
  return { port: port1, room: 0 };
}

class SpareThreads {
  private readonly threads: Thread[] = [];
  private nextId = 0;

  /** They last as long as this thread does. */
  start(): void {
    while (this.threads.length < Math.min(spareCores(), MAX_THREADS)) this.threads.push(newThread());
  }

  haveRoom(): boolean {
    return this.threads.some(({ room }) => room > 0);
  }

  /** The request's `data` moves to the thread. Gives the id that the result will have. */
  send(task: SpareTask, request: { data: ArrayBufferView }): number {
    const thread = this.threads.reduce((best, next) => (next.room > best.room ? next : best));
    thread.room--;
    const message: SpareRequest = { id: this.nextId++, task, request };
    thread.port.postMessage(message, [request.data.buffer as ArrayBuffer]);
    return message.id;
  }

  /** Those that have come since the last call. */
  *results(): Generator<SpareResult> {
    for (const thread of this.threads) {
      for (let next = receiveMessageOnPort(thread.port); next; next = receiveMessageOnPort(thread.port)) {
        const result = next.message as SpareResult | 'ready';
        thread.room += result === 'ready' ? QUEUE_LENGTH : 1;
        if (result !== 'ready') yield result;
      }
    }
  }
}

export const spareThreads = new SpareThreads();
