// The constants of the ETC2 specification. The encoder kernel imports this file too, so it must stay AssemblyScript.

/** The small and the large brightness step of each of eight tables. */
export const MODIFIERS = [2, 8, 5, 17, 9, 29, 13, 42, 18, 60, 24, 80, 33, 106, 47, 183];

/** The brightness steps of the T and H modes. */
export const DISTANCES = [3, 6, 11, 16, 23, 32, 41, 64];

/** The four steps down of each of sixteen alpha tables. Step `n` up is one less than step `n` down. */
export const ALPHA_STEPS = [
  3, 6, 9, 15, 3, 7, 10, 13, 2, 5, 8, 13, 2, 4, 6, 13, 3, 6, 8, 12, 3, 7, 9, 11, 4, 7, 8, 11, 3, 5, 8, 11, 2, 6, 8, 10,
  2, 5, 8, 10, 2, 4, 8, 10, 2, 5, 7, 10, 3, 4, 7, 10, 1, 2, 3, 10, 4, 6, 8, 9, 3, 5, 7, 9,
];
