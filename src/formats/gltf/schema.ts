// The parts of glTF 2.0's JSON that Helio reads and writes, with the specification's defaults.
import * as z from 'zod';

const whole = z.int().nonnegative();
const name = z.string().catch('');
const number = z.number().min(-3.4e38).max(3.4e38);
const [vec2, vec3, vec4] = [
  z.tuple([number, number]),
  z.tuple([number, number, number]),
  z.tuple([number, number, number, number]),
];
const indexByName = z.record(z.string(), whole);
const componentType = z.literal([5120, 5121, 5122, 5123, 5125, 5126]);
const place = { bufferView: whole, byteOffset: whole.default(0) };

const listOf = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodDefault<z.ZodArray<z.ZodObject<Shape>>> =>
  z.array(z.object(shape)).default(() => []);

const transform = z.object({
  offset: vec2.optional(),
  scale: vec2.optional(),
  rotation: number.optional(),
  texCoord: whole.optional(),
});

const textureInfo = z
  .object({
    index: whole,
    texCoord: whole.default(0),
    scale: number.optional(),
    strength: number.optional(),
    extensions: z.object({ KHR_texture_transform: transform.optional() }).optional(),
  })
  .optional();

const material = {
  name,
  pbrMetallicRoughness: z
    .object({
      baseColorFactor: vec4.default([1, 1, 1, 1]),
      baseColorTexture: textureInfo,
      metallicFactor: number.default(1),
      roughnessFactor: number.default(1),
      metallicRoughnessTexture: textureInfo,
    })
    .prefault({}),
  normalTexture: textureInfo,
  occlusionTexture: textureInfo,
  emissiveTexture: textureInfo,
  emissiveFactor: vec3.default([0, 0, 0]),
  alphaMode: z.enum(['OPAQUE', 'MASK', 'BLEND']).default('OPAQUE'),
  alphaCutoff: number.optional(),
  doubleSided: z.boolean().default(false),
  extensions: z
    .object({
      KHR_materials_unlit: z.object({}).optional(),
      KHR_materials_emissive_strength: z.object({ emissiveStrength: number.optional() }).optional(),
      KHR_materials_pbrSpecularGlossiness: z
        .object({
          diffuseFactor: vec4.default([1, 1, 1, 1]),
          diffuseTexture: textureInfo,
          glossinessFactor: number.default(1),
          specularGlossinessTexture: textureInfo,
        })
        .optional(),
    })
    .optional(),
};

const meshopt = z
  .object({
    buffer: whole,
    byteOffset: whole.default(0),
    byteLength: whole,
    byteStride: whole.min(1).max(256),
    count: whole,
    mode: z.enum(['ATTRIBUTES', 'TRIANGLES', 'INDICES']),
    filter: z.enum(['NONE', 'OCTAHEDRAL', 'QUATERNION', 'EXPONENTIAL', 'COLOR']).default('NONE'),
  })
  .optional();

const imageSource = z.object({ source: whole.optional() }).optional();

export const gltfSchema = z.object({
  asset: z.object({ version: z.string(), generator: name }),
  extensionsUsed: z.array(z.string()).default([]),
  extensionsRequired: z.array(z.string()).default([]),
  scene: whole.optional(),
  scenes: listOf({ nodes: z.array(whole).default([]) }),
  nodes: listOf({
    name,
    children: z.array(whole).optional(),
    mesh: whole.optional(),
    skin: whole.optional(),
    matrix: z.array(number).length(16).optional(),
    translation: vec3.optional(),
    rotation: vec4.optional(),
    scale: vec3.optional(),
    weights: z.array(number).optional(),
    extensions: z.object({ EXT_mesh_gpu_instancing: z.object({ attributes: indexByName }).optional() }).optional(),
  }),
  meshes: listOf({
    name,
    weights: z.array(number).optional(),
    primitives: listOf({
      attributes: indexByName,
      indices: whole.optional(),
      material: whole.optional(),
      mode: whole.max(6).default(4),
      targets: z.array(indexByName).optional(),
      extensions: z
        .object({ KHR_draco_mesh_compression: z.object({ bufferView: whole, attributes: indexByName }).optional() })
        .optional(),
    }),
  }),
  skins: listOf({ joints: z.array(whole).min(1), inverseBindMatrices: whole.optional() }),
  animations: listOf({
    name,
    channels: listOf({ sampler: whole, target: z.object({ node: whole.optional(), path: z.string() }) }),
    samplers: listOf({
      input: whole,
      output: whole,
      interpolation: z.enum(['STEP', 'LINEAR', 'CUBICSPLINE']).default('LINEAR'),
    }),
  }),
  materials: listOf(material),
  textures: listOf({
    source: whole.optional(),
    sampler: whole.optional(),
    extensions: z
      .object({ EXT_texture_webp: imageSource, KHR_texture_basisu: imageSource, MSFT_texture_dds: imageSource })
      .optional(),
  }),
  samplers: listOf({ wrapS: whole.optional(), wrapT: whole.optional(), magFilter: whole.optional() }),
  images: listOf({ name, uri: z.string().optional(), bufferView: whole.optional(), mimeType: z.string().optional() }),
  accessors: listOf({
    ...place,
    bufferView: whole.optional(),
    componentType,
    normalized: z.boolean().optional(),
    count: whole,
    type: z.enum(['SCALAR', 'VEC2', 'VEC3', 'VEC4', 'MAT2', 'MAT3', 'MAT4']),
    sparse: z
      .object({ count: whole, indices: z.object({ ...place, componentType }), values: z.object(place) })
      .optional(),
  }),
  bufferViews: listOf({
    buffer: whole,
    byteOffset: whole.default(0),
    byteLength: whole,
    byteStride: whole.optional(),
    extensions: z.object({ EXT_meshopt_compression: meshopt, KHR_meshopt_compression: meshopt }).optional(),
  }),
  buffers: listOf({ uri: z.string().optional(), byteLength: whole }),
});

export type GltfJson = z.output<typeof gltfSchema>;
export type ListName = { [Key in keyof GltfJson]-?: GltfJson[Key] extends object[] ? Key : never }[keyof GltfJson];
export type Item<List extends ListName> = GltfJson[List][number];
export type MeshPrimitive = Item<'meshes'>['primitives'][number];
export type TextureInfo = NonNullable<z.output<typeof textureInfo>>;
