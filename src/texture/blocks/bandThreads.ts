// The threads that encode bands for this one. An importer cannot wait, so their results are fetched, never delivered.
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { join } from 'pathe';
import { spareCores } from '../../io/spareCores';
import type { BandRequest, BandResult } from './band';

/** This thread reads every row and makes the mips, so it cannot keep more of them busy. */
const MAX_THREADS = 7;
/** Enough that a thread does not run out while this one encodes a band of its own. */
const QUEUE_LENGTH = 3;

interface Thread {
  port: MessagePort;
  /** How many more bands it may be sent. None until it has started. */
  room: number;
}

function newThread(): Thread {
  const { port1, port2 } = new MessageChannel();
  // The bundles lie side by side in dist.
  const worker = new Worker(join(__dirname, 'band-worker.js'), { workerData: port2, transferList: [port2] });
  // One that fails gives no results, and its bands are encoded here.
  worker.on('error', () => {}).unref();
  return { port: port1, room: 0 };
}

class BandThreads {
  private readonly threads: Thread[] = [];
  private nextId = 0;

  start(): void {
    while (this.threads.length < Math.min(spareCores(), MAX_THREADS)) this.threads.push(newThread());
  }

  haveRoom(): boolean {
    return this.threads.some(({ room }) => room > 0);
  }

  /** The image's memory moves to the thread. Gives the id that the result will have. */
  send(request: Omit<BandRequest, 'id'>): number {
    const thread = this.threads.reduce((best, next) => (next.room > best.room ? next : best));
    thread.room--;
    thread.port.postMessage({ ...request, id: this.nextId }, [request.image.data.buffer as ArrayBuffer]);
    return this.nextId++;
  }

  /** Those that have come since the last call. */
  *results(): Generator<BandResult> {
    for (const thread of this.threads) {
      for (let next = receiveMessageOnPort(thread.port); next; next = receiveMessageOnPort(thread.port)) {
        const result = next.message as BandResult | 'ready';
        thread.room += result === 'ready' ? QUEUE_LENGTH : 1;
        if (result !== 'ready') yield result;
      }
    }
  }
}

export const bandThreads = new BandThreads();
