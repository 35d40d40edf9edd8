import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import type { Surface, Texture } from '../../../src/asset/texture';
import { decodeSurface } from '../../../src/texture/pixels';
import { cases, moreCorpus } from '../../support/corpus';
import { decodeImage } from '../../support/images';
import { checkRecords } from '../../support/records';

function meansOf({ data }: Surface) {
  return [0, 1, 2, 3].map((channel) => {
    let [sum, count] = [0, 0];
    for (let at = channel; at < data.length; at += 4) {
      if (!Number.isFinite(data[at])) continue;
      sum += data[at];
      count++;
    }
    return sum / count;
  });
}

function expectNear(found: ArrayLike<number>, wanted: number[], tolerance: number, isFloat: boolean) {
  // Floats are printed to six digits, and the means of bytes to three decimals.
  const largest = Math.max(...wanted.slice(0, 3).map(Math.abs));
  wanted.forEach((value, channel) => {
    const allowed = isFloat ? tolerance * largest + 1e-5 * Math.abs(value) + 1e-6 : tolerance + 0.001;
    expect(Math.abs(found[channel] - value), `channel ${channel} of ${wanted}`).toBeLessThanOrEqual(allowed);
  });
}

moreCorpus.describe('newer image formats and a game’s art', () => {
  const { art, exr, hdr, webp, ktx2 } = moreCorpus.expected();
  const entries = { ...art, ...exr, ...hdr, ...webp, ...ktx2 };
  const names = Object.keys(entries).filter((name) => entries[name].probes);

  test.each(names)('%s has the values that other programs read', async (name) => {
    const wanted = entries[name];
    const bytes = moreCorpus.read(name);
    const texture = decodeImage(bytes, name);
    const { width, height, tolerance, float } = wanted;
    expect(texture).toMatchObject({ width, height });
    const surface = decodeSurface(texture, 0, 0);
    expectNear(meansOf(surface), wanted.mean, tolerance, float);
    // OpenEXR filters chroma back to full size, where we repeat it.
    for (const [x, y, ...colour] of name.endsWith('_YC.exr') ? [] : wanted.probes)
      expectNear(surface.data.subarray(4 * (y * width + x)), colour, tolerance, float);
    const hash = wanted.rgbaSha256 ?? wanted.floatSha256;
    if (hash) expect(createHash('sha256').update(surface.data).digest('hex')).toBe(hash);
    expect(texture.badSamples?.count).toBe(wanted.nonFinite);
    expect(texture.surfaces[0]).toHaveLength(wanted.mipCount ?? 1);
    if ('srgb' in wanted) expect(texture).toMatchObject({ linear: !wanted.srgb, storedAs: wanted.format });
    if (wanted.faces) expect(texture.surfaces).toHaveLength(wanted.faces * (wanted.layers || 1) * (wanted.depth || 1));
    wanted.sliceMeans?.forEach((mean: number[], face: number) =>
      expectNear(meansOf(decodeSurface(texture, face, 0)), mean, tolerance, float),
    );
    wanted.mipMeans?.forEach((mean: number[], mip: number) =>
      expectNear(meansOf(decodeSurface(texture, 0, mip)), mean, tolerance, float),
    );
    const records = await checkRecords(name, bytes);
    expect(records.filter(({ mark }) => mark === 'fault' || mark === 'unknown')).toEqual([]);
  });

  test('an EXR’s twenty channels are offered as layers, the finished picture first', () => {
    const texture = decodeImage(moreCorpus.read('exr/singlepart.0001.exr'), 'a.exr');
    expect(texture.layers!.names).toEqual([
      ...['RGBA', 'Z', 'disparityL', 'disparityR', 'forward.left', 'forward.right', 'left', 'left.Z'],
      ...['whitebarmask.left.mask', 'whitebarmask.right.mask'],
    ]);
    expect(texture.decodeLayer!(2)).toMatchObject({ channels: 'rg', layers: { shown: 2 } });
  });
});

cases.describe('ordinary images that readers get wrong', () => {
  const [RED, GREEN, BLUE] = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255]]; // prettier-ignore
  const grey = (value: number) => [value, value, value, 255];

  test.each<[string, number[][], Partial<Texture>?, RegExp?]>([
    ['ppm-space-after-maxval.ppm', [RED, RED], {}, /blank before/],
    ['linear-gamma.png', [grey(0), grey(255)], { linear: true }],
    ['tga-no-alpha-declared.tga', [RED, GREEN], { channels: 'rgb' }],
    ['tga-alpha-bit.tga', [RED, GREEN.with(3, 0)], { channels: 'rgba' }],
    ['tga-zero-alpha-declared.tga', [RED.with(3, 0), GREEN.with(3, 0)]],
    ['tga-palette-32.tga', [RED.with(3, 128), GREEN]],
    ['tga-palette-16.tga', [RED, BLUE]],
    ['tga-15-bit.tga', [RED, GREEN]],
    ['bmp-masks-11-11-10.bmp', [grey(255), RED]],
    ['bmp-colours-used.bmp', [RED, GREEN]],
    ['bmp-run-length-ends-early.bmp', [grey(0)], { width: 200, height: 100 }],
    ['bmp-core-header.bmp', [RED, GREEN]],
    ['bmp-2-bit.bmp', [RED, GREEN]],
    ['png-colour-key.png', [[255, 0, 255, 0], GREEN]],
    ['png-spare-pixel-bytes.png', [RED, GREEN], {}, /7 bytes after/],
    ['png-long-transparency.png', [RED.with(3, 128), GREEN]],
    ['jpeg-no-end-marker.jpg', [grey(200)], {}, /end marker/],
    ['jpeg-cmyk-no-adobe-marker.jpg', [[200, 40, 90, 255]]],
    ['jpeg-exif-turned.jpg', [grey(20)], { width: 8, height: 16 }],
  ])('%s', (name, pixels, fields = {}, message) => {
    const diagnostics: { message: string }[] = [];
    const texture = decodeImage(cases.read(name), name, diagnostics as []);
    expect([...texture.surfaces[0][0].data.subarray(0, 4 * pixels.length)]).toEqual(pixels.flat());
    expect(texture).toMatchObject(fields);
    expect(diagnostics.map((each) => each.message)).toEqual(message ? [expect.stringMatching(message)] : []);
  });
});
