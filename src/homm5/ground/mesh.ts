// The ground as triangles. A tile between two tiers is split where its edges cross from one to the other, each part
// keeps its own corners' heights, and a vertical face joins them. A skirt closes the map's sides.
import type { Vec3 } from '../../asset/model';
import { heightRange, TILE_SIZE } from '../terrain/terrain';
import { bakeNormals } from './light';
import { type Relief, tierOf } from './shape';

export interface GroundMesh {
  positions: Float32Array;
  /** x, y, z, then 0 on the ground, 127 on a cut face and -127 on the skirt. */
  normals: Int8Array;
  /** Sun, sky, ground flag, and on a face the depth below its top in eighths of a unit. */
  traits: Uint8Array;
  triangles: Uint32Array;
}

/** A place on the outline of a tile, with the grid vertex whose height and light it takes. */
interface Point {
  position: Vec3;
  vertex: number;
}

const CUT_FACE = 127;
const SKIRT = -127;
/** How far a break point may stray from the middle of its edge, so that a long cut is not ruled straight. */
const BREAK_SPREAD = 0.3;

class MeshBuilder {
  readonly positions: number[] = [];
  readonly normals: number[] = [];
  readonly traits: number[] = [];
  readonly triangles: number[] = [];

  constructor(
    private readonly relief: Relief,
    private readonly gridNormals: Int8Array,
    private readonly light: Uint8Array,
  ) {}

  corner(vertex: number): Point {
    const { width, cells } = this.relief.heights;
    return { position: [(vertex % width) * TILE_SIZE, Math.floor(vertex / width) * TILE_SIZE, cells[vertex]], vertex };
  }

  /** Where the edge steps, at the height of each of its ends. Both of the edge's tiles get the same place. */
  breakPoints(from: number, to: number): [Point, Point] | undefined {
    const { cells } = this.relief.flags;
    if (tierOf(cells[from]) === tierOf(cells[to])) return undefined;
    const a = this.corner(Math.min(from, to)).position;
    const b = this.corner(Math.max(from, to)).position;
    const along = 0.5 + BREAK_SPREAD * ((Math.imul(from + to, 0x9e3779b1) >>> 24) / 255 - 0.5);
    const at = (vertex: number): Point => ({
      position: [a[0] + (b[0] - a[0]) * along, a[1] + (b[1] - a[1]) * along, this.relief.heights.cells[vertex]],
      vertex,
    });
    return [at(from), at(to)];
  }

  /** A convex piece of ground, counter-clockwise. */
  ground(points: Point[]): void {
    this.fan(points, ({ vertex }) => {
      const at = vertex * 4;
      this.normals.push(this.gridNormals[at], this.gridNormals[at + 1], this.gridNormals[at + 2], 0);
      this.traits.push(this.light[at], this.light[at + 1], this.relief.flags.cells[vertex], 0);
    });
  }

  /** A vertical polygon under the line from `from` to `to`, counter-clockwise from outside. */
  face(kind: number, from: Point, to: Point, points: Point[]): void {
    let [normalX, normalY] = [0, 0];
    points.forEach(({ position }, index) => {
      const next = points[(index + 1) % points.length].position;
      normalX += (position[1] - next[1]) * (position[2] + next[2]);
      normalY += (position[2] - next[2]) * (position[0] + next[0]);
    });
    const scale = 127 / (Math.hypot(normalX, normalY) || 1);
    this.fan(points, ({ position, vertex }) => {
      const top = position[0] === from.position[0] && position[1] === from.position[1] ? from : to;
      const depth = Math.min(255, Math.abs(top.position[2] - position[2]) * 8);
      const sun = kind === SKIRT ? 255 : this.light[vertex * 4];
      const sky = kind === SKIRT ? 255 : this.light[vertex * 4 + 1];
      this.normals.push(normalX * scale, normalY * scale, 0, kind);
      this.traits.push(sun, sky, this.relief.flags.cells[top.vertex], depth);
    });
  }

  private fan(points: Point[], describe: (point: Point) => void): void {
    const first = this.relief.heights.cells.length + this.positions.length / 3;
    points.forEach((point, index) => {
      this.positions.push(point.position[0], point.position[1], point.position[2]);
      describe(point);
      if (index >= 2) this.triangles.push(first, first + index - 1, first + index);
    });
  }
}

function addCutTile(builder: MeshBuilder, { tilesX, tilesY }: Relief, cuts: Uint8Array, tile: number): void {
  const cut = cuts[tile];
  const column = tile % tilesX;
  const row = Math.floor(tile / tilesX);
  const corners = [tile + row, tile + row + 1, tile + row + tilesX + 2, tile + row + tilesX + 1];
  // Per edge, whether the tile across it is cut too, or is beyond the map.
  const isClosed = [
    row === 0 || cuts[tile - tilesX] > 0,
    column === tilesX - 1 || cuts[tile + 1] > 0,
    row === tilesY - 1 || cuts[tile + tilesX] > 0,
    column === 0 || cuts[tile - 1] > 0,
  ];
  const parts: [Point[], Point[]] = [[], []];
  const steps: [low: Point, high: Point][] = [];
  corners.forEach((vertex, corner) => {
    const side = (cut >> corner) & 1;
    const from = builder.corner(vertex);
    const to = builder.corner(corners[(corner + 1) % 4]);
    const breaks = builder.breakPoints(from.vertex, to.vertex);
    parts[side].push(from);
    if (!breaks) return;
    parts[side].push(breaks[0]);
    parts[1 - side].push(breaks[1]);
    steps[side] = side ? [breaks[1], breaks[0]] : breaks;
    if (isClosed[corner]) return;
    // A smooth neighbour runs straight from corner to corner, which leaves a sliver on each side of the step.
    const [start, end] = [from.position, to.position];
    const [x, y] = breaks[0].position;
    const z = start[2] + ((end[2] - start[2]) * Math.hypot(x - start[0], y - start[1])) / TILE_SIZE;
    [from, to].forEach((tip, index) => {
      const crossing: Point = { position: [x, y, z], vertex: tip.vertex };
      const outline = [tip, crossing, breaks[index]];
      builder.face(CUT_FACE, tip, breaks[index], index === 0 ? outline : outline.reverse());
    });
  });
  for (const part of parts) builder.ground(part);
  const [[footIn, topIn], [footOut, topOut]] = steps;
  builder.face(CUT_FACE, topOut, topIn, [topOut, footOut, footIn, topIn]);
}

function addSkirt(builder: MeshBuilder, { tilesX, tilesY }: Relief, cuts: Uint8Array, bottom: number): void {
  const width = tilesX + 1;
  const below = ({ position: [x, y], vertex }: Point): Point => ({ position: [x, y, bottom], vertex });
  const edge = (tile: number, from: number, to: number): void => {
    const breaks = cuts[tile] ? builder.breakPoints(from, to) : undefined;
    const outline = [builder.corner(from), ...(breaks ?? []), builder.corner(to)];
    for (let at = 0; at < outline.length; at += 2) {
      const [start, end] = outline.slice(at);
      builder.face(SKIRT, start, end, [start, below(start), below(end), end]);
    }
  };
  for (let x = 0; x < tilesX; x++) {
    edge(x, x, x + 1);
    edge((tilesY - 1) * tilesX + x, tilesY * width + x + 1, tilesY * width + x);
  }
  for (let y = 0; y < tilesY; y++) {
    edge(y * tilesX, (y + 1) * width, y * width);
    edge(y * tilesX + tilesX - 1, y * width + tilesX, (y + 1) * width + tilesX);
  }
}

function smoothTriangles({ tilesX, tilesY, heights: { width, cells } }: Relief, cuts: Uint8Array): Uint32Array {
  const triangles = new Uint32Array(cuts.length * 6);
  let used = 0;
  for (let y = 0; y < tilesY; y++) {
    for (let x = 0; x < tilesX; x++) {
      if (cuts[y * tilesX + x]) continue;
      const a = y * width + x;
      const b = a + 1;
      const c = b + width;
      const d = a + width;
      // The more level diagonal follows the contour, where the other would saw across it.
      const isAcLevel = Math.abs(cells[a] - cells[c]) <= Math.abs(cells[b] - cells[d]);
      triangles[used++] = a;
      triangles[used++] = b;
      triangles[used++] = isAcLevel ? c : d;
      triangles[used++] = isAcLevel ? a : b;
      triangles[used++] = c;
      triangles[used++] = d;
    }
  }
  return triangles.subarray(0, used);
}

function fillGridVertices(
  { heights, flags }: Relief,
  light: Uint8Array,
  positions: Float32Array,
  traits: Uint8Array,
): void {
  const { width, cells } = heights;
  for (let vertex = 0; vertex < cells.length; vertex++) {
    positions[vertex * 3] = (vertex % width) * TILE_SIZE;
    positions[vertex * 3 + 1] = Math.floor(vertex / width) * TILE_SIZE;
    positions[vertex * 3 + 2] = cells[vertex];
    traits[vertex * 4] = light[vertex * 4];
    traits[vertex * 4 + 1] = light[vertex * 4 + 1];
    traits[vertex * 4 + 2] = flags.cells[vertex];
  }
}

/** @param cuts From `findCuts`. @param light From `bakeLight`. */
export function groundMesh(relief: Relief, cuts: Uint8Array, light: Uint8Array): GroundMesh {
  const { tilesX, tilesY } = relief;
  const heights = relief.heights.cells;
  const gridNormals = bakeNormals(relief);
  const builder = new MeshBuilder(relief, gridNormals, light);
  const smooth = smoothTriangles(relief, cuts);
  for (let tile = 0; tile < cuts.length; tile++) if (cuts[tile]) addCutTile(builder, relief, cuts, tile);
  const [lowest] = heightRange(relief);
  const bottom = lowest - 1 - Math.max(tilesX, tilesY) / 40;
  addSkirt(builder, relief, cuts, bottom);

  const vertexCount = heights.length + builder.positions.length / 3;
  const positions = new Float32Array(vertexCount * 3);
  const normals = new Int8Array(vertexCount * 4);
  const traits = new Uint8Array(vertexCount * 4);
  const triangles = new Uint32Array(smooth.length + builder.triangles.length);
  fillGridVertices(relief, light, positions, traits);
  normals.set(gridNormals);
  triangles.set(smooth);
  positions.set(builder.positions, heights.length * 3);
  normals.set(builder.normals, heights.length * 4);
  traits.set(builder.traits, heights.length * 4);
  triangles.set(builder.triangles, smooth.length);
  return { positions, normals, traits, triangles };
}
