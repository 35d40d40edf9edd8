import { basename } from 'pathe';
import { countOf, formatCount } from '../../asset/description';
import type { Diagnostic } from '../../asset/diagnostics';
import type { Material, Model, ModelPart, Skin } from '../../asset/model';
import { bytesOf } from '../../io/rpc/arrays';
import { boundsOf } from '../../mesh/bounds';
import { unionOf } from '../../mesh/draw/layout';
import type { ModelAnimation } from '../animation/read';
import {
  ARRAYS,
  type GeometryGroup,
  type GeometryMesh,
  type PackedArray,
  SKIN_FIELDS,
  UV_SCALE,
  VERTEX_FIELDS,
} from './parse';

/** What its documents say of a geometry file. */
export interface GeometryDetails {
  meshNames: string[];
  /** How many of each mesh's groups the game draws. */
  quantities?: number[];
  materials: Material[];
  modelPath?: string;
  skeletonPath?: string;
  animation?: ModelAnimation;
}

export const NO_DETAILS: GeometryDetails = { meshNames: [], materials: [] };

/** A stored normal this short, in steps of 1/127, has no direction, and is left to be computed. */
const MIN_NORMAL_LENGTH = 0.05 * 127;

type VertexArrays = Required<Pick<Model, 'positions' | 'normals' | 'uvs' | 'triangles'>>;

/** A copy, since an array may start at any byte of the file. */
const aligned = ({ view }: PackedArray): ArrayBuffer => bytesOf(view).slice().buffer;

function copyVertices(group: GeometryGroup, stored: Float32Array, { positions, normals, uvs }: VertexArrays): void {
  const { view, count } = group.vertices;
  const indices = group.positionIndices.view;
  for (let index = 0, vertex = group.firstVertex; index < count; index++, vertex++) {
    const from = indices.getUint16(index * 2, true) * 3;
    positions[vertex * 3] = stored[from];
    positions[vertex * 3 + 1] = stored[from + 1];
    positions[vertex * 3 + 2] = stored[from + 2];
    const at = index * ARRAYS.vertices.stride;
    uvs[vertex * 2] = view.getInt16(at + VERTEX_FIELDS.uv, true) / UV_SCALE;
    uvs[vertex * 2 + 1] = view.getInt16(at + VERTEX_FIELDS.uv + 2, true) / UV_SCALE;
    const packed = view.getUint32(at + VERTEX_FIELDS.normal, true);
    const x = ((packed >> 16) & 255) - 128;
    const y = ((packed >> 8) & 255) - 128;
    const z = (packed & 255) - 128;
    const length = Math.sqrt(x * x + y * y + z * z);
    if (length < MIN_NORMAL_LENGTH) continue;
    const scale = 1 / length;
    normals[vertex * 3] = x * scale;
    normals[vertex * 3 + 1] = y * scale;
    normals[vertex * 3 + 2] = z * scale;
  }
}

function copyTriangles(
  { triangles: { view, count }, firstTriangle, firstVertex }: GeometryGroup,
  triangles: Uint32Array,
): void {
  for (let from = 0, to = firstTriangle * 3, end = to + count * 3; to < end; from += 6, to += 3) {
    triangles[to] = firstVertex + view.getUint16(from, true);
    triangles[to + 1] = firstVertex + view.getUint16(from + 2, true);
    triangles[to + 2] = firstVertex + view.getUint16(from + 4, true);
  }
}

/** Marks the bones that have weight in `isUsed`. */
function copySkin(group: GeometryGroup, { bones, weights }: Skin, isUsed: Uint8Array): void {
  const { view } = group.skin;
  const indices = group.positionIndices.view;
  const { count } = group.vertices;
  const [{ stride }, { weights: weightsAt, bones: bonesAt }] = [ARRAYS.skin, SKIN_FIELDS];
  for (let index = 0, to = group.firstVertex * 4; index < count; index++, to += 4) {
    const entry = indices.getUint16(index * 2, true) * stride;
    for (let slot = 0; slot < 4; slot++) {
      const weight = view.getFloat32(entry + weightsAt + slot * 4, true);
      if (!(weight > 0)) continue; // Its bone index is garbage.
      const bone = view.getUint8(entry + bonesAt + slot);
      weights[to + slot] = weight < 1 ? weight : 1;
      bones[to + slot] = bone;
      isUsed[bone] = 1;
    }
  }
}

/** A group without skin follows one bone, where the skeleton has it. */
function skinOf(groups: GeometryGroup[], vertexCount: number, boneCount: number, isUsed: Uint8Array): Skin | undefined {
  const moving = groups.filter(({ skin, bone }) => skin.count > 0 || (bone >= 0 && bone < boneCount));
  if (moving.length === 0) return undefined;
  const skin = { bones: new Uint16Array(vertexCount * 4), weights: new Float32Array(vertexCount * 4) };
  for (const group of moving) {
    if (group.skin.count > 0) copySkin(group, skin, isUsed);
    for (let index = 0; group.skin.count === 0 && index < group.vertices.count; index++) {
      skin.bones[(group.firstVertex + index) * 4] = group.bone;
      skin.weights[(group.firstVertex + index) * 4] = 1;
    }
  }
  return skin;
}

function positionsOf({ positions }: GeometryGroup, file: string, diagnostics: Diagnostic[]): Float32Array {
  const values = new Float32Array(aligned(positions));
  let firstBad = 0;
  while (firstBad < values.length && Number.isFinite(values[firstBad])) firstBad++;
  if (firstBad === values.length) return values;
  const count = values.filter((value) => !Number.isFinite(value)).length;
  const message = `${countOf(count, 'coordinate is', 'coordinates are')} not a finite number, and drawn as 0.`;
  diagnostics.push({ severity: 'warning', message, file, offset: positions.offset + firstBad * 4 });
  return values.map((value) => (Number.isFinite(value) ? value : 0));
}

/** Group j of a mesh takes the material at j plus the quantities of the meshes before it. */
function partsOf(meshes: GeometryMesh[], { meshNames, quantities, materials }: GeometryDetails): ModelPart[] {
  let firstMaterial = 0;
  return meshes.flatMap((groups, mesh) => {
    const quantity = quantities ? (quantities.at(mesh) ?? 0) : groups.length;
    const parts = groups.map(({ firstTriangle, triangles }, group): ModelPart => ({
      object: meshNames.at(mesh) || `Mesh ${mesh}`,
      group: `Group ${group}`,
      material: Math.min(firstMaterial + group, materials.length - 1),
      primitive: 'triangles',
      first: firstTriangle,
      count: triangles.count,
      ...(group >= quantity && { undrawn: true }),
    }));
    firstMaterial += quantity;
    return parts.filter(({ count }) => count > 0);
  });
}

export function toModel(meshes: GeometryMesh[], path: string, diagnostics: Diagnostic[], details = NO_DETAILS): Model {
  const groups = meshes.flat();
  const total = (name: keyof typeof ARRAYS): number => groups.reduce((sum, group) => sum + group[name].count, 0);
  const vertexCount = total('vertices');
  const arrays: VertexArrays = {
    positions: new Float32Array(vertexCount * 3),
    normals: new Float32Array(vertexCount * 3),
    uvs: new Float32Array(vertexCount * 2),
    triangles: new Uint32Array(total('triangles') * 3),
  };
  const stored = groups.map((group) => positionsOf(group, path, diagnostics));
  groups.forEach((group, index) => copyVertices(group, stored[index], arrays));
  for (const group of groups) copyTriangles(group, arrays.triangles);

  const { materials, quantities, modelPath, skeletonPath } = details;
  let { animation } = details;
  const isUsed = new Uint8Array(256);
  const skin = skinOf(groups, vertexCount, animation?.skeleton?.length ?? 0, isUsed);
  if (animation?.skeleton && isUsed.lastIndexOf(1) >= animation.skeleton.length) {
    const bones = countOf(animation.skeleton.length, 'bone');
    const message = `The skin names bone ${isUsed.lastIndexOf(1)}, but the skeleton has ${bones}, so the model stays still.`;
    diagnostics.push({ severity: 'warning', message });
    animation = undefined;
  }
  const parts = partsOf(meshes, details);
  const undrawn = parts.filter((part) => part.undrawn).length;
  if (undrawn > 0) {
    const message = `MaterialQuantities leaves ${countOf(undrawn, 'group')} without a material, which the game does not draw.`;
    diagnostics.push({ severity: 'info', message });
  }
  const bonesUsed = skin ? isUsed.reduce((sum, one) => sum + one, 0) : 0;
  return {
    kind: 'mesh',
    upAxis: 'z',
    origin: [0, 0, 0],
    ...arrays,
    skin,
    ...animation,
    lines: new Uint32Array(),
    points: new Uint32Array(),
    parts,
    materials,
    bounds: unionOf(stored.map(boundsOf)),
    geometryPath: path,
    facts: [
      { label: 'Meshes', value: `${formatCount(meshes.length)}, in ${countOf(groups.length, 'group')}` },
      { label: 'Skin', value: bonesUsed > 0 ? countOf(bonesUsed, 'bone') : 'none' },
      ...(modelPath ? [{ label: 'Document', value: basename(modelPath) }] : []),
      { label: 'Geometry', value: basename(path) },
    ],
    data: {
      geometry: path,
      model: modelPath ?? null,
      skeleton: skeletonPath ?? null,
      groupsPerMesh: meshes.map(({ length }) => length),
      materialQuantities: quantities ?? null,
      positionCount: total('positions'),
      bonesUsed,
    },
  };
}
