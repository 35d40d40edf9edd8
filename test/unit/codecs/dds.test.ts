import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { expectKind } from '../../../src/catalog/open';
import { decodeSurface, toRgba8 } from '../../../src/texture/pixels';
import { openBytes, openPath } from '../../support/assets';
import { cases, corpusPath, describeCorpus, expected, moreCorpus, readCorpus } from '../../support/corpus';
import { ddsFile, type DdsOptions } from '../../support/dds';
import { decodeImage } from '../../support/images';
import { largestDifference } from './images';

const ONE = { width: 1, height: 1 };
const LUMINANCE = 0x20000;
const halves = (...values: number[]) => new Uint8Array(Uint16Array.from(values).buffer);
const floats = (...values: number[]) => new Uint8Array(Float32Array.from(values).buffer);
const open = (options: DdsOptions, data?: ArrayLike<number>) => openBytes('a.dds', ddsFile(options, data));

test.each<[string, Partial<DdsOptions>, ArrayLike<number>, number[]]>([
  ['B8G8R8', { bitCount: 24, masks: [0xff0000, 0xff00, 0xff] }, [1, 2, 3], [3, 2, 1, 255]],
  [
    'R8G8B8X8',
    { pixelFlags: 0x40, bitCount: 32, masks: [0xff, 0xff00, 0xff0000, 0xff000000] },
    [1, 2, 3, 4],
    [1, 2, 3, 255],
  ],
  ['B5G5R5A1', { bitCount: 16, masks: [0x7c00, 0x3e0, 0x1f, 0x8000] }, halves(0x7e00), [255, 132, 0, 0]],
  ['B4G4R4A4_UNORM', { dxgi: 115 }, halves(0x1234), [34, 51, 68, 17]],
  ['A8', { pixelFlags: 2, bitCount: 8, masks: [0, 0, 0, 0xff] }, [7], [0, 0, 0, 7]],
  ['L8', { pixelFlags: LUMINANCE, bitCount: 8, masks: [0xff000000, 0xff000000, 0xff000000] }, [7], [7, 7, 7, 255]],
  ['L8A8', { pixelFlags: LUMINANCE | 1, bitCount: 16, masks: [0xff, 0xff, 0xff, 0xff000000] }, [7, 9], [7, 7, 7, 9]],
  ['L4A4', { pixelFlags: LUMINANCE | 1, bitCount: 8, masks: [0xf, 0, 0, 0xf0] }, [0x21], [17, 17, 17, 34]],
  ['L16', { pixelFlags: LUMINANCE, bitCount: 16 }, halves(300), [300, 300, 300, 65_535]],
  ['R8G8_UNORM', { dxgi: 49 }, [1, 2], [1, 2, 0, 255]],
  ['B8G8R8X8_UNORM_SRGB', { dxgi: 93 }, [1, 2, 3, 4], [3, 2, 1, 255]],
  ['R10G10B10A2_UNORM', { dxgi: 24 }, halves(0x0bff, 0x4030), [1023, 2, 3, 341]],
  ['R16G16B16A16_UNORM', { fourCc: 36 }, halves(1, 2, 3, 4), [1, 2, 3, 4]],
  ['R16G16B16A16_FLOAT', { dxgi: 10 }, halves(0x3c00, 0xc100, 1, 0x7c00), [1, -2.5, 2 ** -24, Infinity]],
  ['R11G11B10_FLOAT', { dxgi: 26 }, halves(0x03c0, 0x7020), [1, 2, 0.5, 1]],
  ['R32G32B32_FLOAT', { dxgi: 6 }, floats(1.5, -2, 300), [1.5, -2, 300, 1]],
  ['R9G9B9E5_SHAREDEXP', { dxgi: 67 }, halves(0x0300, 0xf800), [2 ** 15, 2 ** 7, 0, 1]],
  ['R8G8B8A8_SNORM', { dxgi: 31 }, [127, 0, 0x81, 0x80], [255, 128, 0, 0]],
  ['R16G16B16A16_SNORM', { fourCc: 110 }, halves(0x7fff, 0, 0x8001, 0x8000), [65_535, 32_768, 0, 0]],
  [
    'R8G8B8X8, signed',
    { pixelFlags: 0x40000, bitCount: 32, masks: [0xff, 0xff00, 0xff0000] },
    [127, 0x81, 9, 0],
    [255, 0, 9, 255],
  ],
  ['P8A8', { pixelFlags: 0x21, bitCount: 16 }, [0, 0, 0, 0, 1, 2, 3, 0, ...new Uint8Array(1016), 1, 9], [1, 2, 3, 9]],
  ['D32_FLOAT', { dxgi: 40 }, floats(0.5), [0.5, 0.5, 0.5, 1]],
  ['R32_FLOAT', { fourCc: 114 }, floats(8), [8, 8, 8, 1]],
])('%s pixels keep their values', async (storedAs, options, data, values) => {
  const texture = expectKind(await open({ ...ONE, ...options }, data), 'texture');
  expect([texture.storedAs, ...texture.surfaces[0][0].data]).toEqual([storedAs, ...values]);
});

test('signed BC5 is shown with -1 as 0 and 1 as 255', async () => {
  const texture = expectKind(
    await open({ ...ONE, fourCc: 'BC5S' }, [127, 0, 0, 0, 0, 0, 0, 0, 0x80, 0, 0, 0, 0, 0, 0, 0]),
    'texture',
  );
  expect([...toRgba8(texture).data]).toEqual([255, 0, 0, 255]);
});

test.each<[string, Partial<DdsOptions>]>([
  ['R8G8_SINT (DXGI 52)', { dxgi: 52 }],
  ['NV12 (DXGI 103)', { dxgi: 103 }],
  ['DXGI 9999', { dxgi: 9999 }],
  ['FourCC UYVY', { fourCc: 'UYVY' }],
  ['4-bit PALETTEINDEXED8', { pixelFlags: 0x20, bitCount: 4 }],
  ['masks 0xF0F, 0xF0, 0x0, 0x0', { bitCount: 16, masks: [0xf0f, 0xf0] }],
])('%s is named as a format that we do not read', async (name, options) => {
  const { asset, diagnostics } = await open({ ...ONE, ...options }, new Uint8Array(16));
  expect([asset, diagnostics[0].message]).toEqual([undefined, expect.stringContaining(name)]);
});

test.each<[string, Partial<DdsOptions>, number, number[], string[]]>([
  ['a chain that stops early', { mipCount: 2 }, 40, [2], []],
  ['more mips than the file holds', { mipCount: 4 }, 45, [2], ['warning']],
  ['more mips than the size allows', { mipCount: 0xffffffff }, 56, [4], ['warning']],
  ['spare bytes', {}, 99, [1], []],
  ['a flat texture with the volume bit', { caps2: 0x200000, depth: 1 }, 32, [1], []],
  ['a volume', { caps2: 0x200000, depth: 2, mipCount: 2 }, 72, [1, 1], ['info']],
  ['a cube', { caps2: 0xfe00, mipCount: 2 }, 240, [2, 2, 2, 2, 2, 2], []],
  ['part of a cube', { caps2: 0x0e00 }, 64, [1, 1], []],
  ['a cube that is cut short', { caps2: 0xfe00, mipCount: 2 }, 90, [2, 2], ['error']],
  ['an array', { fourCc: 'DX10', dxgi: 71, arraySize: 3 }, 96, [1, 1, 1], []],
])('%s opens', async (_, options, size, mipCounts, severities) => {
  const opened = await open({ width: 8, height: 8, fourCc: 'DXT1', ...options }, new Uint8Array(size));
  expect(expectKind(opened, 'texture').surfaces.map((mips) => mips.length)).toEqual(mipCounts);
  expect(opened.diagnostics.map(({ severity }) => severity)).toEqual(severities);
});

test.each<[Partial<DdsOptions>, RegExp]>([
  [{ width: 16_384, height: 16_384 }, /cut short: mip 0 .* needs 268,435,456 bytes/],
  [{ width: 2 ** 31, height: 4 }, /limit/],
  [{ width: 0 }, /at least 1/],
  [{ arraySize: 2 ** 31 }, /limit is 2,048 layers/],
])('a header that declares %o is refused', async (options, message) => {
  const { asset, diagnostics } = await open({ ...ONE, dxgi: 98, ...options }, new Uint8Array(16));
  expect([asset, diagnostics[0].message]).toEqual([undefined, expect.stringMatching(message)]);
});

cases.describe('DDS files that readers get wrong', () => {
  test.each([
    ['d3dx-10-bit', [255, 0, 0, 255, 0, 0, 255, 255]],
    ['fourcc-flag-unset', [255, 0, 0, 255]],
    ['bc6h', [255, 0, 0, 255]],
    ['shared-exponent', [255, 0, 0, 255, 0, 255, 0, 255]],
    ['v8u8', [255, 128, 0, 255, 0, 255, 0, 255]],
    ['rxgb', [200, 255, 0, 255]],
    ['palette', [255, 0, 0, 255, 0, 255, 0, 255]],
  ])('%s', async (name, first) => {
    const { data } = toRgba8(expectKind(await openPath(cases.path(`dds-${name}.dds`)), 'texture'));
    expect([...data.subarray(0, first.length)]).toEqual(first);
  });
});

moreCorpus.describe('BC6H', () => {
  test.each(Object.entries<{ floatSha256: string }>(moreCorpus.expected().dds))(
    '%s decodes to the bit',
    async (path, { floatSha256 }) => {
      const { data } = decodeSurface(expectKind(await openPath(moreCorpus.path(path)), 'texture'));
      expect(createHash('sha256').update(data).digest('hex')).toBe(floatSha256);
    },
  );
});

describeCorpus('corpus DDS files', () => {
  test.each(Object.keys(expected().dds))('%s', async (path) => {
    const { width, height, mipCount, faces, format, tolerance, reference, surfaceSha256 } = expected().dds[path];
    const opened = await openPath(corpusPath(path));
    const texture = expectKind(opened, 'texture');
    expect(opened.diagnostics).toEqual([]);
    expect(texture).toMatchObject({ width, height, ...(format !== 'masks' && { storedAs: format }) });
    expect(texture.surfaces.map((mips) => mips.length)).toEqual(Array(faces).fill(mipCount));
    for (const [face, png] of reference.entries()) {
      const pillow = toRgba8(decodeImage(readCorpus(png), png));
      expect(largestDifference(toRgba8(texture, face).data, pillow.data)).toBeLessThanOrEqual(tolerance);
    }
    // Pillow rounds blocks as we do, but 5- and 6-bit masks down.
    if (format === 'masks' && tolerance > 0) return;
    const hashOf = (face: number, mip: number) =>
      createHash('sha256')
        .update(toRgba8(texture, face, mip).data)
        .digest('hex');
    expect(texture.surfaces.map((mips, face) => mips.map((_, mip) => hashOf(face, mip)))).toEqual(surfaceSha256);
  });

  type Entry = { width: number; height: number; format: string; meanRgba: number[] };
  test.each(Object.entries<Entry>(expected('homm5').textures))(
    'homm5/%s',
    async (path, { width, height, format, meanRgba }) => {
      const opened = await openPath(corpusPath('homm5', path));
      const texture = expectKind(opened, 'texture');
      expect(opened.diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
      expect(texture).toMatchObject({ width, height, storedAs: format });
      const { data } = toRgba8(texture);
      const sums = [0, 0, 0, 0];
      for (let at = 0; at < data.length; at++) sums[at & 3] += data[at];
      expect(
        largestDifference(
          sums.map((sum) => sum / (width * height)),
          meanRgba,
        ),
      ).toBeLessThanOrEqual(1);
    },
  );
});
