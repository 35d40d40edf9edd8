// Click to drawn frame in a real VS Code, against an editor that draws nothing.
import { cpSync, readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { join } from 'pathe';
import { ROOT } from '../../scripts/project';
import { Workbench } from '../../test/editor/harness/workbench';
import { inWindow, longestBlockMs, median, type Opening, timeOpening, USER_SETTINGS } from '../editorTiming';
import { islandTerrain } from '../inputs/island';
import { largeObj } from '../inputs/obj';
import { photoPpm } from '../inputs/netpbm';
import { objLoaderMs, type Row, runHelio, type Suite } from '../suite';

const ROUNDS = 5;
const IDLE_MS = 2000;

/** As VS Code reports it, in a window at rest: the figure is wall time, and a busy window takes both cores. */
async function activationMs([extension, driver]: string[]): Promise<number> {
  const times: number[] = [];
  // Now and then VS Code does not list an extension that was installed while it ran.
  for (let attempt = 0; times.length < 3; attempt++) {
    if (attempt === 8) throw new Error('VS Code does not list the extension as running');
    await Workbench.with({ packages: [driver], settings: USER_SETTINGS }, async (vs) => {
      await sleep(IDLE_MS);
      // The host hears of the new extension before it activates it, and waits there for the installation to end.
      await vs.inHost((vscode, ms) => {
        vscode.extensions.onDidChange(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms));
      }, IDLE_MS / 2);
      await vs.command('workbench.extensions.installExtension', { file: extension });
      await sleep(2 * IDLE_MS);
      await vs.command('workbench.action.showRuntimeExtensions');
      await sleep(IDLE_MS);
      const rows = vs.page.locator('.runtime-extensions-editor .extension').filter({ hasText: 'Helio Assets' });
      const time = /(\d+)ms/.exec((await rows.allInnerTexts()).join());
      if (time) times.push(Number(time[1]));
    });
  }
  return median(times);
}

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

/** The median time between frames while the model is dragged round. */
async function orbitFrameMs(vs: Workbench, { page }: Opening): Promise<number> {
  const { x, y, width, height } = (await page.locator('.stage').boundingBox())!;
  const steps: number[] = [];
  await vs.page.mouse.move(x + width / 2, y + height / 2);
  await vs.page.mouse.down();
  for (let step = 1; step <= 21; step++) {
    const started = performance.now();
    await vs.page.mouse.move(x + width / 2 + step * 6, y + height / 2);
    await page.evaluate('new Promise(requestAnimationFrame).then(() => new Promise(requestAnimationFrame))');
    steps.push(performance.now() - started);
  }
  await vs.page.mouse.up();
  return median(steps);
}

async function* measure(vs: Workbench, parseMs: number): AsyncGenerator<Row> {
  const at = (name: string) => join(vs.address.workspace, name);
  const geometry = readdirSync(at('homm5/bin/Geometries'))[0];
  const files = [
    ...[
      'pictures/spheres.ppm',
      'pictures/spheres.htex',
      'pictures/sun.dds',
      'models/lighthouse.obj',
      'models/lighthouse.hmesh',
    ].map((name) => [name, name, 2] as const),
    [`homm5/bin/Geometries/${geometry}`, 'HoMM5 geometry', 2],
    ['small/GroundTerrain.bin', '72-tile terrain', 2],
    ['homm5/Maps/Island.h5m', 'Island.h5m', 2],
    ['large.ppm', '4096² PPM', 4],
    ['large.htex', '4096² BC1 .htex', 4],
    ['large/GroundTerrain.bin', '320-tile terrain', 4],
  ] as const;
  const openEmpty = async () => (await timeOpening(vs, at('nothing.empty'))).readyMs;
  await openEmpty(); // The first webview of a window installs VS Code's service worker.
  await sleep(2 * IDLE_MS); // The window is still taking in its new files.
  let idleFrames = 0;
  const empty: number[] = [];
  const ours = files.map((): number[] => []);
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [index, [name]] of files.entries()) {
      if (index % 3 === 0) empty.push(await openEmpty());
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
  for (const index of [0, 3, 6]) {
    const work = 'The same, a viewer’s first use in the window';
    yield { work, input: files[index][1], unit: 'ms', value: ours[index][0] };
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
  yield {
    work: 'Mouse move to frame, orbiting',
    input: large.input,
    unit: 'ms',
    value: await orbitFrameMs(vs, opening),
  };

  blocks.push([
    'Opening 4096² PPM',
    await longestBlockMs(vs, async () => timeOpening(vs, await touched(at('large.ppm')))),
  ]);
  blocks.push([
    'Opening the island map',
    await longestBlockMs(vs, () =>
      timeOpening(vs, at('homm5/Maps/SingleMissions/Island/GroundTerrain.bin')).then(() => sleep(IDLE_MS)),
    ),
  ]);
  await vs.reset();
  blocks.push([
    'Cooking 3M-triangle OBJ',
    await longestBlockMs(vs, () => vs.command('helio.cook', { file: at('large.obj') })),
  ]);
  for (const [input, value] of blocks)
    yield { work: 'Longest block of the host’s main thread', input, unit: 'ms', value, target: { max: 50 } };
  await vs.reset();
  const value = await activationMs(vs.address.packages);
  yield { work: 'Activation', input: '', unit: 'ms', value, target: { max: 50 } };
}

/** A new time stamp, so that the decode does not come from the cache. */
async function touched(path: string): Promise<string> {
  utimesSync(path, new Date(), new Date());
  await sleep(300); // The watchers' event must not land in the opening.
  return path;
}

export const run: Suite = async function* () {
  const [obj, ppm, small, large] = [
    await largeObj(),
    await photoPpm(4096),
    await islandTerrain(72),
    await islandTerrain(320),
  ];
  const parseMs = objLoaderMs(obj);
  yield* inWindow((vs) => {
    const at = (name: string) => join(vs.address.workspace, name);
    cpSync(join(ROOT, 'samples'), at(''), { recursive: true });
    for (const [from, to] of [
      [obj, 'large.obj'],
      [ppm, 'large.ppm'],
      [small, 'small/GroundTerrain.bin'],
      [large, 'large/GroundTerrain.bin'],
    ])
      cpSync(from, at(to));
    writeFileSync(at('nothing.empty'), '');
    runHelio('cook', at('large.ppm'));
    return measure(vs, parseMs);
  });
};
