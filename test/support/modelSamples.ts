// Small valid glTF, PLY, STL and OFF files, for the tests and the fuzzer.
import { MeshoptEncoder } from 'meshoptimizer/encoder';
import { pngOf, RED } from './models';

type Values = Int8Array | Uint8Array | Int16Array | Uint16Array | Uint32Array | Float32Array;
const COMPONENT_TYPES = [Int8Array, Uint8Array, Int16Array, Uint16Array, undefined, Uint32Array, Float32Array];
const TYPES = ['', 'SCALAR', 'VEC2', 'VEC3', 'VEC4'];

const bytesOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView) => Buffer.from(buffer, byteOffset, byteLength);
const padded = (bytes: Buffer, fill = 0) => Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, fill)]);
const u32 = (...values: number[]) => bytesOf(Uint32Array.from(values));

/** Collects data for the JSON that refers to it. */
export class GltfDraft {
  readonly bufferViews: Record<string, unknown>[] = [];
  readonly accessors: Record<string, unknown>[] = [];
  bin = Buffer.alloc(0);

  view(values: ArrayBufferView, more = {}) {
    this.bufferViews.push({ buffer: 0, byteOffset: this.bin.length, byteLength: values.byteLength, ...more });
    this.bin = padded(Buffer.concat([this.bin, bytesOf(values)]));
    return this.bufferViews.length - 1;
  }

  add(numbers: Values | number[], width: number, more = {}) {
    const values = Array.isArray(numbers) ? Float32Array.from(numbers) : numbers;
    const componentType = 5120 + COMPONENT_TYPES.findIndex((type) => type && values instanceof type);
    const accessor = {
      bufferView: this.view(values),
      componentType,
      count: values.length / width,
      type: TYPES[width] ?? 'MAT4',
    };
    return this.accessors.push({ ...accessor, ...more }) - 1;
  }

  /** A mesh of the triangle (0, 0, 0), (1, 0, 0), (0, 1, 0). */
  triangle(attributes = {}, more = {}) {
    return {
      primitives: [
        {
          attributes: {
            POSITION: this.add([0, 0, 0, 1, 0, 0, 0, 1, 0], 3, { min: [0, 0, 0], max: [1, 1, 0] }),
            ...attributes,
          },
          ...more,
        },
      ],
    };
  }

  gltf(json: object, uri: string | undefined = `data:application/octet-stream;base64,${this.bin.toString('base64')}`) {
    const { bufferViews, accessors } = this;
    const buffers = [{ byteLength: this.bin.length, uri: uri || undefined }];
    return JSON.stringify({ asset: { version: '2.0' }, ...json, accessors, bufferViews, buffers }, null, uri ? 1 : 0);
  }

  glb(json: object) {
    const text = padded(Buffer.from(this.gltf(json, '')), 0x20);
    const chunks = Buffer.concat([
      u32(text.length),
      Buffer.from('JSON'),
      text,
      u32(this.bin.length),
      Buffer.from('BIN\0'),
      this.bin,
    ]);
    return new Uint8Array(Buffer.concat([Buffer.from('glTF'), u32(2, 12 + chunks.length), chunks]));
  }
}

const translation = (x: number, y: number) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, 0, 1];
const QUARTER_TURN = [0, 0, Math.SQRT1_2, Math.SQRT1_2];

/** A skinned, textured triangle under a turned and scaled armature, a sword in its hand, and a spinning sign. */
export function richGltf() {
  const draft = new GltfDraft();
  const skinned = {
    NORMAL: draft.add(Int8Array.of(0, 0, 127, 0, 0, 127, 0, 0, 127), 3, { normalized: true }),
    TEXCOORD_0: draft.add([0, 1, 1, 1, 0, 0], 2),
    COLOR_0: draft.add([1, 0, 0, 0, 1, 0, 0.214, 0.214, 1], 3),
    JOINTS_0: draft.add(Uint8Array.of(0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0), 4),
    WEIGHTS_0: draft.add([1, 0, 0, 0, 0.25, 0.75, 0, 0, 1, 0, 0, 0], 4),
  };
  const times = draft.add([0, 2], 1, { min: [0], max: [2] });
  const texture = {
    index: 0,
    extensions: { KHR_texture_transform: { offset: [0.25, 0], scale: [2, 1], rotation: 0.5 } },
  };
  const json = {
    extensionsUsed: ['KHR_texture_transform'],
    scene: 0,
    scenes: [{ nodes: [0, 3, 5] }],
    nodes: [
      { name: 'armature', children: [1], rotation: QUARTER_TURN, scale: [2, 2, 2], translation: [0, 0, 3] },
      { name: 'hip', children: [2] },
      { name: 'hand', children: [4], translation: [0, 1, 0] },
      { name: 'body', mesh: 0, skin: 0 },
      { name: 'sword', mesh: 1, translation: [1, 0, 0] },
      { name: 'post', children: [6], scale: [1, 3, 1] },
      { name: 'sign', mesh: 1, translation: [5, 0, 0] },
    ],
    meshes: [
      draft.triangle(skinned, { material: 0 }),
      draft.triangle({}, { indices: draft.add(Uint8Array.of(0, 1, 2), 1) }),
    ],
    skins: [{ joints: [1, 2], inverseBindMatrices: draft.add([...translation(0, 0), ...translation(0, -1)], 16) }],
    animations: [
      {
        name: 'wave',
        channels: [
          { sampler: 0, target: { node: 2, path: 'rotation' } },
          { sampler: 1, target: { node: 1, path: 'translation' } },
          { sampler: 0, target: { node: 6, path: 'rotation' } },
          { sampler: 2, target: { node: 1, path: 'scale' } },
        ],
        samplers: [
          { input: times, output: draft.add([0, 0, 0, 1, ...QUARTER_TURN], 4) },
          {
            input: times,
            output: draft.add([0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 2, 0, 1, 1, 1, 0, 0, 0], 3),
            interpolation: 'CUBICSPLINE',
          },
          { input: times, output: draft.add([1, 1, 1, 2, 2, 2], 3), interpolation: 'STEP' },
        ],
      },
    ],
    materials: [
      {
        name: 'steel',
        pbrMetallicRoughness: {
          baseColorFactor: [1, 0, 0, 0.5],
          baseColorTexture: texture,
          roughnessFactor: 0.25,
          metallicRoughnessTexture: texture,
        },
        normalTexture: { ...texture, scale: 0.5 },
        alphaMode: 'MASK',
        alphaCutoff: 0.25,
      },
    ],
    textures: [{ source: 0, sampler: 0 }],
    samplers: [{ wrapS: 33071, wrapT: 33648, magFilter: 9728 }],
    images: [{ name: '../my paint.png', mimeType: 'image/png', bufferView: draft.view(pngOf([RED])) }],
  };
  return { draft, json };
}

/** Sparse and meshopt-compressed positions, in a strip with two instances. */
export async function packedGlb() {
  await MeshoptEncoder.ready;
  const draft = new GltfDraft();
  const packed = MeshoptEncoder.encodeGltfBuffer(
    bytesOf(Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0, 9, 9, 9)),
    4,
    12,
    'ATTRIBUTES',
  );
  const compression = { buffer: 0, byteLength: packed.length, byteStride: 12, count: 4, mode: 'ATTRIBUTES' };
  const bufferView = draft.view(packed, { extensions: { EXT_meshopt_compression: compression } });
  const indices = { bufferView: draft.view(Uint8Array.of(3)), componentType: 5121 };
  const sparse = { count: 1, indices, values: { bufferView: draft.view(Float32Array.of(1, 1, 0)) } };
  const POSITION = draft.accessors.push({ bufferView, componentType: 5126, count: 4, type: 'VEC3', sparse }) - 1;
  const attributes = { TRANSLATION: draft.add([0, 0, 0, 0, 0, 2], 3), SCALE: draft.add([1, 1, 1, -1, 1, 1], 3) };
  return draft.glb({
    nodes: [{ mesh: 0, extensions: { EXT_mesh_gpu_instancing: { attributes } } }],
    meshes: [{ primitives: [{ attributes: { POSITION }, mode: 5 }] }],
  });
}

const PLY_HEADER = `comment An L of one concave face, and a triangle
element vertex 6
property float x
property float y
property double z
property uchar red
property uchar green
property uchar blue
property short quality
element face 2
property list uchar int vertex_indices
property list uchar float texcoord
element edge 1
property int vertex1
property ushort vertex2
end_header
`;
const L_CORNERS = [
  [2, 1],
  [1, 1],
  [1, 2],
  [0, 2],
  [0, 0],
  [2, 0],
];
/** Each row as pairs of a Buffer method's ending and a value. */
const PLY_ROWS: [string, number][][] = [
  ...L_CORNERS.map(([x, y], index): [string, number][] => [
    ['Float', x],
    ['Float', y],
    ['Double', 0.5],
    ['UInt8', 10 * index],
    ['UInt8', 0],
    ['UInt8', 255],
    ['Int16', -7],
  ]),
  ...[
    [0, 1, 2, 3, 4, 5],
    [0, 5, 4],
  ].map((face): [string, number][] => [
    ['UInt8', face.length],
    ...face.map((index): [string, number] => ['Int32', index]),
    ['UInt8', face.length * 2],
    ...face.flatMap((index) =>
      L_CORNERS[index].map((value): [string, number] => ['Float', value / (face.length === 3 ? 4 : 2)]),
    ),
  ]),
  [
    ['Int32', 0],
    ['UInt16', 3],
  ],
];

export const TEXT_PLY = `ply\nformat ascii 1.0\n${PLY_HEADER}${PLY_ROWS.map((row) => `${row.map(([, value]) => value).join(' ')}\n`).join('')}`;

export function binaryPly(order: 'LE' | 'BE') {
  const values = PLY_ROWS.flat().map(([type, value]) => {
    const bytes = Buffer.alloc(8);
    return bytes.subarray(0, bytes[`write${type}${type === 'UInt8' ? '' : order}` as 'writeFloatLE'](value));
  });
  return new Uint8Array(
    Buffer.concat([
      Buffer.from(`ply\nformat binary_${order === 'LE' ? 'little' : 'big'}_endian 1.0\n${PLY_HEADER}`),
      ...values,
    ]),
  );
}

const facet = (z: number) =>
  ` facet normal 0 0 0\n  outer loop\n   vertex 0 0 ${z}\n   vertex 1.0e+00 0 ${z}\n   vertex 0 1 ${z}\n  endloop\n endfacet\n`;
export const TEXT_STL = `solid part #1\n${facet(0)}endsolid part #1\nsolid\n${facet(2)}endsolid\n`;

/** The same two facets, with these attribute words. */
export function binaryStl(header = 'solid, but binary', attributes = [0, 0]) {
  const facets = [0, 2].flatMap((z, index) => [
    bytesOf(Float32Array.of(0, 0, 0, 0, 0, z, 1, 0, z, 0, 1, z)),
    bytesOf(Uint16Array.of(attributes[index])),
  ]);
  return new Uint8Array(Buffer.concat([Buffer.from(header.padEnd(80), 'latin1'), u32(2), ...facets]));
}

export const TEXT_OFF = `OFF\n# An L, a triangle and a line\n6 3 0\n${L_CORNERS.map(([x, y]) => `${x} ${y} 0.5\n`).join('')}\n6 0 1 2 3 4 5 255 0 0\n3 0 5 4 # plain\n2 0 3\n`;
