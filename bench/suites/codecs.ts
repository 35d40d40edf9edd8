import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'pathe';
import { type BlockFormat, type RgbaImage } from '../../src/asset/texture';
import { blocksAlong, decodeBlocks } from '../../src/texture/blocks/decode';
import { CODECS } from '../../src/texture/codecs';
import { encodeBlocks } from '../../src/texture/blocks/encode';
import { compareImages } from '../../src/texture/metrics';
import { mipChain } from '../../src/texture/mips';
import { toRgba8 } from '../../src/texture/pixels';
import { decodeImage } from '../../test/support/images';
import { photoPpm } from '../inputs/netpbm';
import { photoLike } from '../inputs/photo';
import { bestOf, nativePeer, type Row, runHelio, runProgram, type Suite } from '../suite';

const STB = 'stb_dxt HIGHQUAL';
const CORPUS = process.env.HELIO_CORPUS;

const mean = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;

function meanPsnr(images: RgbaImage[], format: BlockFormat, blocks: Uint8Array[]): number {
  return mean(
    images.map((image, at) => compareImages(image, decodeBlocks(format, blocks[at], image.width, image.height)).psnr),
  );
}

/** Runs the peer, which gives its best time and each image's blocks. */
function runStb(program: string | undefined, images: RgbaImage[], format: 'bc1' | 'bc3', runs: number) {
  if (!program) return undefined;
  const [input, output] = [`${program}.images`, `${program}.blocks`];
  writeFileSync(
    input,
    Buffer.concat(
      images.flatMap(({ width, height, data }) => [new Uint8Array(Uint32Array.of(width, height).buffer), data]),
    ),
  );
  const ms = Number(runProgram(program, [format, String(runs), input, output]));
  const all = readFileSync(output);
  for (const path of [input, output]) rmSync(path);
  let end = 0;
  const blocks = images.map(({ width, height }) =>
    all.subarray(end, (end += blocksAlong(width) * blocksAlong(height) * CODECS[format].blockBytes)),
  );
  return { ms, blocks };
}

async function encode(images: RgbaImage[], format: BlockFormat, isBest: boolean, runs: number) {
  let blocks: Uint8Array[] = [];
  const ms = await bestOf(runs, () => (blocks = images.map((image) => encodeBlocks(image, format, { isBest }))));
  return { ms, psnr: meanPsnr(images, format, blocks) };
}

async function* bc1Rows(
  stb: string | undefined,
  input: string,
  images: RgbaImage[],
  runs: number,
  rgbcxPsnr?: number,
): AsyncIterable<Row> {
  const theirs = runStb(stb, images, 'bc1', runs);
  const peer = { name: STB, value: theirs?.ms };
  const stbPsnr = theirs && meanPsnr(images, 'bc1', theirs.blocks);
  const usual = await encode(images, 'bc1', false, runs);
  yield { work: 'BC1, one thread', input, value: usual.ms, unit: 'ms', peer, target: { minRatio: 2.5 } };
  yield {
    work: 'BC1 PSNR',
    input,
    value: usual.psnr,
    unit: 'dB',
    peer: { name: STB, value: stbPsnr },
    target: stbPsnr ? { min: stbPsnr } : undefined,
  };
  const best = await encode(images, 'bc1', true, runs);
  yield { work: 'BC1 best, one thread', input, value: best.ms, unit: 'ms', peer, target: { minRatio: 0.35 } };
  const against = rgbcxPsnr && {
    peer: { name: 'rgbcx level 10, as recorded', value: rgbcxPsnr },
    target: { min: rgbcxPsnr - 0.1 },
  };
  yield { work: 'BC1 best PSNR', input, value: best.psnr, unit: 'dB', ...against };
}

async function* etc2Rows(input: string, images: RgbaImage[]): AsyncIterable<Row> {
  for (const isBest of [false, true]) {
    const work = isBest ? 'ETC2 RGB8 best' : 'ETC2 RGB8';
    const { ms, psnr } = await encode(images, 'etc2-rgb8', isBest, 2);
    yield { work: `${work}, one thread`, input, value: ms, unit: 'ms' };
    yield { work: `${work} PSNR`, input, value: psnr, unit: 'dB' };
  }
}

async function* corpusRows(stb: string | undefined, corpus: string): AsyncIterable<Row> {
  const folder = join(corpus, 'photos');
  const photos = readdirSync(folder).map((name) => toRgba8(decodeImage(readFileSync(join(folder, name)), name)));
  const recorded = JSON.parse(readFileSync(join(corpus, 'expected.json'), 'utf8')).photos as Record<
    string,
    { bc1Psnr: { rgbcx10: number } }
  >;
  const input = `${photos.length} photos`;
  yield* bc1Rows(stb, input, photos, 5, mean(Object.values(recorded).map(({ bc1Psnr }) => bc1Psnr.rgbcx10)));
  yield* etc2Rows(input, photos);
}

async function* alphaRows(stb: string | undefined, input: string, opaque: RgbaImage): AsyncIterable<Row> {
  const images = [
    { ...opaque, data: opaque.data.map((byte, at, data) => (at % 4 === 3 ? data[data.length - at] : byte)) },
  ];
  const theirs = runStb(stb, images, 'bc3', 5);
  const { ms, psnr } = await encode(images, 'bc3', false, 5);
  yield {
    work: 'BC3, one thread',
    input,
    value: ms,
    unit: 'ms',
    peer: { name: STB, value: theirs?.ms },
    target: { minRatio: 2 },
  };
  yield {
    work: 'BC3 PSNR',
    input,
    value: psnr,
    unit: 'dB',
    peer: { name: STB, value: theirs && meanPsnr(images, 'bc3', theirs.blocks) },
  };
  yield { work: 'ETC2 RGBA8, one thread', input, value: (await encode(images, 'etc2-rgba8', false, 2)).ms, unit: 'ms' };
}

async function* decodeRows(input: string, image: RgbaImage): AsyncIterable<Row> {
  const { width, height, data } = image;
  for (const format of ['bc1', 'bc3', 'bc7', 'etc2-rgb8'] as const) {
    // Any bytes are valid BC7.
    const blocks = format === 'bc7' ? data : encodeBlocks(image, format);
    yield {
      work: `${format.toUpperCase()} decode`,
      input,
      value: await bestOf(3, () => decodeBlocks(format, blocks, width, height)),
      unit: 'ms',
    };
  }
}

async function cookRow(stb: string | undefined, input: string, image: RgbaImage): Promise<Row> {
  const source = await photoPpm(image.width);
  const output = source.replace(/ppm$/, 'htex');
  let value = Infinity;
  for (let run = 0; run < 5; run++) {
    for (const path of [output, `${output}.meta`]) rmSync(path, { force: true });
    value = Math.min(value, await bestOf(1, () => runHelio('cook', source)));
  }
  const peer = { name: `${STB}, blocks alone`, value: runStb(stb, mipChain(image), 'bc1', 3)?.ms };
  return { work: '`helio cook`, whole process', input, value, unit: 'ms', peer, target: { minRatio: 1 } };
}

export const run: Suite = async function* () {
  const stb = nativePeer('stb_dxt');
  const [small, usual, large] = [256, 1024, 4096].map((side) => photoLike(side, side));
  const nameOf = ({ width, height }: RgbaImage) => `${width} × ${height} photo-like`;
  if (CORPUS) yield* corpusRows(stb, CORPUS);
  yield* bc1Rows(stb, nameOf(small), [small], 40);
  yield* bc1Rows(stb, nameOf(usual), [usual], 5);
  yield* bc1Rows(stb, nameOf(large), [large], 2);
  yield* etc2Rows(nameOf(usual), [usual]);
  yield* alphaRows(stb, nameOf(usual), usual);
  yield* decodeRows(nameOf(usual), usual);
  yield await cookRow(stb, nameOf(large), large);
};
