import { grown, IntList } from '../../mesh/arrays';
import { TripleTable } from '../../mesh/tripleTable';

/** Beyond this many vertices at one position, a hash table takes over from the chain, which would be quadratic. */
const CHAIN_LIMIT = 12;

const UNUSED = 0;
const LAST = -1;

/**
 * Gives each distinct (position, uv, normal) one render vertex. The first use of a position takes the position's own
 * index. Further ones are "extras", numbered -1, -2 and so on until the number of positions is known.
 */
export class VertexTable {
  /** Per position: uv, normal, and the next extra in its chain, counted from 1. */
  firsts = new Int32Array(3 * 256);
  /** Per extra: the same, and its position. */
  readonly extras = new IntList();
  private readonly crowded = new TripleTable();

  get extraCount(): number {
    return this.extras.length / 4;
  }

  isUsed(position: number): boolean {
    return this.firsts[position * 3 + 2] !== UNUSED;
  }

  reserve(positionCount: number): void {
    if (positionCount * 3 > this.firsts.length) this.firsts = grown(this.firsts, positionCount * 3);
  }

  /** `position` counts from 0 and has been reserved. `uv` and `normal` count from 1, with 0 for none. */
  vertexOf(position: number, uv: number, normal: number): number {
    return this.vertexIn(this.firsts, position, uv, normal);
  }

  /** The same for `count` corners, each with its position counted from 1. `target` may be `corners` itself. */
  findAll(corners: Int32Array, count: number, target: Int32Array, first: number): void {
    const { firsts } = this;
    for (let to = first, at = 0; to < first + count; to++, at += 3)
      target[to] = this.vertexIn(firsts, (corners[at] - 1) | 0, corners[at + 1], corners[at + 2]);
  }

  private vertexIn(firsts: Int32Array, position: number, uv: number, normal: number): number {
    const at = Math.imul(position, 3);
    if (firsts[at + 2] === UNUSED) {
      firsts[at] = uv;
      firsts[at + 1] = normal;
      firsts[at + 2] = LAST;
      return position;
    }
    return firsts[at] === uv && firsts[at + 1] === normal ? position : -this.extraOf(position, uv, normal) | 0;
  }

  private extraOf(position: number, uv: number, normal: number): number {
    const head = this.firsts[position * 3 + 2];
    const known = this.extras.data;
    let length = 0;
    for (let extra = head; extra !== LAST; extra = known[extra * 4 - 2], length++) {
      if (known[extra * 4 - 4] === uv && known[extra * 4 - 3] === normal) return extra;
    }
    const added = (this.extras.length >> 2) + 1;
    if (length < CHAIN_LIMIT) {
      this.firsts[position * 3 + 2] = added;
    } else {
      const found = this.crowded.intern(position, uv, normal, added);
      if (found !== added) return found;
    }
    const at = this.extras.extend(4);
    const { data } = this.extras;
    data[at] = uv;
    data[at + 1] = normal;
    data[at + 2] = head;
    data[at + 3] = position;
    return added;
  }
}
