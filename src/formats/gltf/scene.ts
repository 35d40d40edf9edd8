// The node tree, with each node's place in the world.
import { Matrix4 } from 'three/src/math/Matrix4.js';
import { Quaternion } from 'three/src/math/Quaternion.js';
import { Vector3 } from 'three/src/math/Vector3.js';
import type { Gltf } from './document';
import type { Item } from './schema';

export interface SceneNode {
  json: Item<'nodes'>;
  /** In the file. */
  index: number;
  name: string;
  parent?: SceneNode;
  local: Matrix4;
  world: Matrix4;
  /** It is in the default scene. */
  isShown: boolean;
  mesh?: Item<'meshes'>;
}

export function matrixOf(
  position: ArrayLike<number> = [0, 0, 0],
  rotation: ArrayLike<number> = [0, 0, 0, 1],
  scale: ArrayLike<number> = [1, 1, 1],
): Matrix4 {
  const turn = new Quaternion(rotation[0], rotation[1], rotation[2], rotation[3]).normalize();
  return new Matrix4().compose(new Vector3().fromArray(position), turn, new Vector3().fromArray(scale));
}

/** What float32 and an exporter's arithmetic leave of a matrix. */
const TOLERANCE = 1e-5;

export const isClose = (a: readonly number[], b: readonly number[]): boolean =>
  a.every((value, at) => Math.abs(value - b[at]) <= TOLERANCE * Math.max(1, Math.abs(value)));

export const isIdentity = ({ elements }: Matrix4): boolean => isClose(elements, new Matrix4().elements);

/** Every node of the file, each after its parent. */
export function nodesOf(gltf: Gltf): SceneNode[] {
  const { nodes, scenes, scene = 0 } = gltf.json;
  const children = new Set<number>();
  for (const node of nodes) {
    for (const child of node.children ?? []) {
      const json = gltf.item('nodes', child, node);
      if (children.size === children.add(child).size) gltf.fail(json, 'is a child twice, but a node has one parent.');
    }
  }
  // A file without scenes is a library of objects, which are all shown.
  const shown = scenes.length > 0 ? gltf.item('scenes', scene, gltf.json) : undefined;
  const roots = shown && new Set(shown.nodes.map((index) => gltf.item('nodes', index, shown)));
  const ordered: SceneNode[] = [];
  const waiting: [number, SceneNode?][] = [...nodes.keys()]
    .filter((index) => !children.has(index))
    .reverse()
    .map((index) => [index]);
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const [index, parent] = next;
    const json = nodes[index];
    const local = json.matrix
      ? new Matrix4().fromArray(json.matrix)
      : matrixOf(json.translation, json.rotation, json.scale);
    const isShown = parent?.isShown || (roots?.has(json) ?? true);
    const mesh = isShown && json.mesh !== undefined ? gltf.item('meshes', json.mesh, json) : undefined;
    const name = json.name || mesh?.name || `Node ${index}`;
    const node = {
      json,
      index,
      name,
      parent,
      local,
      world: parent ? parent.world.clone().multiply(local) : local,
      isShown,
      mesh,
    };
    ordered.push(node);
    for (const child of json.children?.toReversed() ?? []) waiting.push([child, node]);
  }
  if (ordered.length < nodes.length) gltf.fail(nodes, 'has a node that is its own ancestor.');
  return ordered;
}
