// Whether the extension host gets its memory back after many editors.
import { cpSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { join } from 'pathe';
import { ROOT } from '../../scripts/project';
import { Workbench } from '../../test/editor/harness/workbench';
import { USER_SETTINGS } from '../editorTiming';
import type { Row, Suite } from '../suite';

const EDITORS = 200;
const FILES = [
  'pictures/spheres.ppm',
  'models/lighthouse.obj',
  'pictures/spheres.htex',
  'homm5/Maps/SingleMissions/Island/GroundTerrain.bin',
  'homm5/Maps/Island.h5m',
];

/** Longer than the worker's idle time, after which it ends. */
const SETTLE_MS = 65_000;

async function settledMemory(vs: Workbench): Promise<NodeJS.MemoryUsage> {
  await vs.reset();
  await sleep(SETTLE_MS);
  return vs.inHost(async (_vscode, _, { require }) => {
    require('node:v8').setFlagsFromString('--expose-gc');
    const collect = require('node:vm').runInNewContext('gc');
    collect();
    // Dead buffers are freed in the background, after the collection that finds them.
    await new Promise((done) => setTimeout(done, 1000));
    collect();
    return process.memoryUsage();
  });
}

export const run: Suite = async function* () {
  yield* await Workbench.with({ settings: USER_SETTINGS }, async (vs): Promise<Row[]> => {
    cpSync(join(ROOT, 'samples'), vs.address.workspace, { recursive: true });
    const openAndClose = async (count: number) => {
      for (let index = 0; index < count; index++)
        await vs.open(join(vs.address.workspace, FILES[index % FILES.length])).then(() => vs.reset());
    };
    await openAndClose(FILES.length); // What loads once is no leak.
    const before = await settledMemory(vs);
    await openAndClose(EDITORS);
    const after = await settledMemory(vs);
    return (
      [
        ['heap', 'heapUsed'],
        ['buffers', 'external'],
        ['resident memory', 'rss'],
      ] as const
    ).map(([name, key]) => ({
      work: `Extension host ${name}`,
      input: `after ${EDITORS} editors`,
      unit: 'MB',
      value: after[key] / 1e6,
      peer: { name: 'before', value: before[key] / 1e6 },
      target: { minRatio: 0.9 },
    }));
  });
};
