// Puts a copy of each primitive where each of its nodes and instances has it, in one set of vertices.
import { Box3 } from 'three/src/math/Box3.js';
import { Matrix3 } from 'three/src/math/Matrix3.js';
import type { Matrix4 } from 'three/src/math/Matrix4.js';
import type { Bounds, Material, Model, ModelPart } from '../../asset/model';
import { originFor } from '../../mesh/bounds';
import { boundsOfPositions, CORNERS } from '../../mesh/draw/layout';
import { normalise, normaliseTangents } from '../../mesh/vertices';
import { checkModelSize } from '../faults';
import type { Accessors } from './accessors';
import type { SceneMaterials } from './materials';
import { type Geometry, PrimitiveReader } from './primitives';
import type { SceneNode } from './scene';
import type { MeshPrimitive } from './schema';
import { type Binding, SkeletonReader } from './skeleton';
import { matrixOf } from './transforms';

/** About what a part or an instance takes as objects. */
const OBJECT_BYTES = 400;

/** A primitive in one node. */
interface Placement {
  node: SceneNode;
  json: MeshPrimitive;
  geometry: Geometry;
  binding: Binding;
  /** One for each instance. */
  matrices: Matrix4[];
}

function instancesIn({ json }: SceneNode, accessors: Accessors): Matrix4[] | undefined {
  const attributes = json.extensions?.EXT_mesh_gpu_instancing?.attributes;
  const read = (name: string, width: 3 | 4): { count: number; at(index: number): Float32Array } | undefined => {
    if (!attributes || !(name in attributes)) return undefined;
    const values = accessors.finite(attributes[name], attributes, `VEC${width}`);
    return { count: values.length / width, at: (index) => values.subarray(index * width, (index + 1) * width) };
  };
  const [position, rotation, scale] = [read('TRANSLATION', 3), read('ROTATION', 4), read('SCALE', 3)];
  const count = (position ?? rotation ?? scale)?.count;
  if (count === undefined) return undefined;
  if ([rotation, scale].some((values) => values && values.count !== count))
    accessors.gltf.fail(json, 'has instance attributes of different lengths.');
  accessors.spend(count * OBJECT_BYTES, json);
  return Array.from({ length: count }, (_, index) =>
    matrixOf(position?.at(index), rotation?.at(index), scale?.at(index)),
  );
}

function placementsOf(
  nodes: readonly SceneNode[],
  accessors: Accessors,
  skeleton: SkeletonReader,
  uvSets: number[],
): Placement[] {
  const primitives = new PrimitiveReader(accessors, uvSets);
  const shared = new Map<MeshPrimitive, Geometry | undefined>();
  for (const node of nodes) if (node.mesh && node.json.skin !== undefined) skeleton.bind(node);
  return nodes.flatMap((node) => {
    const { mesh } = node;
    if (!mesh) return [];
    accessors.spend(mesh.primitives.length * OBJECT_BYTES, node.json);
    const binding = skeleton.bind(node);
    const matrices = instancesIn(node, accessors)?.map((instance) => instance.premultiply(binding.matrix)) ?? [
      binding.matrix,
    ];
    return mesh.primitives.flatMap((json) => {
      const { weights } = node.json;
      if (!weights && !shared.has(json)) shared.set(json, primitives.read(json, mesh.weights ?? []));
      const geometry = weights ? primitives.read(json, weights) : shared.get(json);
      return geometry && matrices.length > 0 ? [{ node, json, geometry, binding, matrices }] : [];
    });
  });
}

/** Near enough to choose an origin by. */
function roughBounds(placements: readonly Placement[]): Bounds | null {
  const [all, one] = [new Box3(), new Box3()];
  for (const { geometry, matrices } of placements)
    for (const matrix of matrices)
      all.union(one.setFromArray([...geometry.bounds.min, ...geometry.bounds.max]).applyMatrix4(matrix));
  return all.isEmpty() ? null : { min: all.min.toArray(), max: all.max.toArray() };
}

/** Writes x, y and z of each element of `source` through a 3 × 3 matrix, plus `shift`. False if one is not finite. */
function transform(
  source: Float32Array,
  target: Float32Array,
  width: 3 | 4,
  { elements }: Matrix3,
  shift: readonly number[] = [0, 0, 0],
): boolean {
  const [xx, xy, xz, yx, yy, yz, zx, zy, zz] = elements;
  const [dx, dy, dz] = shift;
  let sum = 0;
  for (let at = 0; at < source.length; at += width) {
    const x = source[at];
    const y = source[at + 1];
    const z = source[at + 2];
    target[at] = xx * x + yx * y + zx * z + dx;
    target[at + 1] = xy * x + yy * y + zy * z + dy;
    target[at + 2] = xz * x + yz * y + zz * z + dz;
    sum += target[at] + target[at + 1] + target[at + 2];
  }
  return Number.isFinite(sum);
}

/** Its arrays have their full size, and are yet to be filled. */
function emptyModel(placements: readonly Placement[], materials: Material[], accessors: Accessors): Model {
  const { gltf } = accessors;
  const counts = { vertices: 0, triangles: 0, lines: 0, points: 0 };
  for (const { geometry, matrices } of placements) {
    counts.vertices += (geometry.positions.length / 3) * matrices.length;
    counts[geometry.primitive] += geometry.indices.length * matrices.length;
  }
  const { vertices, triangles, lines, points } = counts;
  checkModelSize(vertices, triangles / 3 + lines / 2 + points, {});
  const has = (name: keyof Geometry): true | undefined =>
    placements.some(({ geometry }) => geometry[name]) || undefined;
  const isBound = placements.some(({ binding }) => binding.joints ?? binding.bone !== undefined) || undefined;
  // Tangents are kept only where none would have to be made, so that a cook makes all or none.
  const hasTangents =
    has('tangents') &&
    (placements.every(({ geometry, json }) => geometry.tangents ?? !materials[json.material ?? -1]?.maps.normal) ||
      undefined);
  const vertexBytes = [12, has('normals') && 12, has('uvs') && 8, has('colors') && 4, hasTangents && 16, isBound && 24];
  accessors.spend(
    vertexBytes.reduce((sum: number, bytes = 0) => sum + bytes * vertices, (triangles + lines + points) * 4),
    gltf.json.nodes,
  );
  const floats = (width: number): Float32Array => new Float32Array(vertices * width);
  return {
    kind: 'mesh',
    upAxis: 'y',
    positions: floats(3),
    origin: originFor(roughBounds(placements)),
    normals: has('normals') && floats(3),
    uvs: has('uvs') && floats(2),
    colors: has('colors') && new Uint8Array(vertices * 4).fill(255),
    tangents: hasTangents && floats(4),
    skin: isBound && { bones: new Uint16Array(vertices * 4), weights: floats(4) },
    triangles: new Uint32Array(triangles),
    lines: new Uint32Array(lines),
    points: new Uint32Array(points),
    // glTF asks for flat shading where there are no normals.
    smoothingGroups: placements.some(({ geometry }) => !geometry.normals && geometry.primitive === 'triangles')
      ? new Uint32Array(triangles / 3)
      : undefined,
    parts: [],
    materials,
    bounds: null,
  };
}

class Assembler {
  private vertexCount = 0;
  private readonly filled = { triangles: 0, lines: 0, points: 0 };

  constructor(
    private readonly model: Model,
    private readonly accessors: Accessors,
  ) {}

  add(placement: Placement): Pick<ModelPart, 'primitive' | 'first' | 'count'> {
    const { primitive, indices, positions } = placement.geometry;
    const start = this.filled[primitive];
    for (const matrix of placement.matrices) {
      const isMirrored = matrix.determinant() < 0;
      this.addVertices(placement, matrix, isMirrored);
      this.addSkin(placement);
      const { vertexCount } = this;
      const target = this.model[primitive].subarray(this.filled[primitive]);
      for (let at = 0; at < indices.length; at++) target[at] = indices[at] + vertexCount;
      // A mirror turns counter-clockwise into clockwise.
      for (let at = 0; isMirrored && primitive === 'triangles' && at < indices.length; at += 3) {
        target[at + 1] = indices[at + 2] + vertexCount;
        target[at + 2] = indices[at + 1] + vertexCount;
      }
      this.vertexCount += positions.length / 3;
      this.filled[primitive] += indices.length;
    }
    return {
      primitive,
      first: start / CORNERS[primitive],
      count: (this.filled[primitive] - start) / CORNERS[primitive],
    };
  }

  private addVertices({ geometry, json }: Placement, matrix: Matrix4, isMirrored: boolean): void {
    const { model, vertexCount: first } = this;
    const { positions, normals, tangents, uvs, colors } = geometry;
    const linear = new Matrix3().setFromMatrix4(matrix);
    const shift = model.origin.map((origin, axis) => matrix.elements[12 + axis] - origin);
    if (!transform(positions, model.positions.subarray(first * 3), 3, linear, shift))
      this.accessors.gltf.fail(json, 'has a position that is not a finite number.');
    if (normals && model.normals)
      transform(normals, model.normals.subarray(first * 3), 3, new Matrix3().getNormalMatrix(matrix));
    if (tangents && model.tangents) {
      const target = model.tangents.subarray(first * 4);
      transform(tangents, target, 4, linear);
      for (let at = 3; at < tangents.length; at += 4) target[at] = tangents[at] < 0 === isMirrored ? 1 : -1;
    }
    if (uvs) model.uvs?.set(uvs, first * 2);
    if (colors) model.colors?.set(colors, first * 4);
  }

  private addSkin({ geometry, binding, json }: Placement): void {
    const { skin } = this.model;
    const { joints, weights } = geometry;
    const [start, length] = [this.vertexCount * 4, (geometry.positions.length / 3) * 4];
    for (let at = 0; skin && at < length; at += 4) {
      if (binding.bone !== undefined) [skin.bones[start + at], skin.weights[start + at]] = [binding.bone, 1];
      if (!binding.joints || !joints || !weights) continue;
      let sum = 0;
      for (let slot = at; slot < at + 4; slot++) if (weights[slot] > 0) sum += weights[slot];
      for (let slot = at; slot < at + 4 && sum < Infinity; slot++) {
        if (!(weights[slot] > 0)) continue;
        skin.weights[start + slot] = weights[slot] / sum;
        skin.bones[start + slot] =
          binding.joints[joints[slot]] ??
          this.accessors.gltf.fail(json, `uses joint ${joints[slot]}, but its skin has ${binding.joints.length}.`);
      }
    }
  }
}

export function assembleScene(
  nodes: readonly SceneNode[],
  accessors: Accessors,
  { materials, uvSets }: SceneMaterials,
): Model {
  const skeleton = new SkeletonReader(accessors, nodes);
  const placements = placementsOf(nodes, accessors, skeleton, uvSets);
  const model = emptyModel(placements, materials, accessors);
  const assembler = new Assembler(model, accessors);
  const shown = nodes.filter(({ isShown }) => isShown);
  const numbers = new Map<SceneNode | undefined, number>(shown.map((node, index) => [node, index]));
  model.nodes = shown.map(({ name, parent }) => ({ name, parent: numbers.get(parent) ?? -1 }));
  model.parts = placements.map((placement) => {
    const { node, json } = placement;
    return {
      object: node.name,
      group: '',
      material: json.material ?? -1,
      ...assembler.add(placement),
      node: numbers.get(node),
    };
  });
  if (model.normals) normalise(model.normals);
  if (model.tangents) normaliseTangents(model.tangents);
  model.bounds = boundsOfPositions(model.positions, model.origin);
  if (skeleton.bones.length > 0) model.skeleton = skeleton.bones;
  if (accessors.gltf.json.animations.length > 0) model.clips = skeleton.clips();
  return model;
}
