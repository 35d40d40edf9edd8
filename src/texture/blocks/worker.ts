// A thread that encodes bands. Its bundle holds nothing else, so that it starts quickly.
import { type MessagePort, workerData } from 'node:worker_threads';
import { loadKernels } from '../kernels/kernels';
import { answer, type BandRequest } from './band';

const port = workerData as MessagePort;

port.on('message', (request: BandRequest) => {
  const result = answer(request);
  port.postMessage(result, [result.blocks.buffer as ArrayBuffer]);
});
loadKernels();
port.postMessage('ready');
