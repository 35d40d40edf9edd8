// The samples' models, y up, in HoMM5's world units: a tile is 2 wide.
import { BoxGeometry, type BufferGeometry, CylinderGeometry, IcosahedronGeometry, LatheGeometry, TorusGeometry, Vector2 } from 'three';
import { mergeGeometries, mergeVertices } from 'three/examples/jsm/utils/BufferGeometryUtils.js';
import { noise } from './noise';
import type { PaintName } from './paint';

export const PLAIN_COLORS = { iron: [58, 66, 78], lamp: [255, 222, 130] };

export interface Piece {
  name: string;
  material: PaintName | keyof typeof PLAIN_COLORS;
  geometry: BufferGeometry;
}

const lathe = (sides: number, ...profile: [radius: number, y: number][]) => new LatheGeometry(profile.map(([radius, y]) => new Vector2(radius, y)), sides);
const drum = (top: number, bottom: number, from: number, to: number, sides = 24) => new CylinderGeometry(top, bottom, to - from, sides).translate(0, (from + to) / 2, 0);

const around = (count: number, make: () => BufferGeometry) =>
  Array.from({ length: count }, (_, index) => make().rotateY((index / count) * 2 * Math.PI));

function faceted(geometry: BufferGeometry): BufferGeometry {
  const loose = geometry.index ? geometry.toNonIndexed() : geometry;
  loose.computeVertexNormals();
  return mergeVertices(loose);
}

function lump(radius: number, seed: number, detail = 1): BufferGeometry {
  const geometry = new IcosahedronGeometry(1, detail);
  const { position } = geometry.attributes;
  for (let vertex = 0; vertex < position.count; vertex++) {
    const [x, y, z] = [position.getX(vertex), position.getY(vertex), position.getZ(vertex)];
    const reach = radius * (0.72 + 0.56 * noise(x * 0.3 + y * 0.17, z * 0.3 - y * 0.11, 7, seed, 1));
    position.setXYZ(vertex, x * reach, y * reach, z * reach);
  }
  return faceted(geometry);
}

const piece = (name: string, material: Piece['material'], ...geometries: BufferGeometry[]): Piece => ({ name, material, geometry: mergeGeometries(geometries) });

function cottage(): Piece[] {
  const prism = (radius: number, length: number) => new CylinderGeometry(radius, radius, length, 3).rotateX(-Math.PI / 2).scale(1, 0.62, 1);
  const slope = (side: number) => new BoxGeometry(3.6, 0.1, 1.85).rotateX(side * 0.82).translate(0, 2.14, side * 0.62);
  return [
    piece('walls', 'plaster', new BoxGeometry(3.1, 2.1, 2.2).translate(0, 0.55, 0), faceted(prism(1.27, 3.1).rotateY(Math.PI / 2).translate(0, 1.99, 0))),
    piece('roof', 'roof', slope(1), slope(-1)),
    piece('chimney', 'rock', new BoxGeometry(0.42, 1.2, 0.42).translate(0.9, 2.6, -0.3)),
  ];
}

function lighthouse(): Piece[] {
  const rail = (y: number) => new TorusGeometry(1.42, 0.03, 4, 24).rotateX(Math.PI / 2).translate(0, y, 0);
  const boulders = Array.from({ length: 9 }, (_, index) =>
    lump(0.62 + 0.14 * (index % 3), index).scale(1, 0.62, 1).translate(2.05, 0.12, 0).rotateY(0.25 + index * 0.55 - Math.PI / 2 + 0.5),
  );
  return [
    piece('footing', 'rock', drum(1.85, 2.05, -0.3, 0.55), new BoxGeometry(1, 0.55, 0.9).translate(0, 0, 2.2), ...boulders),
    piece('tower', 'tower', new CylinderGeometry(0.92, 1.45, 6.2, 32, 1, true).rotateY(Math.PI / 2).translate(0, 3.65, 0)),
    piece('gallery', 'iron', drum(1.5, 0.92, 6.6, 6.95), drum(0.8, 0.8, 6.95, 7.35, 8), rail(7.25), rail(7.55), ...around(16, () => drum(0.025, 0.025, 6.95, 7.55, 4).translate(0, 0, 1.42))),
    piece('lantern', 'lamp', faceted(drum(0.72, 0.72, 7.35, 8.3, 8))),
    piece('frame', 'iron', ...around(8, () => drum(0.045, 0.045, 7.35, 8.3, 4).translate(0, 0, 0.74)), drum(0.015, 0.07, 9.1, 9.8, 6)),
    piece('dome', 'roof', lathe(16, [0, 8.3], [1.02, 8.3], [0.78, 8.62], [0.45, 8.95], [0, 9.2])),
  ];
}

export const SHAPES = {
  Lighthouse: lighthouse,
  Cottage: cottage,
  Pine: () => [
    piece('trunk', 'bark', drum(0.16, 0.24, -0.4, 1.2, 6)),
    piece('crown', 'needles', ...[0, 1, 2].map((tier) => faceted(drum(0, 1.25 - tier * 0.3, 0.8 + tier, 2.7 + tier * 0.85, 7).rotateY(tier)))),
  ],
  Oak: () => [
    piece('trunk', 'bark', drum(0.2, 0.34, -0.4, 1.8, 6)),
    piece('crown', 'leaves', lump(1.25, 1).translate(0, 2.5, 0), lump(0.85, 2).translate(0.9, 1.9, 0.2), lump(0.8, 3).translate(-0.7, 2, -0.5)),
  ],
  Boulder: () => [piece('boulder', 'rock', lump(0.95, 4).scale(1, 0.7, 0.85), lump(0.5, 5).translate(0.9, 0, 0.5))],
} satisfies Record<string, () => Piece[]>;

export type ShapeName = keyof typeof SHAPES;
