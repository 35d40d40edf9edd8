// Click to drawn frame in a real VS Code, against an editor that draws nothing.
import { cpSync, utimesSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { join } from 'pathe';
import { ROOT } from '../../scripts/project';
import type { Workbench } from '../../test/editor/harness/workbench';
import { inWindow, longestBlockMs, median, type Opening, timeOpening } from '../editorTiming';
import { islandTerrain } from '../inputs/island';
import { largeObj } from '../inputs/obj';
import { photoPpm } from '../inputs/netpbm';
import { objLoaderMs, type Row, type Suite } from '../suite';

const ROUNDS = 3;
const IDLE_MS = 2000;

async function framesWhileIdle({ page }: Opening): Promise<number> {
  await sleep(IDLE_MS); // Finer data may still be on its way.
  await page.evaluate(`{
    const request = requestAnimationFrame;
    window.framesAskedFor = 0;
    window.requestAnimationFrame = (draw) => (framesAskedFor++, request(draw));
  }`);
  await sleep(IDLE_MS);
  return page.evaluate('framesAskedFor');
}

async function* measure(vs: Workbench, parseMs: number): AsyncGenerator<Row> {
  const at = (name: string) => join(vs.address.workspace, name);
  const files = [
    ['pictures/spheres.ppm', 'spheres.ppm', 2],
    ['models/lighthouse.obj', 'lighthouse.obj', 1.7],
    ['small/GroundTerrain.bin', '72-tile terrain', 1.7],
    ['large.ppm', '4096² PPM', 4],
  ] as const;
  const openEmpty = async () => (await timeOpening(vs, at('nothing.empty'))).readyMs;
  await openEmpty(); // The first webview of a window installs VS Code's service worker.
  await sleep(2 * IDLE_MS); // The window is still taking in its new files.
  let idleFrames = 0;
  const empty: number[] = [];
  const ours = files.map((): number[] => []);
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [index, [name]] of files.entries()) {
      if (index % 2 === 0) empty.push(await openEmpty());
      const opening = await timeOpening(vs, await touched(at(name)));
      ours[index].push(opening.firstPictureMs);
      if (round === 0) idleFrames += await framesWhileIdle(opening);
    }
  }
  const peer = { name: 'empty editor', value: median(empty) };
  for (const [index, [, input, allowed]] of files.entries()) {
    const value = median(ours[index].slice(1));
    yield { work: 'Click to first picture', input, unit: 'ms', value, peer, target: { minRatio: 1 / allowed } };
  }
  for (const index of [0, 1, 2]) {
    const work = 'The same, a viewer’s first use in the window';
    yield { work, input: files[index][1], unit: 'ms', value: ours[index][0], peer, target: { minRatio: 1 / 3 } };
  }
  yield {
    work: 'Frames drawn by idle editors',
    input: 'each of the above, 2 s',
    unit: 'frames',
    value: idleFrames,
    target: { max: 0 },
  };

  let opening!: Opening;
  const blocks: [string, number][] = [
    [
      'Opening 3M-triangle OBJ',
      await longestBlockMs(vs, async () => (opening = await timeOpening(vs, at('large.obj')))),
    ],
  ];
  const large = {
    input: '3M-triangle OBJ',
    unit: 'ms',
    peer: { name: 'OBJLoader, parse only', value: parseMs },
  } as const;
  yield { ...large, work: 'Click to first picture', value: opening.firstPictureMs, target: { minRatio: 4 } };
  yield { ...large, work: 'Click to complete picture', value: opening.readyMs, target: { minRatio: 1 } };
  await vs.reset();
  blocks.push([
    'Cooking 3M-triangle OBJ',
    await longestBlockMs(vs, () => vs.command('helio.cook', { file: at('large.obj') })),
  ]);
  for (const [input, value] of blocks)
    yield { work: 'Longest block of the host’s main thread', input, unit: 'ms', value, target: { max: 50 } };
}

/** A new time stamp, so that the decode does not come from the cache. */
async function touched(path: string): Promise<string> {
  utimesSync(path, new Date(), new Date());
  await sleep(300); // The watchers' event must not land in the opening.
  return path;
}

export const run: Suite = async function* () {
  const [obj, ppm, small] = [await largeObj(), await photoPpm(4096), await islandTerrain(72)];
  const parseMs = objLoaderMs(obj);
  yield* inWindow((vs) => {
    const at = (name: string) => join(vs.address.workspace, name);
    cpSync(join(ROOT, 'samples'), at(''), { recursive: true });
    for (const [from, to] of [
      [obj, 'large.obj'],
      [ppm, 'large.ppm'],
      [small, 'small/GroundTerrain.bin'],
    ])
      cpSync(from, at(to));
    writeFileSync(at('nothing.empty'), '');
    return measure(vs, parseMs);
  });
};
