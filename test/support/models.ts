import { encode } from 'fast-png';

/** Rows of RGBA pixels, top first. */
export const pngOf = (...rows: number[][][]) =>
  encode({ width: rows[0].length, height: rows.length, data: Uint8Array.from(rows.flat(2)), channels: 4 });

export const [RED, GREEN, BLUE, WHITE, BLACK, CLEAR] = [
  [255, 0, 0, 255],
  [0, 255, 0, 255],
  [0, 0, 255, 255],
  [255, 255, 255, 255],
  [0, 0, 0, 255],
  [0, 0, 0, 0],
];

/** 16 × 16, with these colours top left, top right, bottom left and bottom right. */
export const quartersPng = (...colors: number[][]) =>
  pngOf(...Array.from({ length: 16 }, (_, y) => Array.from({ length: 16 }, (_, x) => colors[(y >> 3) * 2 + (x >> 3)])));

/** OBJ lines for a unit square that faces +z, with its lower left corner at (x, y, z). */
export const square = (x = 0, y = 0, z = 0) =>
  `v ${x} ${y} ${z}\nv ${x + 1} ${y} ${z}\nv ${x + 1} ${y + 1} ${z}\nv ${x} ${y + 1} ${z}\n` +
  'vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf -4/-4 -3/-3 -2/-2 -1/-1\n';

/** `model.obj` and `model.mtl`: a row of squares, one for each material's lines. */
export const paintedSquares = (...materials: string[]) => ({
  'model.obj': `mtllib model.mtl\n${materials.map((_, index) => `o part${index}\nusemtl paint${index}\n${square(index)}`).join('')}`,
  'model.mtl': materials.map((lines, index) => `newmtl paint${index}\n${lines}\n`).join(''),
});

export const CUBE = `v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1
f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n`;

/** A wavy sheet of 2 × side² triangles that faces +z, with UVs. */
export function sheetObj(side: number) {
  const lines: string[] = [];
  for (let y = 0; y <= side; y++) {
    for (let x = 0; x <= side; x++) {
      const [u, v] = [x / side, y / side];
      lines.push(`v ${u.toFixed(5)} ${v.toFixed(5)} ${(Math.sin(u * 9) * Math.cos(v * 7) * 0.05).toFixed(5)}`);
      lines.push(`vt ${u.toFixed(5)} ${v.toFixed(5)}`);
      const corner = y * (side + 1) + x + 1;
      const quad = [corner - side - 2, corner - side - 1, corner, corner - 1];
      if (x > 0 && y > 0) lines.push(`f ${quad.map((index) => `${index}/${index}`).join(' ')}`);
    }
  }
  return `${lines.join('\n')}\n`;
}

/** How many vertices a first-in, first-out cache of 16 has to load. */
export function cacheMisses(triangles: ArrayLike<number>, vertexCount: number) {
  const loadedAt = new Int32Array(vertexCount).fill(-17);
  let misses = 0;
  for (let corner = 0; corner < triangles.length; corner++)
    if (misses - loadedAt[triangles[corner]] > 16) loadedAt[triangles[corner]] = misses++;
  return misses;
}
