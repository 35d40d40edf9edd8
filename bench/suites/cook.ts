// Whole `helio cook` processes, beside the programs that one would use instead.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import jpeg from 'jpeg-js';
import { join } from 'pathe';
import { formatCount } from '../../src/asset/description';
import { encodePng } from '../../src/formats/png/writer';
import { photoLike } from '../inputs/photo';
import { bestOf, bestOfBoth, cached, CLI, nativePeer, type Row, runHelio, runProgram, type Suite } from '../suite';

const PER_FOLDER = 100;
const STB = 'stb_image, stb_image_resize and stb_dxt in C';
/** Prints the peak memory of the program after it, in kB. */
const PRINT_PEAK = 'data:text/javascript,process.on("exit",()=>console.log(process.resourceUsage().maxRSS))';

const ENCODERS = { png: encodePng, jpg: (image) => jpeg.encode(image, 90).data };

function photos(type: keyof typeof ENCODERS, count: number, width: number, height: number): Promise<string> {
  return cached(`cook-${count}-${width}-${type}`, (folder) => {
    const bytes = ENCODERS[type](photoLike(width, height));
    mkdirSync(folder);
    for (let index = 0; index < count; index++) writeFileSync(join(folder, `${index}.${type}`), bytes);
  });
}

/** BC1 on both sides, into a folder that is emptied for each run. */
async function* photoRows(input: string, folder: string, count: number, minRatio: number): AsyncIterable<Row> {
  const out = `${folder}-cooked-${process.pid}`;
  const stb = nativePeer('stb_cook');
  const parameters = (jobs: number) => ['cook', folder, '--out', out, '--format', 'bc1', '--jobs', String(jobs)];
  const afresh = (work: () => unknown) => () => {
    rmSync(out, { recursive: true, force: true });
    mkdirSync(out);
    return work();
  };
  const cook = (jobs: number) => afresh(() => runHelio(...parameters(jobs)));
  const sources = readdirSync(folder).map((name) => join(folder, name));
  try {
    const [value, peer] = await bestOfBoth(
      3,
      cook(1),
      afresh(() => stb && runProgram(stb, [out, ...sources])),
    );
    const work = '`helio cook`, one thread';
    yield { work, input, value, unit: 'ms', peer: { name: STB, value: stb ? peer : undefined }, target: { minRatio } };
    if (count > 1) {
      const [two, peer] = [await bestOf(3, cook(2)), { name: 'one thread', value }];
      yield { work: '`helio cook`, two threads', input, value: two, unit: 'ms', peer, target: { minRatio: 1.8 } };
    } else {
      const { stdout } = afresh(() => spawnSync(process.execPath, ['--import', PRINT_PEAK, CLI, ...parameters(1)]))();
      yield {
        work: '`helio cook`, peak memory',
        input,
        value: Number(/\d+\s*$/.exec(String(stdout))) / 1000,
        unit: 'MB',
      };
    }
  } finally {
    rmSync(out, { recursive: true, force: true });
  }
}

function writeSmallSources(root: string, count: number, side: number): void {
  const header = Buffer.from(`P6\n${side} ${side}\n255\n`);
  const pixels = new Uint8Array(side * side * 3).map((_, at) => (at % 3) * 40 + ((at / side) >> 2) + ((at * at) % 23));
  for (let index = 0; index < count; index++) {
    const folder = join(root, `set${Math.floor(index / PER_FOLDER)}`);
    mkdirSync(folder, { recursive: true });
    new DataView(pixels.buffer).setUint32(0, index);
    writeFileSync(join(folder, `${index}.ppm`), Buffer.concat([header, pixels]));
  }
}

async function* smallRows(count: number, side: number): AsyncIterable<Row> {
  const input = `${formatCount(count)} PPMs of ${side} × ${side}`;
  const sources = await cached(`cook-${count}-${side}`, (path) => writeSmallSources(path, count, side));
  const folder = `${sources}-cooked-${process.pid}`;
  try {
    cpSync(sources, folder, { recursive: true });
    yield { work: '`helio cook`, all new', input, value: await bestOf(1, () => runHelio('cook', folder)), unit: 'ms' };
    const value = await bestOf(3, () => runHelio('cook', folder, '--check'));
    yield { work: '`helio cook --check`, all up to date', input, value, unit: 'ms' };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export const run: Suite = async function* () {
  yield* photoRows('A PNG of 3800 × 3800', await photos('png', 1, 3800, 3800), 1, 2);
  yield* photoRows('48 PNGs of 768 × 512', await photos('png', 48, 768, 512), 48, 2);
  yield* photoRows('A JPEG of 3800 × 3800', await photos('jpg', 1, 3800, 3800), 1, 1.5);
  yield* smallRows(5000, 128);
};
