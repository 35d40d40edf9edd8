import { LocalNumbers } from './arrays';
import { WASM_BASE64 } from './generated/meshoptEncoderWasm';
import { meshoptModule } from './meshopt';

/** Any order loads each of so few vertices once. */
const CACHE_SIZE = 16;

/**
 * V8 runs a function unoptimised until it has seen it work, and never changes over within a call. A model that is one
 * long range therefore starts with a trial on this many indices, which makes the real call 1.6 times as fast.
 */
const TRIAL_LENGTH = 30_000;

const withEncoder = meshoptModule(() => WASM_BASE64);

/**
 * The triangles in an order that loads few vertices.
 *
 * @param ranges They cover the triangles in order, and no triangle leaves its own.
 */
export function orderForVertexCache(
  triangles: Uint32Array,
  vertexCount: number,
  ranges: readonly { first: number; count: number }[],
): Uint32Array {
  if (vertexCount <= CACHE_SIZE) return triangles;
  return withEncoder((meshopt) => {
    const most = ranges.reduce((largest, { count }) => Math.max(largest, count * 3), 0);
    const [input, output] = [meshopt.reserve(most * 4), meshopt.reserve(most * 4)];
    const ordered = new Uint32Array(triangles.length);
    // A call takes time for every vertex that it is told of, so each range numbers its own from 0.
    const numbers = new LocalNumbers();
    const order = (start: number, length: number): void => {
      const vertices = numbers.renumber(
        triangles.subarray(start, start + length),
        new Uint32Array(meshopt.memory, input, length),
        vertexCount,
      );
      meshopt.exports.meshopt_optimizeVertexCache(output, input, length, vertices.length);
      const local = new Uint32Array(meshopt.memory, output, length);
      for (let at = 0; at < length; at++) ordered[start + at] = vertices[local[at]];
    };
    if (most > 10 * TRIAL_LENGTH) order(0, TRIAL_LENGTH);
    for (const { first, count } of ranges) order(first * 3, count * 3);
    return ordered;
  });
}
