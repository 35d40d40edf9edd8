import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { describeTexture } from '../../../src/asset/texture';
import { expectKind } from '../../../src/catalog/open';
import { toRgba8 } from '../../../src/texture/pixels';
import { openPath } from '../../support/assets';
import { corpusPath, describeCorpus, expected } from '../../support/corpus';

const sha256 = (data: Uint8Array | Float32Array) => createHash('sha256').update(data).digest('hex');

describeCorpus('source images', () => {
  const { netpbm, photos } = expected();

  test.each(Object.keys({ ...netpbm, ...photos }))('%s has the expected pixels', async (name) => {
    const { width, height, rgbaSha256, floatSha256, magic, channels, maxval, scale } = netpbm[name] ?? photos[name];
    const opened = await openPath(corpusPath(name));
    expect(opened.diagnostics).toEqual([]);
    const texture = expectKind(opened, 'texture');
    expect(texture).toMatchObject({ width, height });
    expect(sha256(toRgba8(texture).data)).toBe(rgbaSha256);
    if (magic)
      expect(describeTexture(texture).data).toMatchObject({ magic, channels, ...(scale ? { scale } : { maxval }) });
    if (floatSha256) {
      const samples = (texture.surfaces[0][0].data as Float32Array).filter((_, index) => index % 4 < channels);
      expect(sha256(samples)).toBe(floatSha256);
    }
  });
});
