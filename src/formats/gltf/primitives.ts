// Decodes one primitive of a mesh, in the mesh's own space.
import { formatCount } from '../../asset/description';
import type { Bounds, Primitive } from '../../asset/model';
import { gather, LocalNumbers, sequence } from '../../mesh/arrays';
import { boundsOf } from '../../mesh/bounds';
import { srgbByteOf } from '../../mesh/colors';
import { type Accessors, toFloats } from './accessors';
import { type AccessorType, MODES, WIDTHS } from './constants';
import { DracoDecoder, type DracoMesh } from './draco';
import type { MeshPrimitive } from './schema';

export interface Geometry {
  primitive: Primitive;
  indices: Uint32Array;
  positions: Float32Array;
  bounds: Bounds;
  normals?: Float32Array;
  tangents?: Float32Array;
  uvs?: Float32Array;
  colors?: Uint8Array;
  joints?: Float32Array;
  weights?: Float32Array;
}

/** As a list of separate triangles, lines or points. */
function listOf(mode: number, indices: Uint32Array): Pick<Geometry, 'primitive' | 'indices'> {
  const { length } = indices;
  const made = (
    primitive: Primitive,
    count: number,
    source: (at: number) => number,
  ): Pick<Geometry, 'primitive' | 'indices'> => ({
    primitive,
    indices: new Uint32Array(Math.max(0, count)).map((_, at) => indices[source(at)]),
  });
  switch (mode) {
    case MODES.points:
      return { primitive: 'points', indices };
    case MODES.lines:
      return { primitive: 'lines', indices: indices.subarray(0, length - (length % 2)) };
    case MODES.lineLoop:
    case MODES.lineStrip:
      return made('lines', (mode === MODES.lineLoop ? length : length - 1) * 2, (at) => ((at + 1) >> 1) % length);
    case MODES.triangleStrip:
      return made('triangles', (length - 2) * 3, (at) => {
        const [triangle, corner] = [Math.floor(at / 3), at % 3];
        return triangle + (triangle % 2 === 1 && corner > 0 ? 3 - corner : corner);
      });
    case MODES.triangleFan:
      return made('triangles', (length - 2) * 3, (at) => (at % 3 === 2 ? 0 : Math.floor(at / 3) + 1 + (at % 3)));
    default:
      return { primitive: 'triangles', indices: indices.subarray(0, length - (length % 3)) };
  }
}

function colorsOf(linear: Float32Array, vertexCount: number): Uint8Array {
  const width = linear.length / vertexCount;
  const colors = new Uint8ClampedArray(vertexCount * 4).fill(255);
  for (let from = 0, to = 0; from < linear.length; from += width, to += 4) {
    for (let channel = 0; channel < 3; channel++) colors[to + channel] = srgbByteOf(linear[from + channel]);
    if (width === 4) colors[to + 3] = linear[from + 3] * 255;
  }
  return new Uint8Array(colors.buffer);
}

export class PrimitiveReader {
  private draco?: DracoDecoder;
  private readonly numbers = new LocalNumbers();
  /** How many primitives read each accessor of positions. */
  private readonly uses = new Map<number, number>();

  constructor(
    private readonly accessors: Accessors,
    private readonly uvSets: readonly number[],
  ) {
    for (const { primitives } of accessors.gltf.json.meshes)
      for (const { attributes } of primitives)
        this.uses.set(attributes.POSITION, (this.uses.get(attributes.POSITION) ?? 0) + 1);
  }

  /** With its morph targets at `morphWeights`. Undefined when it has nothing to draw. */
  read(json: MeshPrimitive, morphWeights: readonly number[]): Geometry | undefined {
    const { accessors } = this;
    const { gltf } = accessors;
    if (!('POSITION' in json.attributes)) return undefined;
    const packed = this.unpack(json);
    const storedCount = packed?.vertexCount ?? accessors.accessor(json.attributes.POSITION, json, 'VEC3').count;
    const listed = listOf(packed ? MODES.triangles : json.mode, this.indices(json, packed, storedCount));
    if (listed.indices.length === 0) return undefined;
    // Primitives that share their vertices each take only those that they use.
    const isShared = !packed && (this.uses.get(json.attributes.POSITION) ?? 0) > 1;
    const indices = isShared ? new Uint32Array(listed.indices.length) : listed.indices;
    const sources = isShared ? this.numbers.renumber(listed.indices, indices, storedCount) : undefined;

    const checked = (values: Float32Array | undefined, name: string, width: number): Float32Array => {
      if (values?.length !== storedCount * width)
        return gltf.fail(json, `has ${formatCount(storedCount)} positions, but not as many values of ${name}.`);
      if (sources) accessors.spend(sources.length * width * 4, json);
      return sources ? gather(values, width as 2 | 3 | 4, sources) : values;
    };
    const attribute = (name: string, ...types: AccessorType[]): Float32Array | undefined => {
      if (!(name in json.attributes)) return undefined;
      const accessor = accessors.accessor(json.attributes[name], json, ...types);
      const width = WIDTHS[accessor.type];
      const id = json.extensions?.KHR_draco_mesh_compression?.attributes[name];
      if (!packed || id === undefined)
        return checked(accessors.floats(json.attributes[name], json, ...types), name, width);
      accessors.spend(storedCount * width * 4, json);
      const values = packed.attribute(id, accessor.componentType, width);
      return checked(values && toFloats(values, accessor), name, width);
    };
    const morphed = (name: string): Float32Array | undefined => {
      let values = attribute(name, 'VEC3');
      json.targets?.forEach((target, index) => {
        if (!values || !morphWeights[index] || !(name in target)) return;
        const moves = checked(accessors.floats(target[name], target, 'VEC3'), name, 3);
        accessors.spend(values.byteLength, target);
        values = values.map((value, at) => value + moves[at] * morphWeights[index]);
      });
      return values;
    };

    const positions = morphed('POSITION') as Float32Array;
    const bounds = boundsOf(positions);
    const colors = attribute('COLOR_0', 'VEC3', 'VEC4');
    return {
      primitive: listed.primitive,
      indices,
      positions,
      bounds: bounds ?? gltf.fail(json, 'has positions that are not numbers.'),
      normals: morphed('NORMAL'),
      tangents: attribute('TANGENT', 'VEC4'),
      uvs: attribute(`TEXCOORD_${this.uvSets[json.material ?? -1] ?? 0}`, 'VEC2'),
      colors: colors && colorsOf(colors, positions.length / 3),
      joints: attribute('JOINTS_0', 'VEC4'),
      weights: attribute('WEIGHTS_0', 'VEC4'),
    };
  }

  private unpack(json: MeshPrimitive): DracoMesh | undefined {
    const packing = json.extensions?.KHR_draco_mesh_compression;
    if (!packing) return undefined;
    const mesh = (this.draco ??= new DracoDecoder()).decode(this.accessors.view(packing.bufferView, packing));
    return mesh ?? this.accessors.gltf.fail(json, 'has damaged Draco data. Export the model again.');
  }

  private indices(json: MeshPrimitive, packed: DracoMesh | undefined, vertexCount: number): Uint32Array {
    const { accessors } = this;
    const accessor = json.indices === undefined ? undefined : accessors.accessor(json.indices, json, 'SCALAR');
    // A strip or a fan has three times as many once it is a list.
    accessors.spend(
      packed ? packed.triangleCount * 12 : (accessor?.count ?? vertexCount) * (json.mode === MODES.triangles ? 4 : 12),
      json,
    );
    const stored = packed?.triangles() ?? (accessor ? accessors.values(accessor) : sequence(vertexCount));
    const indices = stored instanceof Uint32Array ? stored : new Uint32Array(stored);
    for (let at = 0; at < indices.length; at++)
      if (indices[at] >= vertexCount)
        accessors.gltf.fail(json, `uses vertex ${formatCount(indices[at])}, but has ${formatCount(vertexCount)}.`);
    return indices;
  }
}
