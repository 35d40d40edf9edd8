// Decoding source images from memory, each beside stb_image or the library that one would otherwise call.
import { existsSync, readFileSync } from 'node:fs';
import { decode as decodeJpeg } from '@cwasm/jpeg-turbo';
import decodeWebp, { init as startWebpDecoder } from '@jsquash/webp/decode.js';
import encodeWebp, { init as startWebpEncoder } from '@jsquash/webp/encode.js';
import { EXR_COMPRESSION_CODES, writeExr, writeHdr } from 'hdrify';
import jpeg from 'jpeg-js';
import { join } from 'pathe';
import { FloatType } from 'three';
import { EXRLoader } from 'three/examples/jsm/loaders/EXRLoader.js';
import { HDRLoader } from 'three/examples/jsm/loaders/HDRLoader.js';
import { ZSTDDecoder } from 'zstddec';
import { ROOT } from '../../scripts/project';
import { mipSide, type RgbaImage } from '../../src/asset/texture';
import { RGBA32, withTranscoder } from '../../src/formats/ktx2/basis';
import { readHeader } from '../../src/formats/ktx2/header';
import { encodePng } from '../../src/formats/png/writer';
import { decodeImage } from '../../test/support/images';
import { binaryPpm, LARGE_PICTURE as LARGE, pictureFile, plainPpm, type Size } from '../inputs/netpbm';
import { bestOf, bestOfBoth, nativePeer, type Row, runProgram, type Suite } from '../suite';

const SMALL: Size = [400, 225];
const USUAL: Size = [1920, 1080];
const RUNS = 3;
/** From memory. The `obj` suite holds a whole process against the large OBJ. */
const PLAIN_TARGET = { min: 250 };
const LIBRARY_TARGET = { minRatio: 1 / 1.3 };

/** Down to the last pixel, since a decoder may leave its rows to be unpacked on demand. */
const decodeWhole = (bytes: Uint8Array, path: string) =>
  decodeImage(bytes, path)
    .surfaces.flat()
    .map(({ data }) => data);

function sizeText(bytes: Uint8Array, path: string): string {
  const { width, height } = decodeImage(bytes, path);
  return `${width} × ${height}`;
}

async function againstStb(work: string, path: string): Promise<Row> {
  const bytes = readFileSync(path);
  const stb = nativePeer('stb_image');
  const peer = {
    name: 'stb_image',
    value: stb === undefined ? undefined : Number(runProgram(stb, [path, String(RUNS)])),
  };
  return {
    work,
    input: sizeText(bytes, path),
    value: await bestOf(RUNS, () => decodeWhole(bytes, path)),
    unit: 'ms',
    peer,
  };
}

async function againstLibrary(
  work: string,
  path: string,
  name: string,
  decode: (file: Uint8Array<ArrayBuffer>) => unknown,
): Promise<Row> {
  const bytes = new Uint8Array(readFileSync(path));
  // WebAssembly is optimised in the background, which takes longer than a few runs on a small file.
  const [value, peerValue] = await bestOfBoth(
    bytes.length < 1e6 ? 10 * RUNS : RUNS,
    () => decodeWhole(bytes, path),
    () => decode(bytes),
  );
  return {
    work,
    input: sizeText(bytes, path),
    value,
    unit: 'ms',
    peer: { name, value: peerValue },
    target: LIBRARY_TARGET,
  };
}

/** Linear light over twelve stops. */
function radiant({ width, height, data }: RgbaImage) {
  const light = Float32Array.from(data, (value, at) => (at % 4 === 3 ? 1 : 2 ** ((value * 12) / 255 - 8)));
  return { width, height, data: light, linearColorSpace: 'linear-rec709' } as const;
}

async function* floatRows(): AsyncIterable<Row> {
  for (const name of ['zip', 'piz', 'dwaa'] as const) {
    const path = await pictureFile(`${name}.exr`, USUAL, (image) =>
      writeExr(radiant(image), { compression: EXR_COMPRESSION_CODES[name] }),
    );
    yield againstLibrary(`EXR decode, ${name.toUpperCase()}`, path, 'three.js EXRLoader', ({ buffer }) =>
      new EXRLoader().setDataType(FloatType).parse(buffer),
    );
  }
  const path = await pictureFile('sky.hdr', USUAL, (image) => writeHdr(radiant(image)));
  yield againstLibrary('Radiance HDR decode', path, 'three.js HDRLoader', ({ buffer }) =>
    new HDRLoader().setDataType(FloatType).parse(buffer),
  );
}

async function* webpRows(): AsyncIterable<Row> {
  const compiled = (name: string) =>
    new WebAssembly.Module(readFileSync(join(ROOT, 'node_modules/@jsquash/webp/codec', name)));
  await startWebpDecoder(compiled('dec/webp_dec.wasm') as never);
  await startWebpEncoder(compiled('enc/webp_enc_simd.wasm') as never);
  for (const [kind, lossless] of [
    ['lossy', 0],
    ['lossless', 1],
  ] as const) {
    const path = await pictureFile(
      `${kind}.webp`,
      USUAL,
      async (image) => new Uint8Array(await encodeWebp(image as never, { lossless, method: 1 })),
    );
    yield againstLibrary(`WebP decode, ${kind}`, path, '@jsquash/webp', ({ buffer }) => decodeWebp(buffer));
  }
}

/** Nothing here writes Basis or zstd, so these need HELIO_CORPUS_MORE. */
async function* ktx2Rows(): AsyncIterable<Row> {
  const folder = join(process.env.HELIO_CORPUS_MORE ?? '', 'ktx2');
  if (!existsSync(folder)) return;
  const basis = withTranscoder(Infinity, (transcoder) => transcoder);
  for (const [kind, name] of [
    ['ETC1S', 'kodim23_etc1s'],
    ['UASTC', 'kodim23_uastc_zstd'],
  ]) {
    yield againstLibrary(`KTX2 decode, ${kind}`, join(folder, `${name}.ktx2`), 'Basis transcoder', (bytes) => {
      const { width, height, levels } = readHeader(Buffer.from(bytes.buffer));
      const file = new basis.KTX2File(bytes);
      file.startTranscoding();
      levels.forEach((_, mip) =>
        file.transcodeImage(
          new Uint8Array(4 * mipSide(width, mip) * mipSide(height, mip)),
          mip,
          0,
          0,
          RGBA32,
          0,
          -1,
          -1,
        ),
      );
      file.delete();
    });
  }
  const zstd = new ZSTDDecoder();
  await zstd.init();
  yield againstLibrary('KTX2 decode, ETC2 with zstd', join(folder, 'Ryfjallet_cubemap_etc2.ktx2'), 'zstddec', (bytes) =>
    readHeader(Buffer.from(bytes.buffer)).levels.map(({ offset, size, unpackedSize }) =>
      zstd.decode(bytes.subarray(offset, offset + size), unpackedSize),
    ),
  );
}

export const run: Suite = async function* () {
  for (const size of [SMALL, USUAL, LARGE])
    yield againstStb('P6 decode', await pictureFile('255.ppm', size, binaryPpm));
  yield againstStb('16-bit P6 decode', await pictureFile('65535.ppm', USUAL, (image) => binaryPpm(image, 65_535)));

  // stb_image reads no plain netpbm.
  const asPowerShellWrites = (image: RgbaImage) =>
    Buffer.from(`\ufeff${Buffer.from(plainPpm(image, '\r\n'))}`, 'utf16le');
  for (const [work, name, size, encode] of [
    ...[SMALL, USUAL, LARGE].map((each) => ['P3 decode', 'plain.ppm', each, plainPpm] as const),
    ['P3 decode, UTF-16 with CRLF', 'utf16.ppm', USUAL, asPowerShellWrites] as const,
  ]) {
    const bytes = readFileSync(await pictureFile(name, size, encode));
    const ms = await bestOf(size === SMALL ? 20 : 3, () => decodeWhole(bytes, name));
    yield { work, input: size.join(' × '), value: bytes.length / 1000 / ms, unit: 'MB/s', target: PLAIN_TARGET };
  }

  yield againstStb('PNG decode', await pictureFile('photo.png', USUAL, encodePng));
  const photo = await pictureFile('photo.jpg', USUAL, (image) => jpeg.encode(image, 90).data);
  yield againstStb('JPEG decode', photo);
  yield againstLibrary('JPEG decode', photo, '@cwasm/jpeg-turbo', decodeJpeg);
  yield* floatRows();
  yield* webpRows();
  yield* ktx2Rows();
};
