// A thread of io/spareThreads.ts. Its bundle holds nothing else, so that it starts quickly.
import { type MessagePort, workerData } from 'node:worker_threads';
import type { SpareRequest, SpareResult, SpareTask } from '../io/spareThreads';
import { orderSentRanges } from '../mesh/vertexCache';
import { encodeSentBand } from '../texture/blocks/band';

const TASKS: Record<SpareTask, (request: never) => { data: ArrayBufferView }> = {
  encodeBand: encodeSentBand,
  orderRanges: orderSentRanges,
};

const port = workerData as MessagePort;

port.on('message', ({ id, task, request }: SpareRequest) => {
  const result = TASKS[task](request as never);
  port.postMessage({ id, result } satisfies SpareResult, [result.data.buffer as ArrayBuffer]);
});
port.postMessage('ready');
