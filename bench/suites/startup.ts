import { readdirSync } from 'node:fs';
import { join } from 'pathe';
import { ROOT } from '../../scripts/project';
import { bestOfBoth, runHelio, runProgram, type Suite } from '../suite';

const RUNS = 10;

export const run: Suite = async function* () {
  const sample = (name: string) => join(ROOT, 'samples', name);
  const files = {
    'spheres.ppm': 'pictures/spheres.ppm',
    'spheres.htex': 'pictures/spheres.htex',
    'sun.dds': 'pictures/sun.dds',
    'lighthouse.obj': 'models/lighthouse.obj',
    'lighthouse.hmesh': 'models/lighthouse.hmesh',
    'HoMM5 terrain': 'homm5/Maps/SingleMissions/Island/GroundTerrain.bin',
    'HoMM5 geometry': `homm5/bin/Geometries/${readdirSync(sample('homm5/bin/Geometries'))[0]}`,
    'Island.h5m': 'homm5/Maps/Island.h5m',
  };
  for (const [input, name] of Object.entries(files)) {
    const [value, empty] = await bestOfBoth(
      RUNS,
      () => runHelio('info', sample(name)),
      () => runProgram(process.execPath, ['-e', '0']),
    );
    yield {
      work: 'helio info',
      input,
      unit: 'ms',
      value,
      peer: { name: 'node -e 0', value: empty },
      target: { minRatio: 0.5 },
    };
  }
};
