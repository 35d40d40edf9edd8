// Reads the rows of each element that has a place in a model, and passes over the others.
import { formatCount } from '../../asset/description';
import { AssetError, type Position } from '../../asset/diagnostics';
import { grown } from '../../mesh/arrays';
import { Polygons } from '../../mesh/polygons';
import { type Element, type Header, type Property, Type } from './header';
import type { Values } from './values';

type Target = Float32Array | Float64Array | Uint8ClampedArray;

/** Where a property's value goes: `target[row * width + column] = value * scale + shift`. */
interface Column {
  target: Target;
  width: number;
  column: number;
  scale: number;
  shift: number;
}

/** The names that writers give the parts of each attribute. */
const NAMES = {
  position: ['x y z'],
  normal: ['nx ny nz', 'normal_x normal_y normal_z'],
  uv: ['s t', 'u v', 'texture_u texture_v', 'texture_s texture_t'],
  color: ['red green blue', 'diffuse_red diffuse_green diffuse_blue', 'r g b'],
  /** A Gaussian splat's colour is the first coefficient of its spherical harmonics. */
  splatColor: ['f_dc_0 f_dc_1 f_dc_2'],
};
const FIRST_HARMONIC = 0.2820948;
const FLOAT32_MAX = 3.4028234e38;

/** What counts as full intensity. A float may count to 1 or to 255, which only all values together tell. */
const fullValue = ({ type }: Property): number => (type >= Type.Float32 ? 1 : type === Type.Uint16 ? 65_535 : 255);

function scalarsOf({ properties }: Element, spellings: string[]): Property[] | undefined {
  const named = (name: string): Property | undefined =>
    properties.find((each) => each.name === name && each.countType === undefined);
  return spellings
    .map((names) => names.split(' ').map(named))
    .find((found): found is Property[] => found.every(Boolean));
}

const listOf = ({ properties }: Element, ...names: string[]): Property | undefined =>
  properties.find(({ name, countType }) => countType !== undefined && names.includes(name));

export class ElementReader {
  readonly polygons: Polygons;
  /** Vertices without a finite position, which only a point cloud may have. */
  unseen?: { count: number; position: Position };
  private readonly columns = new Map<Property, Column>();
  private readonly lists = new Map<Property, (length: number, type: Type) => void>();
  /** What follows each row of an element, and the properties that it reads from `columns` of width 0. */
  private readonly afterRow = new Map<Element, (row: number) => void>();
  private readonly vertexCount: number;

  /** @param textureCount With a texture, colours are not read: MeshLab writes them whether they mean anything or not. */
  constructor(
    private readonly values: Values,
    private readonly header: Header,
    vertices: Element,
    private readonly textureCount: number,
  ) {
    this.vertexCount = vertices.count;
    const position = scalarsOf(vertices, NAMES.position);
    if (!position) throw new AssetError('The “vertex” element has no x, y and z properties.', { line: vertices.line });
    const isSingle = header.encoding !== 'ascii' && position.every(({ type }) => type === Type.Float32);
    this.polygons = new Polygons(
      this.route(position, new (isSingle ? Float32Array : Float64Array)(vertices.count * 3), 3),
    );
    this.planVertices(vertices);
    const element = (name: string): Element | undefined => header.elements.find((each) => each.name === name);
    for (const [name, plan] of Object.entries({
      face: this.planFaces,
      tristrips: this.planStrips,
      edge: this.planEdges,
    })) {
      const found = element(name);
      if (found) plan.call(this, found);
    }
  }

  /** As "element property". */
  get unread(): string[] {
    const isUnread = (property: Property): boolean => !this.columns.has(property) && !this.lists.has(property);
    return this.header.elements.flatMap(({ name, count, properties }) => {
      const names = properties.filter(isUnread).map((property) => property.name);
      return count > 0 && names.length > 0
        ? [`${name}: ${names.slice(0, 8).join(', ')}${names.length > 8 ? '…' : ''}`]
        : [];
    });
  }

  /** Its next rows, which are those from `first` up to `end`. */
  read(element: Element, first: number, end: number): void {
    const { values } = this;
    const steps = element.properties.map((property) => ({
      type: property.type,
      countType: property.countType,
      to: this.columns.get(property),
      list: this.lists.get(property),
    }));
    const afterRow = this.afterRow.get(element);
    for (let row = first; row < end; row++) {
      for (let step = 0; step < steps.length; step++) {
        const { type, countType, to, list } = steps[step];
        const value = values.next(countType ?? type);
        if (to) to.target[row * to.width + to.column] = value * to.scale + to.shift;
        if (countType === undefined) continue;
        if (value !== value >>> 0)
          throw new AssetError(`A list in the “${element.name}” element has the length ${value}.`, values.position);
        if (list) list(value, type);
        else for (let item = 0; item < value; item++) values.next(type);
      }
      afterRow?.(row);
    }
  }

  private route<T extends Target>(
    properties: Property[],
    target: T,
    width: number,
    scaleOf = (_: Property, _column: number): number => 1,
    shifts: number[] = [],
  ): T {
    properties.forEach((property, column) =>
      this.columns.set(property, {
        target,
        width,
        column,
        scale: scaleOf(property, column),
        shift: shifts[column] ?? 0,
      }),
    );
    return target;
  }

  /** With a `width` of 0, the colour of the row in hand. */
  private routeColors(element: Element, width: 0 | 4): Uint8Array | Float32Array | undefined {
    const [color, splat] = [scalarsOf(element, NAMES.color), scalarsOf(element, NAMES.splatColor)];
    const channels = color ? [...color, ...(scalarsOf(element, ['alpha']) ?? [])] : splat;
    if (this.textureCount > 0 || !channels) return undefined;
    const length = width ? element.count * 4 : 4;
    if (color && (width === 0 || fullValue(color[0]) === 1))
      return this.route(channels, new Float32Array(length).fill(NaN), width, (channel) => 1 / fullValue(channel));
    // A cloud of many millions is spared the floats.
    const bytes = new Uint8ClampedArray(length).fill(255);
    if (color) this.route(channels, bytes, width, (channel) => 255 / fullValue(channel));
    else this.route(channels, bytes, width, () => 255 * FIRST_HARMONIC, [127.5, 127.5, 127.5]);
    return new Uint8Array(bytes.buffer);
  }

  private planVertices(element: Element): void {
    const { polygons } = this;
    const [normal, uv] = [scalarsOf(element, NAMES.normal), scalarsOf(element, NAMES.uv)];
    polygons.normals = normal && this.route(normal, new Float32Array(element.count * 3), 3);
    // v runs up in the file.
    polygons.uvs = uv && this.route(uv, new Float32Array(element.count * 2), 2, (_, column) => 1 - 2 * column, [0, 1]);
    polygons.colors = this.routeColors(element, 4);
    const { coordinates } = polygons;
    this.afterRow.set(element, (row) => {
      const at = row * 3;
      if (Math.abs(coordinates[at]) + Math.abs(coordinates[at + 1]) + Math.abs(coordinates[at + 2]) <= FLOAT32_MAX)
        return;
      coordinates.fill(NaN, at, at + 3);
      (this.unseen ??= { count: 0, position: this.values.position }).count++;
    });
  }

  private vertex(index: number): number {
    if (index === index >>> 0 && index < this.vertexCount) return index;
    const message = `The “${this.values.element}” element uses vertex ${index}, but the file has ${formatCount(this.vertexCount)}, numbered from 0.`;
    throw new AssetError(message, this.values.position);
  }

  private planFaces(element: Element): void {
    const { polygons, values } = this;
    const { corners } = polygons;
    const [indices, texcoords] = [listOf(element, 'vertex_indices', 'vertex_index'), listOf(element, 'texcoord')];
    if (!indices && element.count > 0)
      throw new AssetError('The “face” element has no list named vertex_indices.', { line: element.line });
    if (!indices) return;
    let [size, first] = [0, 0];
    // Nearly all faces are triangles. Room that stays unused takes no memory.
    const expected = Math.min(element.count, values.room / 4);
    corners.data = grown(corners.data, Math.ceil(expected * 3));
    polygons.sizes.data = grown(polygons.sizes.data, Math.ceil(expected));
    this.lists.set(indices, (length, type) => {
      size = length;
      for (let corner = 0; corner < length; corner++) corners.push(this.vertex(values.next(type)));
    });
    if (texcoords) {
      let uvs = (polygons.cornerUvs = new Float32Array(64));
      this.lists.set(texcoords, (length, type) => {
        for (let at = first * 2; at < first * 2 + length; at++) {
          if (at >= uvs.length) uvs = polygons.cornerUvs = grown(uvs, at + 1);
          uvs[at] = at & 1 ? 1 - values.next(type) : values.next(type);
        }
      });
    }
    const color = polygons.colors ? undefined : this.routeColors(element, 0);
    const number = this.textureCount > 1 ? scalarsOf(element, ['texnumber']) : undefined;
    const texture = number && this.route(number, new Float64Array(1), 0);
    this.afterRow.set(element, () => {
      const isFace = polygons.endFace(size);
      first = corners.length;
      if (isFace && color) polygons.colorFace(color);
      if (isFace && texture) polygons.faceMaterials.push(texture[0] >>> 0 < this.textureCount ? texture[0] : 0);
    });
  }

  /** Strips of triangles, with -1 between one and the next. */
  private planStrips(element: Element): void {
    const { polygons, values } = this;
    const indices = listOf(element, 'vertex_indices', 'vertex_index');
    if (!indices) return;
    this.lists.set(indices, (length, type) => {
      for (let item = 0, run = 0, a = 0, b = 0; item < length; item++) {
        const index = values.next(type);
        run = index === -1 ? 0 : run + 1;
        if (run === 0) continue;
        const c = this.vertex(index);
        if (run >= 3) {
          polygons.corners.push(run % 2 ? a : b);
          polygons.corners.push(run % 2 ? b : a);
          polygons.corners.push(c);
          polygons.endFace(3);
        }
        [a, b] = [b, c];
      }
    });
  }

  private planEdges(element: Element): void {
    const ends = scalarsOf(element, ['vertex1 vertex2']);
    const pair = ends && this.route(ends, new Float64Array(2), 0);
    if (pair) this.afterRow.set(element, () => pair.forEach((index) => this.polygons.lines.push(this.vertex(index))));
  }
}
