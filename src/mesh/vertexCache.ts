import { shareOut } from '../io/shareOut';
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

/** Small ranges go to another thread together, up to about this many triangles. */
const PIECE_TRIANGLES = 50_000;

const withEncoder = meshoptModule(() => WASM_BASE64);

interface Range {
  first: number;
  count: number;
}

/** Ranges that follow one another, and `data`, the indices of their triangles. */
interface Piece {
  data: Uint32Array;
  counts: number[];
  vertexCount: number;
}

/** A call takes time for every vertex that it is told of, so each range numbers its own from 0. */
function orderPiece({ data, counts, vertexCount }: Piece, ordered: Uint32Array, numbers: LocalNumbers): void {
  withEncoder((meshopt) => {
    const most = 3 * counts.reduce((largest, count) => Math.max(largest, count));
    const [input, output] = [meshopt.reserve(most * 4), meshopt.reserve(most * 4)];
    const order = (start: number, length: number): void => {
      const vertices = numbers.renumber(
        data.subarray(start, start + length),
        new Uint32Array(meshopt.memory, input, length),
        vertexCount,
      );
      meshopt.exports.meshopt_optimizeVertexCache(output, input, length, vertices.length);
      const local = new Uint32Array(meshopt.memory, output, length);
      for (let at = 0; at < length; at++) ordered[start + at] = vertices[local[at]];
    };
    if (most > 30 * TRIAL_LENGTH) order(0, TRIAL_LENGTH);
    for (let range = 0, start = 0; range < counts.length; start += 3 * counts[range++]) order(start, 3 * counts[range]);
  });
}

export function orderSentRanges(piece: Piece): { data: Uint32Array } {
  const data = new Uint32Array(piece.data.length);
  orderPiece(piece, data, new LocalNumbers());
  return { data };
}

/**
 * The triangles in an order that loads few vertices.
 *
 * @param ranges They cover the triangles in order, and no triangle leaves its own.
 */
export function orderForVertexCache(
  triangles: Uint32Array,
  vertexCount: number,
  ranges: readonly Range[],
): Uint32Array {
  if (vertexCount <= CACHE_SIZE) return triangles;
  const groups: (Range & { counts: number[] })[] = [];
  for (const { first, count } of ranges) {
    if ((groups.at(-1)?.count ?? Infinity) >= PIECE_TRIANGLES) groups.push({ first, count: 0, counts: [] });
    groups.at(-1)!.count += count;
    groups.at(-1)!.counts.push(count);
  }
  const ordered = new Uint32Array(triangles.length);
  const numbers = new LocalNumbers();
  const within = (indices: Uint32Array, { first, count }: Range): Uint32Array =>
    indices.subarray(3 * first, 3 * (first + count));
  shareOut(groups, {
    task: 'orderRanges',
    doHere: (group) =>
      orderPiece({ ...group, vertexCount, data: within(triangles, group) }, within(ordered, group), numbers),
    requestFor: (group): Piece => ({ ...group, vertexCount, data: within(triangles, group).slice() }),
    take: (group, { data }: { data: Uint32Array }) => within(ordered, group).set(data),
  });
  return ordered;
}
