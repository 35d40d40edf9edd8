// Decoding source images from memory.
import { readFileSync } from 'node:fs';
import jpeg from 'jpeg-js';
import type { RgbaImage } from '../../src/asset/texture';
import { decodeImage } from '../../test/support/images';
import { encodePng } from '../../src/formats/png/writer';
import { binaryPpm, LARGE_PICTURE as LARGE, pictureFile, plainPpm, type Size } from '../inputs/netpbm';
import { bestOfBoth, nativePeer, type Row, runProgram, type Suite } from '../suite';

const SMALL: Size = [400, 225];
const USUAL: Size = [1920, 1080];
/** From memory. The `obj` suite holds a whole process against the large OBJ. */
const PLAIN_TARGET = { min: 250 };

async function measure(name: string, [width, height]: Size, encode: (image: RgbaImage) => Uint8Array, runs: number) {
  const path = await pictureFile(name, [width, height], encode);
  const bytes = new Uint8Array(readFileSync(path));
  const pixels = decodeImage(bytes, path, []).surfaces[0][0].data;
  // A new buffer costs four times as much on fresh pages as on recycled ones, so both need their chance of either.
  const [ms, copyMs] = await bestOfBoth(
    runs,
    () => decodeImage(bytes, path, []),
    () => pixels.slice(),
  );
  return { path, ms, copyMs, runs, input: `${width} × ${height}`, megabytesPerSecond: bytes.length / 1000 / ms };
}

export const run: Suite = async function* () {
  const stb = nativePeer('stb_image');
  const againstStb = (work: string, { path, input, ms, runs }: Awaited<ReturnType<typeof measure>>): Row => {
    const value = stb === undefined ? undefined : Number(runProgram(stb, [path, String(runs)]));
    return { work, input, value: ms, unit: 'ms', peer: { name: 'stb_image', value } };
  };

  for (const [work, maxval, sizes] of [
    ['P6 decode', 255, [SMALL, USUAL, LARGE]],
    ['16-bit P6 decode', 65_535, [USUAL, LARGE]],
  ] as const) {
    for (const size of sizes) {
      const result = await measure(`${maxval}.ppm`, size, (image) => binaryPpm(image, maxval), size === LARGE ? 5 : 40);
      const peer = { name: 'copying the result', value: result.copyMs };
      yield { work, input: result.input, value: result.ms, unit: 'ms', peer, target: { minRatio: 0.5 } };
      yield againstStb(work, result);
    }
  }

  // stb_image reads no plain netpbm.
  const asPowerShellWrites = (image: RgbaImage) =>
    Buffer.from(`\ufeff${Buffer.from(plainPpm(image, '\r\n'))}`, 'utf16le');
  for (const [work, name, size, encode] of [
    ...[SMALL, USUAL, LARGE].map((each) => ['P3 decode', 'plain.ppm', each, plainPpm] as const),
    ['P3 decode, UTF-16 with CRLF', 'utf16.ppm', USUAL, asPowerShellWrites] as const,
  ]) {
    const { input, megabytesPerSecond } = await measure(name, size, encode, size === SMALL ? 20 : 3);
    yield { work, input, value: megabytesPerSecond, unit: 'MB/s', target: PLAIN_TARGET };
  }

  yield againstStb('PNG decode (pngjs)', await measure('photo.png', USUAL, encodePng, 3));
  yield againstStb(
    'JPEG decode (MozJPEG)',
    await measure('photo.jpg', USUAL, (image) => jpeg.encode(image, 90).data, 3),
  );
};
