// A real VS Code over time: a render that is rewritten, and many editors that are opened and closed.
import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { join } from 'pathe';
import type { Workbench } from '../../test/editor/harness/workbench';
import { inWindow, median } from '../editorTiming';
import { binaryPpm, plainPpm } from '../inputs/netpbm';
import { photoLike } from '../inputs/photo';
import type { Row, Suite } from '../suite';

const REWRITES = 5;
const PAUSE_MS = 1500;
const EDITORS = 200;
/** The worker ends after a minute without an editor. */
const WORKER_END_MS = 62_000;

/** From the end of the write until every tile in sight is the new one's. */
async function rewriteMs(vs: Workbench, name: string, encode: typeof binaryPpm): Promise<number> {
  const path = join(vs.address.workspace, name);
  const photo = photoLike(1920, 1080);
  const frames = [photo, { ...photo, data: photo.data.map((value) => 255 - value) }].map((frame) => encode(frame));
  writeFileSync(path, frames[0]);
  await (
    await vs.open(path)
  ).evaluate(`{
    const canvas = document.querySelector('canvas.picture');
    window.drawnAt = [];
    new MutationObserver((changes) => changes[0].oldValue === 'true' && canvas.ariaBusy === 'false' && drawnAt.push(Date.now()))
      .observe(canvas, { attributeFilter: ['aria-busy'], attributeOldValue: true });
  }`);
  const writtenAt: number[] = [];
  await vs.unobserved(async () => {
    for (let count = 1; count <= REWRITES; count++) {
      await sleep(PAUSE_MS);
      writeFileSync(path, frames[count % 2]);
      writtenAt.push(Date.now());
    }
    await sleep(PAUSE_MS);
  });
  const drawnAt = await (await vs.viewer({ fileName: name })).evaluate<number[]>('drawnAt');
  await vs.reset();
  return median(
    writtenAt.map((start) => (drawnAt.findLast((end) => end > start && end < start + PAUSE_MS) ?? Infinity) - start),
  );
}

/** What the extension host holds after a full collection, in MB. `rss` includes the worker. */
function hostMemory(vs: Workbench): Promise<{ held: number; rss: number }> {
  return vs.inHost(async (_vscode, _, { require }) => {
    require('node:v8').setFlagsFromString('--expose-gc');
    require('node:vm').runInNewContext('gc')();
    await new Promise((done) => setTimeout(done, 500));
    const { heapUsed, arrayBuffers, rss } = process.memoryUsage();
    return { held: (heapUsed + arrayBuffers) / 1e6, rss: rss / 1e6 };
  });
}

async function* measure(vs: Workbench): AsyncGenerator<Row> {
  const paths = Array.from({ length: EDITORS }, (_, index) => join(vs.address.workspace, `${index}.ppm`));
  const bytes = binaryPpm(photoLike(512, 512));
  for (const path of paths) writeFileSync(path, bytes);
  const before = await hostMemory(vs);
  for (const [index, path] of paths.entries()) {
    // Each replaces the last. Every other one is closed before it has drawn, as when a user scrolls through a folder.
    await (index % 2 === 0 ? vs.command('vscode.open', { file: path }) : vs.open(path));
  }
  await vs.reset();
  await sleep(WORKER_END_MS);
  const after = await hostMemory(vs);
  const row = { input: `${EDITORS} editors, opened and closed`, unit: 'MB' } as const;
  yield { ...row, work: 'Heap and buffers left in the host', value: after.held - before.held, target: { max: 5 } };
  yield { ...row, work: 'Growth of the host’s process', value: after.rss - before.rss };

  for (const [input, encode] of [
    ['P6', binaryPpm],
    ['P3', plainPpm],
  ] as const) {
    const value = await rewriteMs(vs, `${input}.ppm`, encode);
    yield { work: 'Rewrite to redrawn', input: `1920 × 1080 ${input}`, unit: 'ms', value, target: { max: 200 } };
  }
}

export const run: Suite = () => inWindow(measure);
