import type { Model } from '../../asset/model';

const GOLDEN_RATIO = 0.618034;
const UNWEIGHTED_GREY = 160;

/** Bones with nearby numbers, which are often neighbours, get hues far apart. */
const PALETTE = Array.from({ length: 256 }, (_, bone) =>
  [0, 1, 2].map((channel) => 150 + 105 * Math.cos(2 * Math.PI * (bone * GOLDEN_RATIO - channel / 3))),
);

/** RGBA8 for the vertices at `sources`: their bones' colours, mixed by weight. */
export function boneColors({ skin }: Model, sources: Uint32Array): Uint8Array {
  const colors = new Uint8Array(sources.length * 4).fill(UNWEIGHTED_GREY);
  if (!skin) return colors;
  const { bones, weights } = skin;
  sources.forEach((source, vertex) => {
    const at = source * 4;
    const total = weights[at] + weights[at + 1] + weights[at + 2] + weights[at + 3];
    for (let channel = 0; total > 0 && channel < 3; channel++) {
      let sum = 0;
      for (let slot = at; slot < at + 4; slot++) sum += weights[slot] * PALETTE[bones[slot]][channel];
      colors[vertex * 4 + channel] = sum / total;
    }
  });
  return colors;
}
