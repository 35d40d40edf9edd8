// Whether the extension host gets its memory back after many editors. As many that draw nothing go first, and
// show what VS Code keeps by itself. What Helio adds to the resident memory is free space in glibc's malloc arenas.
import { cpSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { basename, join } from 'pathe';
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

const EMPTY = 'nothing.empty';

/** Longer than the worker's idle time, after which it ends. */
const SETTLE_MS = 65_000;

function collectedMemory(vs: Workbench): Promise<NodeJS.MemoryUsage> {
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

async function openAndClose(vs: Workbench, files: string[], count: number): Promise<void> {
  for (let index = 0; index < count; index++) {
    const name = files[index % files.length];
    await vs.command('vscode.open', { file: join(vs.address.workspace, name) });
    await vs.viewer(name === EMPTY ? { viewer: 'empty' } : { fileName: basename(name) });
    await vs.reset();
  }
}

export const run: Suite = async function* () {
  yield* await Workbench.with({ settings: USER_SETTINGS }, async (vs): Promise<Row[]> => {
    cpSync(join(ROOT, 'samples'), vs.address.workspace, { recursive: true });
    writeFileSync(join(vs.address.workspace, EMPTY), '');
    await openAndClose(vs, FILES, FILES.length); // What loads once is no leak.
    await sleep(SETTLE_MS);
    const before = await collectedMemory(vs);
    await openAndClose(vs, [EMPTY], EDITORS);
    const control = await collectedMemory(vs);
    await openAndClose(vs, FILES, EDITORS);
    await sleep(SETTLE_MS);
    const after = await collectedMemory(vs);
    return (
      [
        ['heap', 'heapUsed'],
        ['buffers', 'external'],
        ['resident memory', 'rss'],
      ] as const
    ).flatMap(([name, key]): Row[] => {
      const row = { work: `Extension host ${name}`, unit: 'MB' } as const;
      const from = (start: NodeJS.MemoryUsage) => ({ name: 'before', value: start[key] / 1e6 });
      return [
        { ...row, input: `after ${EDITORS} empty editors`, value: control[key] / 1e6, peer: from(before) },
        {
          ...row,
          input: `after ${EDITORS} of ours`,
          value: after[key] / 1e6,
          peer: from(control),
          target: { minRatio: 0.9 },
        },
      ];
    });
  });
};
