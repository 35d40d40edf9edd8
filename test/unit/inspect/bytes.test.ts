import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { join } from 'pathe';
import { expect, test } from 'vitest';
import { MAX_COPY_BYTES, rangeAsHex, saveRange } from '../../../src/viewers/inspect/byteRanges';
import { findBytes } from '../../../src/viewers/inspect/find';
import { memorySource } from '../../../src/io/byteSource';
import { UNWATCHED_TASK } from '../../../src/io/task';
import { parseHex, parseOffset } from '../../../webview/hex/parse';
import { valuesOf } from '../../../webview/hex/values';
import { testContext } from '../../support/assets';
import { tempFolder } from '../../support/files';

test('find gives the nearest match round the file, across chunks', async () => {
  // With the neighbours of A to Z, and letters with the top bit set, which have no case.
  const text = (maxLength: number) =>
    fc.string({ unit: fc.constantFrom(...'aAzZ@`[{\xc1\xe1'), minLength: 1, maxLength, size: 'max' });
  const searches = fc.record({
    file: text(90),
    wanted: text(2),
    seed: fc.nat(),
    isBackwards: fc.boolean(),
    ignoresCase: fc.boolean(),
    chunk: fc.integer({ min: 1, max: 40 }),
  });
  await fc.assert(
    fc.asyncProperty(searches, async ({ file, wanted, seed, isBackwards, ignoresCase, chunk }) => {
      const fold = (value: string) => (ignoresCase ? value.replace(/[A-Z]/g, (letter) => letter.toLowerCase()) : value);
      const from = (seed % (file.length + 2)) - 1;
      const matches = [...file].flatMap((_, at) => (fold(file).startsWith(fold(wanted), at) ? [at] : []));
      const nearest = isBackwards
        ? (matches.findLast((at) => at <= from) ?? matches.at(-1))
        : (matches.find((at) => at >= from) ?? matches[0]);
      const request = { pattern: Buffer.from(wanted, 'latin1'), from, isBackwards, ignoresCase };
      expect(await findBytes(memorySource(Buffer.from(file, 'latin1')), request, UNWATCHED_TASK, chunk)).toBe(
        nearest ?? null,
      );
    }),
    { numRuns: 1000 },
  );
});

test('a search stops when it is cancelled', async () => {
  const controller = new AbortController();
  const endless = {
    ...memorySource(new Uint8Array()),
    size: 2 ** 50,
    readInto: async (target: Uint8Array) => target.length,
  };
  const request = { pattern: Uint8Array.of(1), from: 0, isBackwards: false, ignoresCase: false };
  await expect(
    findBytes(endless, request, { signal: controller.signal, report: () => controller.abort() }),
  ).rejects.toThrow('aborted');
});

test('a range is copied and saved exactly, and never over its own file', async () => {
  const bytes = Uint8Array.from({ length: 2_500_000 }, (_, at) => at % 251);
  const folder = tempFolder({ whole: bytes });
  const [path, target] = [join(folder, 'whole'), join(folder, 'part')];
  expect(await rangeAsHex({ path, offset: 249, size: 3 }, testContext())).toBe('F9 FA 00');
  await expect(rangeAsHex({ path, offset: 0, size: MAX_COPY_BYTES + 1 }, testContext())).rejects.toThrow(
    'Save it instead',
  );
  await expect(saveRange({ path, target: path, offset: 0, size: 1 }, testContext())).rejects.toThrow('part of itself');
  await expect(saveRange({ path, target, offset: 2_499_999, size: 2 }, testContext())).rejects.toThrow('shorter');
  expect(readdirSync(folder)).toEqual(['whole']);
  await saveRange({ path, target, offset: 7, size: 2_200_000 }, testContext());
  expect(readFileSync(target).equals(bytes.subarray(7, 2_200_007))).toBe(true);
});

test('offsets and bytes are read as users type them', () => {
  const typed = ['4,096', '0x1000', '00001000', '1000h', 'ff', '+16', '-0x10', '50%', '100%', 'End', '0'];
  expect(typed.map((text) => parseOffset(text, 100, 5000))).toEqual([
    4096, 4096, 4096, 4096, 255, 116, 84, 2500, 4999, 4999, 0,
  ]);
  expect(() => parseOffset('5000', 0, 5000)).toThrow('from 0 to 0x1387');
  expect(() => parseOffset('there', 0, 5000)).toThrow('Type an offset');
  for (const text of ['de AD', 'dead', '0xDE, 0xAD', '\\xde\\xad']) expect([...parseHex(text)]).toEqual([0xde, 0xad]);
  expect(() => parseHex('dea')).toThrow('pairs of hex digits');
});

test('the value inspector reads each type in either byte order', () => {
  const read = (isLittle: boolean, ...bytes: number[]) =>
    Object.fromEntries(valuesOf(Uint8Array.from(bytes), isLittle).map(({ label, value }) => [label, value]));
  expect(read(true, 0, 0, 0xc0, 0xbf)).toMatchObject({ u32: '3217031168', i32: '-1077936128', f32: '-1.5', u64: '–' });
  expect(read(false, 0xfb, 0xff)).toMatchObject({ i8: '-5', u16: '64511', i16: '-1025', f16: '-65504' });
  expect(read(true, 1, 0).f16).toBe('5.9605e-8');
  expect(read(true, ...Buffer.from('héllo\0rest'))['UTF-8']).toBe('héllo');
});
