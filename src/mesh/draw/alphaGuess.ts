// Whether a colour map's alpha is opacity or a mask for something else, such as gloss, where its material does not say.
import type { Model, TextureMap } from '../../asset/model';
import { gather, LocalNumbers } from '../arrays';
import { faceNormals } from '../faces';
import { analyseTopology } from '../topology';
import { CELLS, uvMatrixOf } from './textureUse';

const MAX_SAMPLED_TRIANGLES = 512;
/** The points that are looked at in a triangle lie this many steps apart along each side. */
const STEPS = 6;
const HIDDEN_SHARE = 0.15;
const CUT_SHARE = 0.5;
/** The mean squared cosine between two triangles is 1 on a plane, 0.7 on a quarter of a tube and 0.5 on a whole one. */
const FLAT_COSINE = 0.65;
/** At most this much of a card's outline is visible, such as the root of a tuft of grass, and less than of its inside. */
const OUTLINE = { visible: 0.3, ofInside: 0.75 };
/** How far an outline is looked at inside itself, since the image repeats just beyond it. */
const INSET = 0.01;

type IsClear = (u: number, v: number) => number;

interface Surface extends Required<Pick<Model, 'positions' | 'uvs'>> {
  runs: readonly Uint32Array[];
}

/** The corners of every so many triangles. */
function everyFew(runs: Surface['runs'], step: number): Uint32Array {
  const picked = new Uint32Array(3 * Math.ceil(triangleCountOf(runs) / step));
  let [at, to] = [0, 0];
  for (const corners of runs) {
    for (; at < corners.length; at += 3 * step)
      for (let corner = 0; corner < 3; corner++) picked[to++] = corners[at + corner];
    at -= corners.length;
  }
  return picked;
}

const triangleCountOf = (runs: Surface['runs']): number => runs.reduce((sum, { length }) => sum + length / 3, 0);

/** For each triangle. */
function clearShares(corners: Uint32Array, uvs: Float32Array, isClear: IsClear): number[] {
  return Array.from({ length: corners.length / 3 }, (_, triangle) => {
    const [a, b, c] = [0, 1, 2].map((corner) => 2 * corners[3 * triangle + corner]);
    let [points, clear] = [0, 0];
    for (let toB = 1 / 3; toB < STEPS; toB++) {
      for (let toC = 1 / 3; toB + toC < STEPS; toC++, points++) {
        const u = uvs[a] + ((uvs[b] - uvs[a]) * toB + (uvs[c] - uvs[a]) * toC) / STEPS;
        const v = uvs[a + 1] + ((uvs[b + 1] - uvs[a + 1]) * toB + (uvs[c + 1] - uvs[a + 1]) * toC) / STEPS;
        clear += isClear(u, v);
      }
    }
    return clear / points;
  });
}

function isFlat(positions: Float32Array, corners: Uint32Array): boolean {
  const normals = faceNormals(positions, corners);
  const products = new Float64Array(9);
  for (let at = 0; at < normals.length; at += 3)
    for (let pair = 0; pair < 9; pair++)
      products[pair] += normals[at + (pair % 3)] * normals[at + Math.floor(pair / 3)];
  return Math.hypot(...products) ** 2 > FLAT_COSINE * (products[0] + products[4] + products[8]) ** 2;
}

/** Along the open edges. NaN for a closed surface. */
function outlineClearShare({ positions, uvs, runs }: Surface, isClear: IsClear): number {
  const triangles = everyFew(runs, 1);
  const sources = new LocalNumbers().renumber(triangles, triangles, positions.length / 3);
  const { openEdges } = analyseTopology({ positions: gather(positions, 3, sources), triangles });
  const meanOf = (value: (vertex: number) => number): number =>
    openEdges.reduce((sum, vertex) => sum + value(2 * sources[vertex]), 0) / openEdges.length;
  const [u, v] = [meanOf((at) => uvs[at]), meanOf((at) => uvs[at + 1])];
  return meanOf((at) => isClear(uvs[at] + INSET * (u - uvs[at]), uvs[at + 1] + INSET * (v - uvs[at + 1])));
}

/**
 * A cut-out's edge runs through most of its triangles, while nobody models a body only to hide its triangles whole. A
 * finely divided card does have hidden ones, but it is flat, or clear around its outline.
 */
export function isAlphaOpacity(map: TextureMap, clearCells: Uint8Array, surface: Surface): boolean {
  const [xu, xv, x0, yu, yv, y0] = uvMatrixOf(map);
  const cellOf = (place: number, axis: number): number =>
    Math.floor(CELLS * (map.clamp?.[axis] ? Math.max(0, Math.min(place, 0.999)) : place)) & (CELLS - 1);
  const isClear: IsClear = (u, v) => {
    const cell = cellOf(yu * u + yv * v + y0, 1) * CELLS + cellOf(xu * u + xv * v + x0, 0);
    return (clearCells[cell >> 3] >> (cell & 7)) & 1;
  };
  const { positions, uvs, runs } = surface;
  const corners = everyFew(runs, Math.ceil(triangleCountOf(runs) / MAX_SAMPLED_TRIANGLES) || 1);
  const shares = clearShares(corners, uvs, isClear);
  const hidden = shares.filter((share) => share === 1).length;
  const cut = shares.filter((share) => share > 0).length - hidden;
  if (hidden <= HIDDEN_SHARE * shares.length || cut >= CUT_SHARE * shares.length) return true;
  const visible = 1 - shares.reduce((sum, share) => sum + share) / shares.length;
  if (visible === 0) return false;
  if (isFlat(positions, corners)) return true;
  return 1 - outlineClearShare(surface, isClear) < Math.min(OUTLINE.visible, OUTLINE.ofInside * visible);
}
