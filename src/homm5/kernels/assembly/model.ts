// An adaptive model: the values seen so far, with their counts. Slot 0 is the escape, which brings a new value.

/** Set when the data asks for what no compressor writes. */
export let isDamaged = false;

export function setDamaged(value: bool): void {
  isDamaged = value;
}

/** Room for Oodle1's edges: 257 slots, the end, and a block of padding. */
const EDGE_BYTES = 576;
const COARSE = 32;
const EDGES = COARSE + 32;
const SLOTS = EDGES + EDGE_BYTES;
/** With 257 slots. Slots come last, so the last model may have more. */
export const MODEL_BYTES = SLOTS + 260 * 4;

@unmanaged
export class Model {
  /** The last slot. */
  last: i32;
  /** How many values there are to learn. */
  distinct: i32;
  total: i32;
  // The rest is Oodle1's. It makes new edges for slots 0 to `active` when `total` reaches `due`.
  active: i32;
  due: i32;
  gap: i32;
  maxGap: i32;
  /** The counts are halved once `due` reaches this. */
  limit: i32;

  @inline get edges(): usize {
    return changetype<usize>(this) + EDGES;
  }

  /** Every sixteenth edge. */
  @inline get coarseEdges(): usize {
    return changetype<usize>(this) + COARSE;
  }

  @inline slot(index: i32): usize {
    return changetype<usize>(this) + SLOTS + (index << 2);
  }

  @inline count(index: i32): i32 {
    return load<u16>(this.slot(index));
  }

  @inline value(index: i32): i32 {
    return load<u16>(this.slot(index), 2);
  }

  @inline add(index: i32, amount: i32): void {
    store<u16>(this.slot(index), this.count(index) + amount);
    this.total += amount;
  }

  reset(distinct: i32, escapeCount: i32): void {
    this.last = 0;
    this.distinct = distinct;
    this.total = escapeCount;
    store<u32>(this.slot(0), escapeCount);
  }

  learn(value: i32): i32 {
    if (this.last >= this.distinct) {
      isDamaged = true;
      return 0;
    }
    store<u32>(this.slot(++this.last), (value << 16) | 2);
    this.total += 2;
    if (this.last === this.distinct) this.add(0, -this.count(0));
    return value;
  }

  /** Halves the counts and forgets the values that reach zero. Gives the first of the most frequent, or 0. */
  halve(revivedEscape: i32): i32 {
    for (let index = 0; index <= this.last; index++) store<u16>(this.slot(index), this.count(index) >> 1);
    let best = 0;
    this.total = this.count(0);
    for (let index = 1; index <= this.last;) {
      const count = this.count(index);
      if (count === 0) {
        store<u32>(this.slot(index), load<u32>(this.slot(this.last--)));
        continue;
      }
      if (best === 0 || count > this.count(best)) best = index;
      this.total += count;
      index++;
    }
    if (this.last !== this.distinct && this.count(0) === 0) this.add(0, revivedEscape);
    return best;
  }

  swap(first: i32, second: i32): void {
    const kept = load<u32>(this.slot(first));
    store<u32>(this.slot(first), load<u32>(this.slot(second)));
    store<u32>(this.slot(second), kept);
  }
}
