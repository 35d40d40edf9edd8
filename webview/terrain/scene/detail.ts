// Two small tiling textures, made after the first picture: plain noise, and the patterns of tiles that have no texture.

export const DETAIL_SIDE = 256;
const MASK = DETAIL_SIDE - 1;

function randomValues(count: number, seed: number): Float32Array {
  const values = new Float32Array(count);
  for (let index = 0, state = seed; index < count; index++) {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) | 0;
    values[index] = (state >>> 8) / 2 ** 24;
  }
  return values;
}

/** Doubles a tiling square with a smooth filter, along x, and transposes it. */
function doubleRows(values: Float32Array, width: number, height: number): Float32Array {
  const doubled = new Float32Array(values.length * 2);
  const wrap = width - 1;
  for (let y = 0, row = 0; y < height; y++, row += width) {
    for (let x = 0; x < width; x++) {
      const own = 0.75 * values[row + x];
      doubled[2 * x * height + y] = own + 0.25 * values[row + ((x - 1) & wrap)];
      doubled[(2 * x + 1) * height + y] = own + 0.25 * values[row + ((x + 1) & wrap)];
    }
  }
  return doubled;
}

/** About -0.5 to 0.5. Each octave from `firstSide` cells on has `falloff` times the strength of the one before. */
function fractalNoise(firstSide: number, falloff: number, seed: number): Float32Array {
  let sum: Float32Array = new Float32Array(firstSide * firstSide);
  for (let side = firstSide, strength = 0.7; ; side *= 2, strength *= falloff) {
    const octave = randomValues(sum.length, seed * 7919 + side);
    for (let at = 0; at < sum.length; at++) sum[at] += (octave[at] - 0.5) * strength;
    if (side === DETAIL_SIDE) return sum;
    sum = doubleRows(doubleRows(sum, side, side), side, side * 2);
  }
}

/** Stones with dark joints, each of its own brightness and lit from one side. `bend` makes their edges wander. */
function stones(perSide: number, scatter: number, jointWidth: number, bend: Float32Array): Float32Array {
  const random = randomValues(perSide * perSide * 3, perSide);
  const values = new Float32Array(DETAIL_SIDE * DETAIL_SIDE);
  for (let at = 0; at < values.length; at++) {
    const x = ((at & MASK) / DETAIL_SIDE) * perSide + bend[at] * 0.5 + perSide;
    const y = (Math.floor(at / DETAIL_SIDE) / DETAIL_SIDE) * perSide + bend[values.length - 1 - at] * 0.5 + perSide;
    let nearest = 9;
    let second = 9;
    let shade = 0;
    for (let around = 0; around < 4; around++) {
      const cellX = Math.floor(x - 0.5) + (around & 1);
      const cellY = Math.floor(y - 0.5) + (around >> 1);
      const cell = ((cellY % perSide) * perSide + (cellX % perSide)) * 3;
      const dx = x - cellX - 0.5 - (random[cell] - 0.5) * scatter;
      const dy = y - cellY - 0.5 - (random[cell + 1] - 0.5) * scatter;
      const distance = Math.sqrt(dx * dx + dy * dy);
      second = Math.min(second, Math.max(nearest, distance));
      if (distance >= nearest) continue;
      nearest = distance;
      shade = 0.22 * (random[cell + 2] - 0.5) + 0.14 * (dy - dx);
    }
    values[at] = shade + 0.05 - 0.3 * Math.max(0, 1 - (second - nearest) / jointWidth);
  }
  return values;
}

export interface DetailPixels {
  /** Four unrelated noises. */
  noise: Uint8Array;
  /** A channel for each of the PATTERNS, in which 128 leaves a colour as it is. */
  patterns: Uint8Array;
}

let made: DetailPixels | undefined;

export function detailPixels(): DetailPixels {
  if (made) return made;
  const noises = [1, 2, 3, 4].map((seed) => fractalNoise(16, 0.62, seed));
  const grain = fractalNoise(64, 0.9, 5);
  const boulders = stones(9, 0.75, 0.12, noises[0]);
  const cobbles = stones(16, 0.5, 0.2, noises[1]);
  const noise = new Uint8ClampedArray(grain.length * 4);
  const patterns = new Uint8ClampedArray(grain.length * 4);
  for (let at = 0; at < grain.length; at++) {
    for (let channel = 0; channel < 4; channel++) noise[at * 4 + channel] = 128 + 255 * noises[channel][at];
    patterns[at * 4] = 128 + 80 * grain[at] + 50 * noises[2][at];
    patterns[at * 4 + 1] = 128 + 32 * grain[at] + 40 * noises[3][at];
    patterns[at * 4 + 2] = 128 + 190 * boulders[at] + 40 * grain[at] + 60 * noises[2][at];
    patterns[at * 4 + 3] = 128 + 255 * cobbles[at] + 24 * grain[at];
  }
  return (made = { noise: new Uint8Array(noise.buffer), patterns: new Uint8Array(patterns.buffer) });
}
