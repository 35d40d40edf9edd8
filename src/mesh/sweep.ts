// Triangulation by a sweep from top to bottom, which takes n log n where ear clipping can take n². The inside of the
// polygon on the sweep line is a row of spans, and each span cuts a monotone piece as its corners arrive.
import { sequence } from './arrays';

const BLOCK_SPANS = 256;

/** The corners of a monotone piece that are not cut off yet. All but the first lie on one side. */
interface Chain {
  corners: number[];
  isLeft: boolean;
}

interface Span {
  /** The upper ends of its two edges. */
  left: number;
  right: number;
  chain: Chain;
  /** Just after two spans have merged, the piece on the right. */
  merged?: Chain;
  block: Span[];
}

/** A corner met no span, so the polygon crosses or touches itself. */
class NotSimple extends Error {}

/** The index of the last item for which `holds`, which is true up to some item and false from there on. */
function lastHolding<T>(items: T[], holds: (item: T) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

class Sweep {
  readonly triangles: number[] = [];
  /** Twice the triangles' area, flipped ones counted as positive. */
  covered = 0;
  private readonly count: number;
  /** The spans from left to right, in blocks, so that adding one moves few others. */
  private readonly blocks: Span[][] = [];
  private readonly byLeft: (Span | undefined)[];
  private readonly byRight: (Span | undefined)[];

  constructor(private readonly flat: Float64Array) {
    this.count = flat.length / 2;
    this.byLeft = new Array<undefined>(this.count).fill(undefined);
    this.byRight = this.byLeft.slice();
  }

  /** Positive when a, b, c run counter-clockwise. */
  turn(a: number, b: number, c: number): number {
    const { flat } = this;
    const [x, y] = [flat[a * 2], flat[a * 2 + 1]];
    return (flat[b * 2] - x) * (flat[c * 2 + 1] - y) - (flat[b * 2 + 1] - y) * (flat[c * 2] - x);
  }

  run(): void {
    const { flat, count } = this;
    const order = (a: number, b: number): number =>
      flat[b * 2 + 1] - flat[a * 2 + 1] || flat[a * 2] - flat[b * 2] || a - b;
    for (const corner of sequence(count).sort(order)) {
      const [before, after] = [(corner + count - 1) % count, (corner + 1) % count];
      const onRight = order(before, corner) < 0 ? this.expect(this.byLeft[before]) : undefined;
      const onLeft = order(after, corner) < 0 ? this.expect(this.byRight[after]) : undefined;
      if (onLeft && onRight) this.meet(onLeft, onRight, corner);
      else if (onRight) this.advance(onRight, corner, true);
      else if (onLeft) this.advance(onLeft, corner, false);
      else this.open(corner, this.turn(before, corner, after) < 0);
    }
  }

  private expect(span: Span | undefined): Span {
    if (!span) throw new NotSimple();
    return span;
  }

  private emit(upper: number, lower: number, corner: number, isLeft: boolean): void {
    this.triangles.push(isLeft ? upper : lower, isLeft ? lower : upper, corner);
    this.covered += Math.abs(this.turn(upper, lower, corner));
  }

  private close({ corners, isLeft }: Chain, corner: number): void {
    for (let at = 1; at < corners.length; at++) this.emit(corners[at - 1], corners[at], corner, isLeft);
  }

  private extend(chain: Chain, corner: number, isLeft: boolean): void {
    if (chain.isLeft !== isLeft) {
      this.close(chain, corner);
      chain.corners = chain.corners.slice(-1);
      chain.isLeft = isLeft;
    }
    const { corners } = chain;
    for (let top = corners.length - 1; top > 0; top--) {
      if (this.turn(corners[top - 1], corners[top], corner) * (isLeft ? 1 : -1) <= 0) break;
      this.emit(corners[top - 1], corners[top], corner, isLeft);
      corners.pop();
    }
    corners.push(corner);
  }

  /** One of the span's edges ends at `corner`, and the next begins. */
  private advance(span: Span, corner: number, isLeft: boolean): void {
    if (span.merged) {
      this.close(isLeft ? span.chain : span.merged, corner);
      if (isLeft) span.chain = span.merged;
      span.merged = undefined;
    }
    this.extend(span.chain, corner, isLeft);
    span[isLeft ? 'left' : 'right'] = corner;
    (isLeft ? this.byLeft : this.byRight)[corner] = span;
  }

  /** Two edges end at `corner`: those of one span, which closes, or of two, which merge. */
  private meet(left: Span, right: Span, corner: number): void {
    if (left === right) {
      this.close(left.chain, corner);
      if (left.merged) this.close(left.merged, corner);
    } else {
      this.advance(left, corner, false);
      this.advance(right, corner, true);
      left.merged = right.chain;
      left.right = right.right;
      this.byRight[right.right] = left;
    }
    const at = right.block.indexOf(right);
    if (at < 0) throw new NotSimple();
    right.block.splice(at, 1);
    if (right.block.length === 0) this.blocks.splice(this.blocks.indexOf(right.block), 1);
  }

  /** Two edges begin at `corner`: a new span, or a notch that splits the one around it. */
  private open(corner: number, isNotch: boolean): void {
    const { blocks } = this;
    const startsLeftOf = ({ left }: Span): boolean => this.turn(left, (left + 1) % this.count, corner) > 0;
    const blockIndex = Math.max(
      0,
      lastHolding(blocks, (block) => startsLeftOf(block[0])),
    );
    const block = (blocks[blockIndex] ??= []);
    const at = lastHolding(block, startsLeftOf);
    const span: Span = {
      left: corner,
      right: corner,
      chain: { corners: [corner], isLeft: true },
      merged: undefined,
      block,
    };
    if (isNotch) {
      const around = this.expect(block[at]);
      const { chain, merged } = around;
      const fresh = { corners: chain.corners.slice(-1), isLeft: true };
      [around.chain, span.chain] = merged ? [chain, merged] : chain.isLeft ? [fresh, chain] : [chain, fresh];
      around.merged = undefined;
      span.right = around.right;
      this.advance(around, corner, false);
      this.advance(span, corner, true);
    }
    this.byLeft[corner] = this.byRight[span.right] = span;
    block.splice(at + 1, 0, span);
    if (block.length < BLOCK_SPANS) return;
    const half = block.splice(BLOCK_SPANS / 2);
    for (const moved of half) moved.block = half;
    blocks.splice(blockIndex + 1, 0, half);
  }
}

/** The corners of the triangles of a counter-clockwise ring of x, y pairs. Undefined when the ring is not simple. */
export function sweepTriangles(flat: Float64Array): number[] | undefined {
  const sweep = new Sweep(flat);
  try {
    sweep.run();
  } catch (error) {
    if (error instanceof NotSimple) return undefined;
    throw error;
  }
  const count = flat.length / 2;
  let area = 0;
  for (let corner = 2; corner < count; corner++) area += sweep.turn(0, corner - 1, corner);
  return sweep.triangles.length === (count - 2) * 3 && sweep.covered <= area * (1 + 1e-6) ? sweep.triangles : undefined;
}
