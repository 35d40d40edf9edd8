import { basename } from 'pathe';
import { countOf, formatCount } from '../../asset/description';
import type { Diagnostic } from '../../asset/diagnostics';
import type { Material, Model, ModelPart } from '../../asset/model';
import { bytesOf } from '../../io/rpc/arrays';
import { boundsOf } from '../../mesh/bounds';
import { unionOf } from '../../mesh/draw/layout';
import { ARRAYS, directionAt, type GeometryGroup, type GeometryMesh, SKIN_FIELDS, uvAt, VERTEX_FIELDS } from './parse';

/** What its documents say of a geometry file. */
export interface GeometryDetails {
  meshNames: string[];
  /** How many of each mesh's groups the game draws. */
  quantities?: number[];
  materials: Material[];
  modelPath?: string;
  skeletonPath?: string;
}

export const NO_DETAILS: GeometryDetails = { meshNames: [], materials: [] };

/** A stored normal this short has no direction, and is left to be computed. */
const MIN_NORMAL_LENGTH = 0.05;

type VertexArrays = Required<Pick<Model, 'positions' | 'normals' | 'uvs' | 'triangles'>> & Pick<Model, 'skin'>;

function copyGroup(
  group: GeometryGroup,
  stored: Float32Array,
  { positions, normals, uvs, skin, triangles }: VertexArrays,
): void {
  for (let index = 0; index < group.vertices.count; index++) {
    const vertex = group.firstVertex + index;
    const position = group.positionIndices.view.getUint16(index * 2, true);
    const at = index * ARRAYS.vertices.stride;
    const normal = directionAt(group.vertices.view, at + VERTEX_FIELDS.normal);
    const length = Math.sqrt(normal[0] ** 2 + normal[1] ** 2 + normal[2] ** 2);
    for (let axis = 0; axis < 3; axis++) {
      positions[vertex * 3 + axis] = stored[position * 3 + axis];
      normals[vertex * 3 + axis] = length < MIN_NORMAL_LENGTH ? 0 : normal[axis] / length;
    }
    uvs[vertex * 2] = uvAt(group.vertices.view, at + VERTEX_FIELDS.uv);
    uvs[vertex * 2 + 1] = uvAt(group.vertices.view, at + VERTEX_FIELDS.uv + 2);
    if (!skin || group.skin.count === 0) continue;
    const entry = position * ARRAYS.skin.stride;
    for (let slot = 0; slot < 4; slot++) {
      const weight = group.skin.view.getFloat32(entry + SKIN_FIELDS.weights + slot * 4, true);
      if (!(weight > 0)) continue; // Its bone index is garbage.
      skin.weights[vertex * 4 + slot] = Math.min(weight, 1);
      skin.bones[vertex * 4 + slot] = group.skin.view.getUint8(entry + SKIN_FIELDS.bones + slot);
    }
  }
  for (let corner = 0; corner < group.triangles.count * 3; corner++)
    triangles[group.firstTriangle * 3 + corner] = group.firstVertex + group.triangles.view.getUint16(corner * 2, true);
}

function positionsOf({ positions }: GeometryGroup, file: string, diagnostics: Diagnostic[]): Float32Array {
  const values = new Float32Array(new Uint8Array(bytesOf(positions.view)).buffer);
  const firstBad = values.findIndex((value) => !Number.isFinite(value));
  if (firstBad < 0) return values;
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
    ...(total('skin') > 0 && {
      skin: { bones: new Uint16Array(vertexCount * 4), weights: new Float32Array(vertexCount * 4) },
    }),
  };
  const stored = groups.map((group) => positionsOf(group, path, diagnostics));
  groups.forEach((group, index) => copyGroup(group, stored[index], arrays));

  const { materials, quantities, modelPath, skeletonPath } = details;
  const parts = partsOf(meshes, details);
  const undrawn = parts.filter((part) => part.undrawn).length;
  if (undrawn > 0) {
    const message = `MaterialQuantities leaves ${countOf(undrawn, 'group')} without a material, which the game does not draw.`;
    diagnostics.push({ severity: 'info', message });
  }
  const bonesUsed = new Set(arrays.skin?.bones.filter((_, slot) => arrays.skin!.weights[slot] > 0)).size;
  return {
    kind: 'mesh',
    upAxis: 'z',
    origin: [0, 0, 0],
    ...arrays,
    lines: new Uint32Array(),
    points: new Uint32Array(),
    parts,
    materials,
    bounds: unionOf(stored.map(boundsOf)),
    geometryPath: path,
    facts: [
      { label: 'Meshes', value: `${formatCount(meshes.length)}, in ${countOf(groups.length, 'group')}` },
      { label: 'Skin', value: arrays.skin ? countOf(bonesUsed, 'bone') : 'none' },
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
