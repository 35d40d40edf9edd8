import { afterEach, expect, test, vi } from 'vitest';
import { photoLike } from '../../bench/inputs/photo';
import { encodePng } from '../../src/formats/png/writer';
import { spareThreads } from '../../src/io/spareThreads';
import { orderForVertexCache, orderSentRanges } from '../../src/mesh/vertexCache';
import { encodeSentBand } from '../../src/texture/blocks/band';
import { encodeTexture } from '../../src/texture/encode';
import { contentsOf } from '../support/cooking';
import { helio, tempFolder } from '../support/files';
import { imageOf, textureOf } from './codecs/images';

afterEach(() => void vi.restoreAllMocks());

/** A thread that takes two pieces of three, answers them out of order, and never answers the second. */
function useOddThread(answer) {
  const results = [];
  let [offers, sent] = [0, 0];
  vi.spyOn(spareThreads, 'haveRoom').mockImplementation(() => offers++ % 3 < 2);
  vi.spyOn(spareThreads, 'results').mockImplementation(function* () {
    if (results.length > 1) yield* results.splice(0).reverse();
  });
  return vi.spyOn(spareThreads, 'send').mockImplementation((_, request) => {
    if (++sent !== 2) results.push({ id: sent, result: answer(request) });
    return sent;
  });
}

const photo = photoLike(2051, 518);
const floats = { ...photo, data: Float32Array.from(photo.data, (value, at) => (at % 4 < 3 ? value / 50 : 1)) };
const wide = { ...photo, data: Uint16Array.from(photo.data, (value, at) => (at % 4 < 3 ? value * 250 : 65_535)) };
const stripes = imageOf(2051, 518, (x, y) => [(x % 4) * 60, (y % 4) * 60, ((x * y) % 2) * 200]);

test.for([
  ['a photo', textureOf([photo]), { format: 'bc1' }],
  ['blocks that are equally bad', textureOf([stripes]), { format: 'bc1' }],
  ['normals', textureOf([photo]), { format: 'bc5', role: 'normal' }],
  ['16-bit values', textureOf([wide], { pixelFormat: 'rgba16', maxValue: 65_535 }), { format: 'bc1' }],
  ['floats', textureOf([floats], { pixelFormat: 'rgba32f', maxValue: 1 }), { format: 'bc6h', mips: false }],
] as const)('the result for %s is the same whichever bands another thread encodes', ([, source, settings]) => {
  const digest = () => {
    const { texture, quality } = encodeTexture(source, settings);
    return { quality, mips: texture.surfaces[0].map(({ data }) => Buffer.from(data.buffer).toString('base64')) };
  };
  const alone = digest();
  const send = useOddThread(encodeSentBand);
  expect(digest()).toEqual(alone);
  expect(send.mock.calls.length).toBeGreaterThan(4);
});

test('the order of a model’s triangles is the same whichever parts another thread orders', () => {
  const counts = [60_000, 10, 20_000, 40_000, 70_000, 50_000, 50_000, 50_000, 3];
  let end = 0;
  const ranges = counts.map((count) => ({ first: (end += count) - count, count }));
  const triangles = new Uint32Array(3 * end).map((_, at) => ((Math.floor(at / 3) * 7919) % end) + (at % 3));
  const digest = () => Buffer.from(orderForVertexCache(triangles, end + 2, ranges).buffer).toString('base64');
  const alone = digest();
  const send = useOddThread(orderSentRanges);
  expect(digest()).toBe(alone);
  expect(send).toHaveBeenCalledTimes(4);
});

test('the command cooks one image to the same files on one thread and on three', () => {
  const sources = { 'a.png': encodePng(photo) };
  const [one, three] = ['1', '3'].map((jobs) => {
    const cwd = tempFolder(sources);
    expect(helio(['cook', 'a.png', '--format', 'bc7', '--quality', 'best', '--jobs', jobs], { cwd }).status).toBe(0);
    return contentsOf(cwd);
  });
  expect(three).toEqual(one);
});
