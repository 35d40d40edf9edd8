import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'pathe';
import { islandTerrain } from '../inputs/island';
import { bestOf, cached, runHelio, type Suite } from '../suite';

export const run: Suite = async function* () {
  const scratch = await cached('map-making', (path) => mkdirSync(path));
  const [planes, output] = ['planes', 'out.bin'].map((name) => join(scratch, name));
  const timeWriting = (path: string, work: () => unknown) =>
    bestOf(3, () => [rmSync(path, { recursive: true, force: true }), work()]);

  for (const tiles of [96, 320, 1000]) {
    const terrain = await islandTerrain(tiles);
    const row = { input: `${tiles}-tile map`, unit: 'ms' } as const;
    yield {
      ...row,
      work: 'helio terrain export',
      value: await timeWriting(planes, () => runHelio('terrain', 'export', terrain, planes)),
    };
    yield {
      ...row,
      work: 'helio terrain reimport',
      value: await timeWriting(output, () => runHelio('terrain', 'reimport', planes, output)),
    };
  }
};
