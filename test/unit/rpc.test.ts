import fc from 'fast-check';
import { join } from 'pathe';
import { expect, test } from 'vitest';
import { ROOT } from '../../scripts/project';
import { AssetError } from '../../src/asset/diagnostics';
import { bytesOf } from '../../src/io/rpc/arrays';
import { dispatchTo, Peer } from '../../src/io/rpc/peer';
import { receiveInPieces, sendInPieces } from '../../src/io/rpc/pieces';
import { WorkerHandle } from '../../src/io/rpc/threads';
import { tempFolder } from '../support/files';

/** A page and a host, joined as VS Code joins them. */
function connect(handlers: object) {
  const largestBuffers: number[] = [];
  const receive = receiveInPieces((message) => page.receive(message));
  const host = new Peer(
    sendInPieces((message) => {
      JSON.stringify(message, function (key, value) {
        if (!ArrayBuffer.isView(this[key])) return value;
        largestBuffers.push(Buffer.isBuffer(this[key]) ? Infinity : this[key].buffer.byteLength);
      });
      receive(structuredClone(message));
    }),
    dispatchTo(handlers),
  );
  const page = new Peer((message) => host.receive(message), dispatchTo({}));
  return { call: page.call, largestBuffers };
}

test('typed arrays arrive whole, in plain pieces of at most 2 MiB', async () => {
  const pool = Float32Array.from({ length: 2_000_000 }, (_, index) => index);
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(fc.nat(1000), fc.nat(1_500_000)), { maxLength: 3 }), async (ranges) => {
      const arrays = [Buffer.from([1, 2, 3]), ...ranges.map(([start, length]) => pool.subarray(start, start + length))];
      const { call, largestBuffers } = connect({ get: () => ({ nested: arrays.map((array) => ({ array })) }) });
      const { nested } = await call('get', undefined);
      arrays.forEach((array, index) => {
        expect(nested[index].array.constructor).toBe(index === 0 ? Uint8Array : Float32Array);
        expect(Buffer.compare(bytesOf(nested[index].array), bytesOf(array))).toBe(0);
      });
      expect(Math.max(...largestBuffers)).toBeLessThanOrEqual(2 << 20);
    }),
    { numRuns: 10 },
  );
});

test('a thousand small arrays cross as one, since VS Code carries at most 253', async () => {
  const arrays = Array.from({ length: 1000 }, (_, index) => (index % 2 ? Float32Array : Uint8Array).of(index % 256));
  const { call, largestBuffers } = connect({ get: () => arrays });
  expect([await call('get', undefined), largestBuffers.length]).toEqual([arrays, 1]);
});

test('a failure reaches the caller with its position', async () => {
  const { call } = connect({ fail: () => Promise.reject(new AssetError('Bad index.', { line: 7 })) });
  await expect(call('fail', undefined)).rejects.toMatchObject({ message: 'Bad index.', details: { line: 7 } });
  await expect(call('toString', undefined)).rejects.toThrow('No method named toString');
});

test('cancelling a call aborts its work', async () => {
  let remoteSignal;
  const { call } = connect({ hang: (_, { signal }) => new Promise(() => (remoteSignal = signal)) });
  const controller = new AbortController();
  const result = call('hang', undefined, { signal: controller.signal });
  controller.abort();
  await expect(result).rejects.toMatchObject({ name: 'AbortError' });
  expect(remoteSignal.aborted).toBe(true);
});

test('a worker that dies fails its job with a message, and the next job works', async () => {
  const folder = tempFolder({
    'dot.pgm': 'P2 1 1 255 7\n',
    'mortal.cjs': `
      require('node:worker_threads').parentPort.on('message', ({ method }) => method === 'die' && process.exit(3));
      require(${JSON.stringify(join(ROOT, 'dist/worker.js'))});`,
  });
  const worker = new WorkerHandle(join(folder, 'mortal.cjs'), dispatchTo({}));
  await expect(worker.call('die', undefined)).rejects.toThrow(
    'The worker thread stopped before it finished: it exited with code 3.',
  );
  const editor = { id: 0, path: join(folder, 'dot.pgm') };
  const { report } = await worker.call('openDocument', { editor, environment: { gameData: [] } });
  expect(report.size).toBe(13);
  await worker.stop();
});
