import { countOf } from '../../asset/description';
import { AssetError } from '../../asset/diagnostics';
import type { Located, PicturePick, Region } from '../../asset/links';
import { numbersText } from '../../asset/model';
import { type Field, fieldChildren, type RecordNode, scalarsText } from '../../asset/records';
import type { Items, RecordRule, RecordTable } from '../container/rules';
import {
  ARRAYS,
  directionAt,
  type GeometryGroup,
  type GeometryMesh,
  readMeshLayout,
  uvAt,
  VERTEX_FIELDS,
} from './parse';

const GROUP = '/1/2/1/1';

/** Of a damaged file, none. Its records then have no regions. */
function layoutOf(bytes: Uint8Array): GeometryMesh[] {
  try {
    return readMeshLayout(bytes);
  } catch (error) {
    if (error instanceof AssetError) return [];
    throw error;
  }
}

const uvText = (view: DataView, at: number): string => numbersText([uvAt(view, at), uvAt(view, at + 2)]);
const directionText = (view: DataView, at: number): string => numbersText(directionAt(view, at));

function vertexFields(view: DataView): Field[] {
  return [
    { name: 'UV', type: 'i16', count: 2, value: uvText(view, VERTEX_FIELDS.uv) },
    { name: 'Second UV', type: 'i16', count: 2, value: uvText(view, VERTEX_FIELDS.secondUv) },
    { name: 'Normal', type: 'u8', count: 4, value: directionText(view, VERTEX_FIELDS.normal) },
    { name: 'Tangent', type: 'u8', count: 4, value: directionText(view, VERTEX_FIELDS.tangent) },
    { name: 'Binormal', type: 'u8', count: 4, value: directionText(view, VERTEX_FIELDS.binormal) },
  ];
}

const SKIN_LAYOUT: Field[] = [
  { name: 'Weights', type: 'f32', count: 4 },
  { name: 'Weights as bytes', type: 'u8', count: 4 },
  { name: 'Bones', type: 'u8', count: 4 },
];

/** A position has no place in the picture but that of the first render vertex that uses it. */
function firstUses({ positions, positionIndices }: GeometryGroup): Int32Array {
  const uses = new Int32Array(positions.count).fill(-1);
  for (let vertex = positionIndices.count - 1; vertex >= 0; vertex--)
    uses[positionIndices.view.getUint16(vertex * 2, true)] = vertex;
  return uses;
}

export function geometryTable(bytes: Uint8Array): RecordTable {
  const meshes = layoutOf(bytes);
  const groupAt = ([mesh, group]: Items): GeometryGroup | undefined => meshes.at(mesh)?.at(group);
  const triangles = (groups: (GeometryGroup | undefined)[] = []): Region | undefined => {
    const count = groups.reduce((sum, group) => sum + (group?.triangles.count ?? 0), 0);
    return groups[0] && count > 0 ? { kind: 'triangles', first: groups[0].firstTriangle, count } : undefined;
  };
  const vertices = (items: Items, first: number, count = 1): Region | undefined => {
    const group = groupAt(items);
    return group && first >= 0 && count > 0 ? { kind: 'vertices', first: group.firstVertex + first, count } : undefined;
  };
  const perVertex = {
    shape: 'array',
    region: (items: Items) => vertices(items, 0, groupAt(items)?.vertices.count),
  } as const;
  const perPosition = (
    name: string,
    stride: number,
    describe: (view: DataView, offset: number) => Pick<RecordNode, 'type' | 'value' | 'children'>,
  ): RecordRule => ({
    ...perVertex,
    name,
    stride,
    element(items) {
      const group = groupAt(items);
      let uses: Int32Array | undefined;
      return (index, view, offset) => ({
        name: `Position ${index}`,
        region: group && vertices(items, (uses ??= firstUses(group)).at(index) ?? -1),
        ...describe(view, offset),
      });
    },
  });
  const indexPerVertex = (name: string): RecordRule => ({
    ...perVertex,
    name,
    stride: 2,
    element: (items) => (index, view) => ({
      name: `Vertex ${index}`,
      type: 'u16',
      value: scalarsText(view, 0, 'u16'),
      region: vertices(items, index),
    }),
  });

  return {
    '/1/2': { name: 'Meshes', shape: 'list' },
    '/1/2/1': { name: ([mesh]) => `Mesh ${mesh}`, shape: 'list', region: ([mesh]) => triangles(meshes.at(mesh)) },
    '/1/3': { name: 'Unknown byte', shape: 'u8', unknown: true },
    [GROUP]: {
      name: (items) => `Group ${items[1]}`,
      shape: 'container',
      region: (items) => triangles([groupAt(items)]),
      value: (items) => groupAt(items) && countOf(groupAt(items)?.triangles.count ?? 0, 'triangle'),
    },
    [`${GROUP}/${ARRAYS.positions.tag}`]: perPosition('Positions', ARRAYS.positions.stride, (view) => ({
      type: 'f32[3]',
      value: scalarsText(view, 0, 'f32', 3),
    })),
    [`${GROUP}/${ARRAYS.vertices.tag}`]: {
      ...perVertex,
      name: 'Render vertices',
      stride: ARRAYS.vertices.stride,
      element: (items) => (index, view, offset) => ({
        name: `Vertex ${index}`,
        type: 'vertex',
        value: `UV ${uvText(view, VERTEX_FIELDS.uv)} · normal ${directionText(view, VERTEX_FIELDS.normal)}`,
        region: vertices(items, index),
        children: fieldChildren(view, offset, vertexFields(view)),
      }),
    },
    [`${GROUP}/${ARRAYS.skin.tag}`]: perPosition('Skin', ARRAYS.skin.stride, (view, offset) => ({
      type: 'skin',
      value: `bones ${scalarsText(view, 20, 'u8', 4)} · weights ${scalarsText(view, 0, 'f32', 4)}`,
      children: fieldChildren(view, offset, SKIN_LAYOUT),
    })),
    [`${GROUP}/${ARRAYS.positionIndices.tag}`]: indexPerVertex('Position of each vertex'),
    [`${GROUP}/6`]: indexPerVertex('First vertex at the same position'),
    [`${GROUP}/${ARRAYS.triangles.tag}`]: {
      name: 'Triangles',
      shape: 'array',
      stride: ARRAYS.triangles.stride,
      region: (items) => triangles([groupAt(items)]),
      element: (items) => (index, view) => ({
        name: `Triangle ${index}`,
        type: 'u16[3]',
        value: scalarsText(view, 0, 'u16', 3),
        region: groupAt(items) && { kind: 'triangles', first: groupAt(items)!.firstTriangle + index, count: 1 },
      }),
    },
    [`${GROUP}/8`]: { name: 'Unknown list', shape: 'list', unknown: true },
    [`${GROUP}/9`]: { name: 'Triangle count', shape: 'i32' },
    [`${GROUP}/10`]: { name: 'Unknown length', shape: 'f32', unknown: true },
    [`${GROUP}/11`]: { name: 'Unknown byte', shape: 'u8', unknown: true },
    [`${GROUP}/12`]: { name: 'Bone of an unskinned group', shape: 'i32' },
  };
}

export function locateTriangle(bytes: Uint8Array, pick: PicturePick): Located | undefined {
  if (pick.kind !== 'triangle' || pick.index < 0) return undefined;
  const size = ARRAYS.triangles.stride;
  const group = layoutOf(bytes)
    .flat()
    .find(({ firstTriangle, triangles }) => pick.index < firstTriangle + triangles.count);
  return group && { offset: group.triangles.offset + (pick.index - group.firstTriangle) * size, size };
}
