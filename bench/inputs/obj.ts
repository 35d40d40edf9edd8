// Seeded OBJ files: bumpy tori, written in the ways that exporters write them.
import { writeFileSync } from 'node:fs';
import { basename } from 'pathe';
import { disk } from '../../src/io/disk';
import { writeFile } from '../../src/io/fileSystem';
import { cached } from '../suite';

export interface ObjStyle {
  quads?: boolean;
  relative?: boolean;
  /** Positions alone, with no vt or vn. */
  plain?: boolean;
  number?: (value: number) => string;
  lineEnd?: string;
  /** Faces between one `g` and `usemtl` and the next. */
  facesPerGroup?: number;
}

const TORUS_TRIANGLES = 150_000;
const MATERIAL_COUNT = 5000;

function seededRandom(seed: number): () => number {
  let state = seed;
  return () => (state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32;
}

/** The positions wrap around, the UVs have two seams and the normals one, so a corner's three indices differ. */
function* tori(triangleCount: number, style: ObjStyle, library: string): Generator<string> {
  const { number = (value) => value.toFixed(6), lineEnd = '\n', facesPerGroup } = style;
  const random = seededRandom(1);
  const line = (keyword: string, ...values: number[]) =>
    `${keyword} ${values.map((value) => number(value)).join(' ')}${lineEnd}`;
  const torusCount = Math.ceil(triangleCount / TORUS_TRIANGLES);
  const rings = Math.min(300, Math.ceil(Math.sqrt(triangleCount / 2)));
  const sides = Math.round(triangleCount / torusCount / rings / 2);
  const counts = [rings * sides, (rings + 1) * (sides + 1), (rings + 1) * sides];
  let faceCount = 0;
  yield `mtllib ${library}${lineEnd}`;
  for (let torus = 0; torus < torusCount; torus++) {
    const centre = [(torus % 5) * 14 - 28, random() * 10 - 5, Math.floor(torus / 5) * 14 - 21];
    const [positions, uvs, normals, faces] = [[], [], [], []] as string[][];
    for (let ring = 0; ring <= rings; ring++) {
      for (let side = 0; side <= sides; side++) {
        const [around, across] = [(2 * Math.PI * ring) / rings, (2 * Math.PI * side) / sides];
        const normal = [Math.cos(around) * Math.cos(across), Math.sin(across), Math.sin(around) * Math.cos(across)];
        const radius = 1.6 + 0.2 * Math.sin(7 * around) * Math.cos(5 * across) + 0.004 * random();
        const core = [4.5 * Math.cos(around), 0, 4.5 * Math.sin(around)];
        if (ring < rings && side < sides)
          positions.push(line('v', ...core.map((at, axis) => centre[axis] + at + radius * normal[axis])));
        if (style.plain) continue;
        uvs.push(line('vt', ring / rings, side / sides));
        if (side < sides) normals.push(line('vn', ...normal));
      }
    }
    const corner = (ring: number, side: number) =>
      [(ring % rings) * sides + (side % sides), ring * (sides + 1) + side, ring * sides + (side % sides)]
        .slice(0, style.plain ? 1 : 3)
        .map((index, attribute) => (style.relative ? index - counts[attribute] : torus * counts[attribute] + index + 1))
        .join('/');
    for (let cell = 0; cell < rings * sides; cell++) {
      const [ring, side] = [Math.floor(cell / sides), cell % sides];
      const [a, b, c, d] = [
        corner(ring, side),
        corner(ring, side + 1),
        corner(ring + 1, side + 1),
        corner(ring + 1, side),
      ];
      for (const face of style.quads ? [`${a} ${b} ${c} ${d}`] : [`${a} ${b} ${c}`, `${a} ${c} ${d}`]) {
        const group = facesPerGroup ? faceCount++ / facesPerGroup : cell === 0 && faces.length === 0 ? torus : 0.5;
        if (Number.isInteger(group))
          faces.push(`g part${group}${lineEnd}usemtl paint${group % MATERIAL_COUNT}${lineEnd}`);
        faces.push(`f ${face}${lineEnd}`);
      }
    }
    yield [`o torus${torus}${lineEnd}`, positions, uvs, normals, faces].flat().join('');
  }
}

export async function toriObj(name: string, triangleCount: number, style: ObjStyle = {}): Promise<string> {
  const materialCount = style.facesPerGroup ? MATERIAL_COUNT : 20;
  const library = await cached(`paints-${materialCount}.mtl`, (path) => {
    const random = seededRandom(2);
    const colour = () => [0, 1, 2].map(() => (0.2 + 0.7 * random()).toFixed(4)).join(' ');
    const materials = Array.from(
      { length: materialCount },
      (_, index) => `newmtl paint${index}\nKd ${colour()}\nNs 32\nillum 2\n`,
    );
    writeFileSync(path, materials.join('\n'));
  });
  return cached(`${name}.obj`, (path) => writeFile(disk, path, tori(triangleCount, style, basename(library))));
}

/** 3,000,000 triangles with v, vt and vn, in about 320 MB. */
export function largeObj(): Promise<string> {
  return toriObj('large', 3_000_000);
}
