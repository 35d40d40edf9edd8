// The node tree, with each node's place in the world.
import { Matrix4 } from 'three/src/math/Matrix4.js';
import type { Gltf } from './document';
import type { Item } from './schema';
import { matrixOf } from './transforms';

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
