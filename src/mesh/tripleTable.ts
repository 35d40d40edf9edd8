const ENTRY = 4;

/** A hash table from three 32-bit integers to a non-zero one. A Map would need a string for each key. */
export class TripleTable {
  private entries: Int32Array;
  private count = 0;

  constructor(expectedCount = 8) {
    this.entries = new Int32Array(ENTRY * 2 ** Math.ceil(Math.log2(expectedCount * 1.5 + 2)));
  }

  /** The value that the key has, which is `value` if the key is new. */
  intern(a: number, b: number, c: number, value: number): number {
    const { entries } = this;
    const mask = entries.length - 1;
    let hash = Math.imul(a ^ (a >>> 15), 0x2c1b3c6d) ^ b;
    hash = Math.imul(hash ^ (hash >>> 15), 0x297a2d39) ^ c;
    hash = Math.imul(hash ^ (hash >>> 15), 0x1b873593);
    let at = ((hash ^ (hash >>> 15)) << 2) & mask;
    for (; entries[at + 3] !== 0; at = (at + ENTRY) & mask) {
      if (entries[at] === a && entries[at + 1] === b && entries[at + 2] === c) return entries[at + 3];
    }
    entries[at] = a;
    entries[at + 1] = b;
    entries[at + 2] = c;
    entries[at + 3] = value;
    if (++this.count * ENTRY > entries.length * 0.7) this.rehash();
    return value;
  }

  private rehash(): void {
    const old = this.entries;
    this.entries = new Int32Array(old.length * 2);
    this.count = 0;
    for (let at = 0; at < old.length; at += ENTRY) {
      if (old[at + 3] !== 0) this.intern(old[at], old[at + 1], old[at + 2], old[at + 3]);
    }
  }
}
