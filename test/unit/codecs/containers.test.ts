import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'pathe';
import * as three from 'three';
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';
import { describe, expect, test } from 'vitest';
import type { Diagnostic } from '../../../src/asset/diagnostics';
import type { Format } from '../../../src/asset/format';
import { TEXTURE_FORMATS, type Texture } from '../../../src/asset/texture';
import { ddsFormat } from '../../../src/formats/dds/format';
import { writeDds } from '../../../src/formats/dds/writer';
import { htexFormat } from '../../../src/formats/htex/format';
import { ktx2Format } from '../../../src/formats/ktx2/format';
import { storedBytes } from '../../../src/formats/surfaces/writer';
import { cubeOf } from '../../../src/texture/cube';
import { encodeTexture } from '../../../src/texture/encode';
import { toRgba8 } from '../../../src/texture/pixels';
import { moreCorpus } from '../../support/corpus';
import { tempFolder } from '../../support/files';
import { decodeImage } from '../../support/images';
import { checkRecords } from '../../support/records';
import { imageOf, largestDifference, textureOf } from './images';

const pictureOf = (width: number, height: number, blue = 90) =>
  textureOf([imageOf(width, height, (x, y) => [20 * x, 255 - 30 * y, blue, 255 - 9 * x])]);
const PICTURE = pictureOf(12, 8);
const CUBE = cubeOf([0, 1, 2, 3, 4, 5].map((face) => pictureOf(8, 8, 40 * face)));

function write({ output }: Format, texture: Texture, diagnostics: Diagnostic[] = []) {
  return output!.writer().encodeBytes!(texture, { path: `a${output!.extension}`, diagnostics });
}

const summaryOf = ({ pixelFormat, linear, isCube, isPremultiplied, surfaces }: Texture) => ({
  values: [pixelFormat, linear, Boolean(isCube), Boolean(isPremultiplied)],
  surfaces: surfaces.map((mips) =>
    mips.map(({ width, height, data }) => [
      width,
      height,
      pixelFormat === 'rgba16' ? data.filter((_, at) => at % 4 === 0) : data,
    ]),
  ),
});

describe.each([htexFormat, ddsFormat, ktx2Format])('$id', (container) => {
  const name = `a${container.output!.extension}`;

  test.each(container.output!.pixelFormats!)('gives back %s with its flags', async (format) => {
    const layered = container === htexFormat ? [] : [CUBE, { ...CUBE, isCube: false }];
    for (const source of [PICTURE, ...layered]) {
      for (const settings of [{ role: 'color' }, { role: 'data' }, { premultiply: true }] as const) {
        const { texture } = encodeTexture(source, { ...settings, format });
        const diagnostics: Diagnostic[] = [];
        const read = decodeImage(write(container, texture, diagnostics), name, diagnostics);
        expect([summaryOf(read), diagnostics]).toEqual([summaryOf(texture), []]);
      }
    }
    const records = await checkRecords(name, write(container, encodeTexture(pictureOf(4, 4), { format }).texture));
    expect(records.filter(({ mark }) => mark === 'fault')).toEqual([]);
  });
});

test('a container says what it cannot hold, and DDS warns of sides that Direct3D refuses', () => {
  expect(() => write(htexFormat, encodeTexture(CUBE).texture)).toThrow(
    /is a cube map. Choose the container dds or ktx2/,
  );
  expect(() => write(ddsFormat, encodeTexture(PICTURE, { target: 'mobile' }).texture)).toThrow(
    /cannot hold ETC2 RGBA8/,
  );
  const diagnostics: Diagnostic[] = [];
  write(ddsFormat, encodeTexture(pictureOf(6, 4)).texture, diagnostics);
  expect(diagnostics).toEqual([{ severity: 'warning', message: expect.stringMatching(/Direct3D 11 .* 6 × 4/) }]);
});

test('DDS has the classic header where that can name the format', () => {
  const nameOf = (...[source, settings]: Parameters<typeof encodeTexture>) => {
    const file = Buffer.from(writeDds(encodeTexture(source, settings).texture));
    return file.toString('latin1', 84, 88) === 'DX10' ? file.readUInt32LE(128) : file.toString('latin1', 84, 88);
  };
  const formats = ['bc1', 'bc2', 'bc3', 'bc4', 'bc5', 'bc6h', 'bc7'] as const;
  expect(formats.map((format) => nameOf(PICTURE, { format }))).toEqual([
    'DXT1',
    'DXT3',
    'DXT5',
    'ATI1',
    'ATI2',
    95,
    99,
  ]);
  expect([nameOf(PICTURE, { role: 'data' }), nameOf(CUBE, { format: 'bc1' })]).toEqual([98, 'DXT1']);
});

test('a bare DDS header has nothing but the size, the mips and the pixel format', () => {
  const wordsOf = (...[source, settings]: Parameters<typeof encodeTexture>) => {
    const words = new Uint32Array(
      writeDds(encodeTexture(source, settings).texture, { isBare: true }).slice(4, 128).buffer,
    );
    return [...words].filter(Boolean);
  };
  expect(wordsOf(pictureOf(16, 16), { format: 'bc2', lastMipSide: 8 })).toEqual([
    124, 0x21007, 16, 16, 2, 32, 4, 0x33545844, 0x401008,
  ]);
  expect(wordsOf(PICTURE, { format: 'rgba8', mips: false })).toEqual([
    124, 0x1007, 8, 12, 32, 0x41, 32, 0xff0000, 0xff00, 0xff, 0xff000000, 0x1002,
  ]);
});

test('Pillow reads the same pixels from our DDS', ({ skip }) => {
  const python = ['python3', '/usr/bin/python3'].find((name) => spawnSync(name, ['-c', 'import PIL']).status === 0);
  if (!python) return skip('Pillow is not installed.');
  const textures = (['bc1', 'bc2', 'bc3', 'bc4', 'bc5', 'bc6h', 'bc7', 'rgba8'] as const).map(
    (format) => encodeTexture(PICTURE, { format }).texture,
  );
  const folder = tempFolder(Object.fromEntries(textures.map((texture, at) => [`${at}.dds`, writeDds(texture)])));
  const script =
    'import sys, PIL.Image\nfor path in sys.argv[1:]: print(PIL.Image.open(path).convert("RGBA").tobytes().hex())';
  const paths = textures.map((_, at) => join(folder, `${at}.dds`));
  const lines = execFileSync(python, ['-c', script, ...paths], { encoding: 'utf8' })
    .trim()
    .split(/\s+/);
  const differences = textures.map((texture, at) =>
    largestDifference(Buffer.from(lines[at], 'hex'), toRgba8(texture).data),
  );
  // Pillow rounds BC6H's floats down to bytes.
  expect(differences).toEqual([0, 0, 0, 0, 0, 1, 0, 0]);
});

const THREE_FORMATS = {
  bc1: three.RGB_S3TC_DXT1_Format,
  bc3: three.RGBA_S3TC_DXT5_Format,
  bc4: three.RED_RGTC1_Format,
  bc5: three.RED_GREEN_RGTC2_Format,
  bc7: three.RGBA_BPTC_Format,
  'etc2-rgb8': three.RGB_ETC2_Format,
  'etc2-rgba8': three.RGBA_ETC2_EAC_Format,
  rgba8: three.RGBAFormat,
  rgba16f: three.RGBAFormat,
};

test.each(TEXTURE_FORMATS.filter((format) => format in THREE_FORMATS))(
  'three.js loads our KTX2 of %s',
  async (format) => {
    const { texture } = encodeTexture(PICTURE, { format });
    const loader = Object.assign(new KTX2Loader(), { workerConfig: {} });
    const file = write(ktx2Format, texture).buffer as ArrayBuffer;
    const loaded = await new Promise<three.CompressedTexture>((resolve, reject) => loader.parse(file, resolve, reject));
    expect([loaded.format, loaded.colorSpace]).toEqual([
      THREE_FORMATS[format as keyof typeof THREE_FORMATS],
      texture.linear ? three.LinearSRGBColorSpace : three.SRGBColorSpace,
    ]);
    expect(
      loaded.mipmaps.map(({ width, data }) => [width, new Uint8Array(data.buffer, data.byteOffset, data.byteLength)]),
    ).toEqual(texture.surfaces[0].map((mip) => [mip.width, storedBytes(format, mip)]));
  },
);

moreCorpus.describe('KTX2 files of other writers', () => {
  test.each([
    ['2d_bc1', 'bc1'],
    ['2d_bc5', 'bc5'],
    ['2d_bc7', 'bc7'],
    ['2d_rgba8', 'rgba8'],
    ['2d_rgba16_linear', 'rgba16f'],
  ] as const)('%s has the format and descriptor that we write', (name, format) => {
    const describeFile = (file: Buffer) =>
      [file.subarray(12, 20), file.subarray(file.readUInt32LE(48)).subarray(0, file.readUInt32LE(52))].map((part) =>
        part.toString('hex'),
      );
    const theirs = Buffer.from(moreCorpus.read('ktx2', `${name}.ktx2`));
    const ours = write(ktx2Format, encodeTexture(decodeImage(theirs, 'a.ktx2'), { format }).texture);
    expect(describeFile(Buffer.from(ours))).toEqual(describeFile(theirs));
  });
});
