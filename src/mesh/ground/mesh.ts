// The ground as triangles. A tile between two tiers is split where its edges cross from one to the other, each part
// keeps its own corners' heights, and a vertical face joins them. A skirt closes the map's sides.
import type { Vec3 } from '../../asset/model';
import { heightRange, TILE_SIZE } from '../../asset/terrain';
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
    const [a, b] = [Math.min(from, to), Math.max(from, to)].map((vertex) => this.corner(vertex).position);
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
      this.normals.push(...this.gridNormals.subarray(vertex * 4, vertex * 4 + 4));
      this.traits.push(this.light[vertex * 4], this.light[vertex * 4 + 1], this.relief.flags.cells[vertex], 0);
    });
  }

  /** A vertical polygon under the line from `from` to `to`, counter-clockwise from outside. */
  face(kind: number, from: Point, to: Point, points: Point[]): void {
    let [normalX, normalY] = [0, 0];
    points.forEach(({ position: [x, y, z] }, index) => {
      const next = points[(index + 1) % points.length].position;
      normalX += (y - next[1]) * (z + next[2]);
      normalY += (z - next[2]) * (x + next[0]);
    });
    const scale = 127 / (Math.hypot(normalX, normalY) || 1);
    this.fan(points, ({ position, vertex }) => {
      const top = position[0] === from.position[0] && position[1] === from.position[1] ? from : to;
      const depth = Math.min(255, Math.abs(top.position[2] - position[2]) * 8);
      const [sun, sky] = kind === SKIRT ? [255, 255] : this.light.subarray(vertex * 4, vertex * 4 + 2);
      this.normals.push(normalX * scale, normalY * scale, 0, kind);
      this.traits.push(sun, sky, this.relief.flags.cells[vertex], depth);
    });
  }

  private fan(points: Point[], describe: (point: Point) => void): void {
    const first = this.relief.heights.cells.length + this.positions.length / 3;
    points.forEach((point, index) => {
      this.positions.push(...point.position);
      describe(point);
      if (index >= 2) this.triangles.push(first, first + index - 1, first + index);
    });
  }
}

/** @param isClosed Per edge, whether the tile across it is cut too, or is beyond the map. */
function addCutTile(builder: MeshBuilder, corners: number[], cut: number, isClosed: boolean[]): void {
  const parts: [Point[], Point[]] = [[], []];
  const steps: [low: Point, high: Point][] = [];
  corners.forEach((vertex, corner) => {
    const side = (cut >> corner) & 1;
    const [from, to] = [vertex, corners[(corner + 1) % 4]].map((end) => builder.corner(end));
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

/** @param cuts From `findCuts`. @param light From `bakeLight`. */
export function groundMesh(relief: Relief, cuts: Uint8Array, light: Uint8Array): GroundMesh {
  const { tilesX, tilesY, flags } = relief;
  const { width, cells: heights } = relief.heights;
  const gridNormals = bakeNormals(relief);
  const builder = new MeshBuilder(relief, gridNormals, light);
  const smooth = new Uint32Array(tilesX * tilesY * 6);
  let used = 0;
  for (let y = 0, tile = 0; y < tilesY; y++) {
    for (let x = 0; x < tilesX; x++, tile++) {
      const a = y * width + x;
      const [b, c, d] = [a + 1, a + width + 1, a + width];
      if (cuts[tile]) {
        const isClosed = [
          y === 0 || cuts[tile - tilesX] > 0,
          x === tilesX - 1 || cuts[tile + 1] > 0,
          y === tilesY - 1 || cuts[tile + tilesX] > 0,
          x === 0 || cuts[tile - 1] > 0,
        ];
        addCutTile(builder, [a, b, c, d], cuts[tile], isClosed);
        continue;
      }
      // The more level diagonal follows the contour, where the other would saw across it.
      const isAcLevel = Math.abs(heights[a] - heights[c]) <= Math.abs(heights[b] - heights[d]);
      smooth[used++] = a;
      smooth[used++] = b;
      smooth[used++] = isAcLevel ? c : d;
      smooth[used++] = isAcLevel ? a : b;
      smooth[used++] = c;
      smooth[used++] = d;
    }
  }
  const [lowest] = heightRange(relief);
  const bottom = lowest - 1 - Math.max(tilesX, tilesY) / 40;
  addSkirt(builder, relief, cuts, bottom);

  const vertexCount = heights.length + builder.positions.length / 3;
  const positions = new Float32Array(vertexCount * 3);
  const normals = new Int8Array(vertexCount * 4);
  const traits = new Uint8Array(vertexCount * 4);
  const triangles = new Uint32Array(used + builder.triangles.length);
  for (let vertex = 0; vertex < heights.length; vertex++) {
    positions[vertex * 3] = (vertex % width) * TILE_SIZE;
    positions[vertex * 3 + 1] = Math.floor(vertex / width) * TILE_SIZE;
    positions[vertex * 3 + 2] = heights[vertex];
    traits[vertex * 4] = light[vertex * 4];
    traits[vertex * 4 + 1] = light[vertex * 4 + 1];
    traits[vertex * 4 + 2] = flags.cells[vertex];
  }
  normals.set(gridNormals);
  triangles.set(smooth.subarray(0, used));
  positions.set(builder.positions, heights.length * 3);
  normals.set(builder.normals, heights.length * 4);
  traits.set(builder.traits, heights.length * 4);
  triangles.set(builder.triangles, used);
  return { positions, normals, traits, triangles };
}
