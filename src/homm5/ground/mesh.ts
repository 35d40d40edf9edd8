// The ground as triangles. A tile between two tiers is split where its edges cross from one to the other, each part
// keeps its own corners' heights, and a vertical face joins them. A skirt closes the map's sides.
import type { Vec3 } from '../../asset/model';
import { heightRange, TILE_SIZE } from '../terrain/terrain';
import type { Rect } from '../../asset/links';
import { cornersOf, forEachCell, tilesOf } from './grid';
import type { Baked } from './light';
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
    /** The vertices of the grid, which come first in the mesh. */
    private readonly gridCount: number,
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
    const first = this.gridCount + this.positions.length / 3;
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

function addSkirt(
  builder: MeshBuilder,
  { tilesX, tilesY }: Relief,
  cuts: Uint8Array,
  tiles: Rect,
  bottom: number,
): void {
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
  const [right, top] = [tiles.x + tiles.width, tiles.y + tiles.height];
  for (let { x } = tiles; x < right; x++) {
    if (tiles.y === 0) edge(x, x, x + 1);
    if (top === tilesY) edge((tilesY - 1) * tilesX + x, tilesY * width + x + 1, tilesY * width + x);
  }
  for (let { y } = tiles; y < top; y++) {
    if (tiles.x === 0) edge(y * tilesX, (y + 1) * width, y * width);
    if (right === tilesX) edge(y * tilesX + tilesX - 1, y * width + tilesX, (y + 1) * width + tilesX);
  }
}

function smoothTriangles({ tilesX, heights: { width, cells } }: Relief, cuts: Uint8Array, tiles: Rect): Uint32Array {
  const triangles = new Uint32Array(tiles.width * tiles.height * 6);
  let used = 0;
  for (let y = 0; y < tiles.height; y++) {
    for (let x = 0; x < tiles.width; x++) {
      if (cuts[(tiles.y + y) * tilesX + tiles.x + x]) continue;
      const a = y * (tiles.width + 1) + x;
      const b = a + 1;
      const c = b + tiles.width + 1;
      const d = c - 1;
      const at = (tiles.y + y) * width + tiles.x + x;
      // The more level diagonal follows the contour, where the other would saw across it.
      const isAcLevel = Math.abs(cells[at] - cells[at + width + 1]) <= Math.abs(cells[at + 1] - cells[at + width]);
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

function fillGridVertices({ heights, flags }: Relief, baked: Baked, corners: Rect, mesh: GroundMesh): void {
  const { positions, normals, traits } = mesh;
  for (let y = corners.y, at = 0; y < corners.y + corners.height; y++) {
    const first = y * heights.width + corners.x;
    normals.set(baked.normals.subarray(first * 4, (first + corners.width) * 4), at * 4);
    for (let x = corners.x, vertex = first; vertex < first + corners.width; x++, vertex++, at++) {
      positions[at * 3] = x * TILE_SIZE;
      positions[at * 3 + 1] = y * TILE_SIZE;
      positions[at * 3 + 2] = heights.cells[vertex];
      traits[at * 4] = baked.light[vertex * 4];
      traits[at * 4 + 1] = baked.light[vertex * 4 + 1];
      traits[at * 4 + 2] = flags.cells[vertex];
    }
  }
}

/** Where the skirt ends. On the surface there is room for a sea that is dug later. */
export function skirtBottom(relief: Relief): number {
  const lowest = Math.min(heightRange(relief)[0], relief.floor === 'surface' ? 0 : Infinity);
  return lowest - 1 - Math.max(relief.tilesX, relief.tilesY) / 40;
}

/** The meshes of neighbouring `tiles` meet exactly, so a map can be drawn in parts that are built again one by one. */
export function groundMesh(
  relief: Relief,
  baked: Baked,
  tiles = tilesOf(relief),
  bottom = skirtBottom(relief),
): GroundMesh {
  const { cuts } = baked;
  const corners = cornersOf(tiles);
  const gridCount = corners.width * corners.height;
  const builder = new MeshBuilder(relief, baked.normals, baked.light, gridCount);
  const smooth = smoothTriangles(relief, cuts, tiles);
  forEachCell(tiles, (x, y) => cuts[y * relief.tilesX + x] && addCutTile(builder, relief, cuts, y * relief.tilesX + x));
  addSkirt(builder, relief, cuts, tiles, bottom);

  const vertexCount = gridCount + builder.positions.length / 3;
  const mesh = {
    positions: new Float32Array(vertexCount * 3),
    normals: new Int8Array(vertexCount * 4),
    traits: new Uint8Array(vertexCount * 4),
    triangles: new Uint32Array(smooth.length + builder.triangles.length),
  };
  fillGridVertices(relief, baked, corners, mesh);
  mesh.triangles.set(smooth);
  mesh.positions.set(builder.positions, gridCount * 3);
  mesh.normals.set(builder.normals, gridCount * 4);
  mesh.traits.set(builder.traits, gridCount * 4);
  mesh.triangles.set(builder.triangles, smooth.length);
  return mesh;
}
