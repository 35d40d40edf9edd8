// Whole `helio cook` processes, beside the programs that one would use instead.
import { copyFileSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import jpeg from 'jpeg-js';
import { join } from 'pathe';
import { encodePng } from '../../src/formats/png/writer';
import { photoLike } from '../inputs/photo';
import { helioPeak } from '../memory';
import { bestOfBoth, cached, nativePeer, type Row, runHelio, runProgram, type Suite } from '../suite';

const { HELIO_CORPUS: CORPUS, HELIO_CORPUS_MORE: MORE } = process.env;
const SIDE = 3800;
const STB = 'stb_image, stb_image_resize and stb_dxt in C';

const ENCODERS = { png: encodePng, jpg: (image) => jpeg.encode(image, 90).data };

/** In a repository of its own, or the cook would look for the images' materials in the other suites' models. */
async function imageFolder(name: string, fill: (folder: string) => void): Promise<string> {
  const repository = await cached(`images-${name}`, (path) => {
    for (const folder of ['.git', 'images']) mkdirSync(join(path, folder), { recursive: true });
    fill(join(path, 'images'));
  });
  return join(repository, 'images');
}

function photos(type: keyof typeof ENCODERS, count: number, width: number, height: number): Promise<string> {
  return imageFolder(`${count}-${width}-${type}`, (folder) => {
    const bytes = ENCODERS[type](photoLike(width, height));
    for (let index = 0; index < count; index++) writeFileSync(join(folder, `${index}.${type}`), bytes);
  });
}

/** Eight copies of each real file, to make a folder of a usual size. */
async function* realRows(what: string, from: string, type: string, minRatio: number): AsyncIterable<Row> {
  const names = readdirSync(from).filter((name) => name.endsWith(`.${type}`));
  const folder = await imageFolder(`real-${type}`, (path) => {
    for (const name of names)
      for (let copy = 0; copy < 8; copy++) copyFileSync(join(from, name), join(path, `${copy}-${name}`));
  });
  yield* photoRows(`${names.length} ${what}, 8 copies of each`, folder, minRatio);
}

async function twoThreadsRow(input: string, runs: number, cook: (jobs: number) => () => unknown): Promise<Row> {
  const [one, value] = await bestOfBoth(runs, cook(1), cook(2));
  const peer = { name: 'one thread', value: one };
  return { work: '`helio cook`, two threads', input, value, unit: 'ms', peer, target: { minRatio: 1.8 } };
}

/** BC1 on both sides, into a folder that is emptied for each run. */
async function* photoRows(input: string, folder: string, minRatio: number): AsyncIterable<Row> {
  const out = `${folder}-cooked-${process.pid}`;
  const sources = readdirSync(folder).map((name) => join(folder, name));
  const runs = sources.length > 100 ? 2 : 7;
  const stb = nativePeer('stb_cook');
  const parameters = (jobs: number, format = 'bc1') => [
    'cook',
    folder,
    '--out',
    out,
    '--format',
    format,
    '--jobs',
    String(jobs),
  ];
  const afresh = (work: () => unknown) => () => {
    rmSync(out, { recursive: true, force: true });
    mkdirSync(out);
    return work();
  };
  const cook = (jobs: number, format?: string) => afresh(() => runHelio(...parameters(jobs, format)));
  try {
    const [value, peer] = await bestOfBoth(
      runs,
      cook(1),
      afresh(() => stb && runProgram(stb, [out, ...sources])),
    );
    const work = '`helio cook`, one thread';
    yield { work, input, value, unit: 'ms', peer: { name: STB, value: stb ? peer : undefined }, target: { minRatio } };
    yield await twoThreadsRow(input, runs, cook);
    if (sources.length > 1) return;
    yield await twoThreadsRow(`${input}, as BC7`, 3, (jobs) => cook(jobs, 'bc7'));
    const max = Math.round((2.5 * 4 * SIDE ** 2) / 1e6 + helioPeak('--version'));
    const peak = afresh(() => helioPeak(...parameters(1)))();
    yield { work: '`helio cook`, peak memory', input, value: peak, unit: 'MB', target: { max } };
  } finally {
    rmSync(out, { recursive: true, force: true });
  }
}

export const run: Suite = async function* () {
  yield* photoRows('A PNG of 3800 × 3800', await photos('png', 1, SIDE, SIDE), 2);
  yield* photoRows('48 PNGs of 768 × 512', await photos('png', 48, 768, 512), 2);
  yield* photoRows('480 PNGs of 768 × 512', await photos('png', 480, 768, 512), 2);
  yield* photoRows('48 JPEGs of 768 × 512', await photos('jpg', 48, 768, 512), 1.5);
  yield* photoRows('A JPEG of 3800 × 3800', await photos('jpg', 1, SIDE, SIDE), 1.5);
  if (CORPUS) yield* realRows('real PNG photos', join(CORPUS, 'photos'), 'png', 2);
  if (MORE) yield* realRows('real JPEG textures', join(MORE, 'art'), 'jpg', 1.5);
};
