// npm run samples: writes samples/ anew.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'pathe';
import { encodePng } from '../../src/formats/png/writer';
import { disk } from '../../src/io/disk';
import { writeFile } from '../../src/io/fileSystem';
import { ROOT } from '../project';
import { creatureFiles } from './creature';
import { ddsBytes } from './ddsFile';
import { gameData, materialImage } from './gameData';
import { mtlText, objText } from './modelFiles';
import { orbFiles } from './orb';
import { rasterise, sunDecal } from './paint';
import { spheres } from './rayTracer';
import { SHAPES } from './shapes';

const SAMPLES = join(ROOT, 'samples');
const [WIDTH, HEIGHT] = [480, 300];

/** Archive members carry their files' times, so a fixed one makes the archive the same each time. */
const MODIFIED_MS = new Date(2027, 0, 1).getTime();

const write = (name: string, content: Parameters<typeof writeFile>[1]) => writeFile(disk, join(SAMPLES, name), content, { modifiedMs: MODIFIED_MS });
const helio = (...parameters: string[]) => execFileSync(process.execPath, [join(ROOT, 'dist/cli.js'), ...parameters], { cwd: SAMPLES, stdio: 'inherit' });

rmSync(SAMPLES, { recursive: true, force: true });

const render = rasterise(WIDTH, HEIGHT, spheres(WIDTH, HEIGHT));
await write('pictures/spheres.ppm', [`P6\n${WIDTH} ${HEIGHT}\n255\n`, render.data.filter((_, at) => at % 4 !== 3)]);
await write('pictures/sun.pam', ['P7\nWIDTH 128\nHEIGHT 128\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n', rasterise(128, 128, sunDecal).data]);
await write('pictures/sun.dds', ddsBytes(rasterise(128, 128, sunDecal)));

const lighthouse = SHAPES.Lighthouse();
await write('models/lighthouse.obj', objText('lighthouse.mtl', lighthouse));
await write('models/lighthouse.mtl', mtlText(lighthouse));
for (const name of ['rock', 'tower', 'roof'] as const) await write(`models/textures/${name}.png`, encodePng(materialImage(name)));

for (const [name, content] of orbFiles()) await write(join('pbr', name), content);

for (const [name, content] of [...gameData(), ...creatureFiles()]) await write(join('homm5', name), content);

// The game reads its own DDS files, and sun.dds would cook to the output of sun.pam.
await write('helio.json', '{ "exclude": ["homm5", "pictures/sun.dds"] }\n');

// sun.pam stays uncooked, for the walkthrough to cook.
helio('cook', 'pictures/spheres.ppm', 'models');
helio('pack', 'homm5', 'homm5/Maps/Island.h5m');
