import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { describe as describeAsset } from '../../../src/asset/asset';
import { UNEXPECTED } from '../../../src/asset/diagnostics';
import type { BlockFormat, Texture } from '../../../src/asset/texture';
import { expectKind, startReading } from '../../../src/catalog/open';
import { writeHtex } from '../../../src/formats/htex/writer';
import { memorySource } from '../../../src/io/byteSource';
import { explainBlock } from '../../../src/texture/blockInfo';
import { toRgba8 } from '../../../src/texture/pixels';
import { GL_BLOCK_FORMATS } from '../../../webview/shell/blockFormats';
import { openBytes, testContext } from '../../support/assets';
import { ddsFile } from '../../support/dds';
import { checkRecords } from '../../support/records';
import { textureOf } from './images';

const counting = (length: number) => Uint8Array.from({ length }, (_, at) => 37 * at + 1);
const RED_AND_BLUE = [0x00, 0xf8, 0x1f, 0x00, 0xe4, 0, 0, 0];

const htexOf = (width: number, height: number, sizes: number[], rest: Partial<Texture>) =>
  writeHtex(
    textureOf(
      sizes.map((size) => ({ width, height, data: counting(size) })),
      rest,
    ),
  );

const FILES = {
  'blocks.htex': htexOf(5, 3, [32, 16, 16], { pixelFormat: 'etc2-rgba8' }),
  'pixels.htex': htexOf(3, 2, [24, 4], { linear: true }),
  'cube.dds': ddsFile({ width: 2, height: 2, mipCount: 2, fourCc: 'DXT1', caps2: 0xfe00 }, counting(96)),
  'bc7.dds': ddsFile({ width: 6, height: 4, dxgi: 98 }, counting(35)),
  'bc6h.dds': ddsFile({ width: 6, height: 4, dxgi: 96 }, counting(32)),
  'masks.dds': ddsFile(
    { width: 3, height: 2, mipCount: 2, bitCount: 24, masks: [0xff0000, 0xff00, 0xff] },
    counting(21),
  ),
};

async function survives(name: string, bytes: Uint8Array) {
  const { asset, diagnostics } = await openBytes(name, bytes);
  expect(diagnostics.filter(({ message }) => message.includes(UNEXPECTED))).toEqual([]);
  if (asset?.kind === 'texture') expect(toRgba8(asset).data.length).toBe(4 * asset.width * asset.height);
  return { diagnostics, records: await checkRecords(name, bytes) };
}

describe.each(Object.entries(FILES))('%s', (name, bytes) => {
  test('has a diagnostic and a marked fault wherever it is cut', async () => {
    const spareBytes = name === 'bc7.dds' ? 3 : 0;
    for (let length = 4; length < bytes.length - spareBytes; length++) {
      const { diagnostics, records } = await survives(name, bytes.subarray(0, length));
      expect([diagnostics.length, records.some(({ mark }) => mark === 'fault')], `${length} bytes`).toEqual([1, true]);
    }
  });

  test('is covered by its records whatever bytes change', async () => {
    const changes = fc.array(fc.tuple(fc.nat(bytes.length - 1), fc.nat(255)), { maxLength: 4 });
    await fc.assert(
      fc.asyncProperty(changes, async (pairs) => {
        await survives(name, Object.assign(bytes.slice(), Object.fromEntries(pairs)));
      }),
    );
  });

  test('leads from each block or pixel to the picture and back, and peeks what it decodes', async () => {
    const { reader, input } = await startReading(name, memorySource(bytes), testContext());
    const units = (await checkRecords(name, bytes)).filter((record) => /^(Block|Pixel) \d/.test(record.name));
    expect(units.length).toBeGreaterThan(1);
    for (const { region, offset, size } of units) {
      if (region?.kind !== 'surface' || !region.rect) throw new Error('No region');
      const { x, y, width, height } = region.rect;
      const pick = { ...region, kind: 'pixel', x: x + width - 1, y: y + height - 1 } as const;
      expect(await reader.locate!(input, pick)).toEqual({ offset, size });
    }
    expect(await reader.peek!(input)).toEqual(describeAsset(expectKind(await openBytes(name, bytes), 'texture')));
  });
});

test('a block’s record shows its endpoints and indices, and a pixel’s its channels', async () => {
  const valueOf = async (bytes: Uint8Array, name: string) =>
    (await checkRecords('a.dds', bytes)).find((record) => record.name === name)?.value;
  const bc1 = ddsFile({ width: 4, height: 4, fourCc: 'DXT1' }, RED_AND_BLUE);
  expect(await valueOf(bc1, 'Block 0, 0')).toBe('RGB #FF0000 #0000FF (4 colours)');
  expect(await valueOf(bc1, 'Colour indices')).toBe('0 1 2 3 / 0 0 0 0 / 0 0 0 0 / 0 0 0 0');
  expect(await valueOf(FILES['masks.dds'], 'Pixel 0, 0')).toBe('R 75, G 38, B 1');
});

test.each([
  [8, 11, /pixel format is 11/],
  [9, 3, /3 mips, but a 3 × 2 texture has 1 to 2/],
  [20, 30, /Mip 1 starts at byte 30/],
])('a .htex with byte %i set to %i names the fault there', async (offset, value, message) => {
  const { diagnostics } = await openBytes('a.htex', FILES['pixels.htex'].with(offset, value));
  expect(diagnostics).toEqual([{ severity: 'error', offset, message: expect.stringMatching(message) }]);
});

test.each(Object.keys(GL_BLOCK_FORMATS) as BlockFormat[])(
  'the palettes and indices that explain a %s block give its texels',
  (format) => {
    fc.assert(
      fc.property(fc.uint8Array({ minLength: 16, maxLength: 16 }), (bytes) => {
        const { parts, texels } = explainBlock(format, bytes);
        for (const { channels, palette, indices } of parts) {
          const own = (texel: number[]) => [...channels].map((channel) => texel['rgba'.indexOf(channel)]);
          const shown = indices.map((index) => (channels.length === 1 ? [palette[index][0]] : own(palette[index])));
          expect(shown).toEqual(texels.map(own));
        }
      }),
    );
  },
);

test('a partitioned block tells each texel’s subset, and BC6H its endpoints as floats', () => {
  const halves = Array.from({ length: 16 }, (_, texel) => (texel >> 1) & 1);
  const bc7 = explainBlock('bc7', Uint8Array.of(0b10, ...new Uint8Array(15))).parts[0];
  expect([bc7.mode, bc7.partition]).toEqual(['mode 1', { number: 0, subsets: halves }]);
  const bc6h = explainBlock('bc6h', new Uint8Array(Uint32Array.of(3 | (495 << 5), 1023 << 3, 0, 0).buffer)).parts[0];
  expect([bc6h.mode, bc6h.partition, bc6h.endpointValues]).toEqual([
    'mode 11',
    undefined,
    [
      [1, 0, 0],
      [65_504, 0, 0],
    ],
  ]);
});
