export function hash(x: number, y: number, seed = 0): number {
  let bits = Math.imul(x, 0x2c1b3c6d) + Math.imul(y, 0x297a2d39) + Math.imul(seed + 7, 0x5bd1e995);
  for (const shift of [15, 12, 16]) bits = Math.imul(bits ^ (bits >>> shift), 0x45d9f3b);
  return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
}

export const mix = (from: number, to: number, amount: number): number => from + (to - from) * amount;

/** 0 at `from`, 1 at `to`, and smooth between. `from` may be the greater. */
export function smoothstep(from: number, to: number, value: number): number {
  const t = Math.max(0, Math.min(1, (value - from) / (to - from)));
  return t * t * (3 - 2 * t);
}

/** From 0 to 1. It repeats when u or v grows by 1, with `cells` bumps to a repeat in its coarsest octave. */
export function noise(u: number, v: number, cells: number, seed: number, octaves = 3): number {
  const [x, y] = [Math.floor(u * cells), Math.floor(v * cells)];
  const wrap = (cell: number) => ((cell % cells) + cells) % cells;
  const across = (row: number) => mix(hash(wrap(x), wrap(row), seed), hash(wrap(x + 1), wrap(row), seed), smoothstep(0, 1, u * cells - x));
  const value = mix(across(y), across(y + 1), smoothstep(0, 1, v * cells - y));
  return octaves > 1 ? mix(value, noise(u, v, cells * 2, seed + 1, octaves - 1), 0.45) : value;
}

/** Repeating cells, as of cobbles: the distance to the nearest joint, and a number for the cell. */
export function cobbles(u: number, v: number, cells: number, seed: number): { edge: number; id: number } {
  const found = [-1, 0, 1]
    .flatMap((down) =>
      [-1, 0, 1].map((right) => {
        const [x, y] = [Math.floor(u * cells) + right, Math.floor(v * cells) + down];
        const random = (salt: number) => hash((x + cells) % cells, (y + cells) % cells, seed + salt);
        return { distance: Math.hypot(x + 0.15 + 0.7 * random(0) - u * cells, y + 0.15 + 0.7 * random(1) - v * cells), id: random(2) };
      }),
    )
    .sort((a, b) => a.distance - b.distance);
  return { edge: found[1].distance - found[0].distance, id: found[0].id };
}
