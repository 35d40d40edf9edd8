// One skeleton for the whole scene. Its bones are the joints of every skin, and the nodes that a clip moves.
import { Matrix4 } from 'three/src/math/Matrix4.js';
import { Quaternion } from 'three/src/math/Quaternion.js';
import type { Bone, Clip, Curve, Track } from '../../asset/animation';
import { formatCount } from '../../asset/description';
import type { Vec3 } from '../../asset/model';
import type { Accessors } from './accessors';
import { CURVES, INTERPOLATIONS } from './constants';
import type { SceneNode } from './scene';
import type { Item } from './schema';
import { canBeFolded, type CurveName, folded, isClose, isIdentity, partsOf } from './transforms';

/** A vertex names its bones in 16 bits. */
const MAX_BONES = 65_535;

/** Where a mesh's vertices go in the model, and what moves them from there. */
export interface Binding {
  matrix: Matrix4;
  /** For a skinned mesh, the bone of each joint. */
  joints?: number[];
  /** For a rigid mesh, the bone that it follows. */
  bone?: number;
}

interface BoneNode {
  index: number;
  /** The still nodes between it and its parent bone, which are folded into its transform and its curves. */
  above?: Matrix4;
  /** It and its twins, one for each inverse bind matrix that meshes need. */
  bound: number[];
}

const isInvertible = (matrix: Matrix4): boolean => Math.abs(matrix.determinant()) > 1e-30;
const curveNameOf = (path: string): CurveName | undefined =>
  Object.hasOwn(CURVES, path) ? CURVES[path as keyof typeof CURVES] : undefined;

export class SkeletonReader {
  readonly bones: Bone[] = [];
  /** By the node's index in the file. */
  private readonly boneNodes = new Map<number, BoneNode>();
  /** For each node that is no bone: the nearest bone above it, and the way from there to the node. */
  private readonly anchors = new Map<SceneNode, { anchor?: SceneNode; way: Matrix4 }>();
  private readonly nodes = new Map<number, SceneNode>();
  private readonly skins = new Map<object, Binding>();

  constructor(
    private readonly accessors: Accessors,
    nodes: readonly SceneNode[],
  ) {
    const { gltf } = accessors;
    const joints = new Set(
      gltf.json.skins.flatMap((skin) => skin.joints.map((joint) => gltf.item('nodes', joint, skin))),
    );
    const channels = gltf.json.animations.flatMap((animation) => animation.channels);
    const moved = new Set(channels.flatMap(({ target }) => (curveNameOf(target.path) ? (target.node ?? []) : [])));
    for (const node of joints.size + moved.size > 0 ? nodes : []) {
      this.nodes.set(node.index, node);
      const { anchor, way } = this.anchorOf(node.parent);
      if (joints.has(node.json) || (moved.has(node.index) && node.isShown)) this.addNode(node, anchor, way);
      else this.anchors.set(node, { anchor, way: way.clone().multiply(node.local) });
    }
  }

  /** Bind every skinned node first, so that each joint itself gets its skin's matrix, and not a twin. */
  bind(node: SceneNode): Binding {
    if (node.json.skin !== undefined)
      return this.bindSkin(this.accessors.gltf.item('skins', node.json.skin, node.json));
    const { anchor, way } = this.anchorOf(node);
    if (!anchor) return { matrix: node.world };
    // What rests at a scale of zero could not grow again from there.
    if (!isInvertible(anchor.world)) return { matrix: way, bone: this.boneFor(anchor.index, new Matrix4()) };
    return { matrix: node.world, bone: this.boneFor(anchor.index, anchor.world.clone().invert()) };
  }

  clips(): Clip[] {
    const { accessors } = this;
    return accessors.gltf.json.animations.map((animation, index): Clip => {
      const tracks = new Map<number, Track>();
      let duration = 0;
      for (const channel of animation.channels) {
        const sampler =
          animation.samplers.at(channel.sampler) ??
          accessors.gltf.fail(channel, 'refers to a sampler that is not there.');
        const times = accessors.finite(sampler.input, sampler, 'SCALAR');
        duration = Math.max(duration, times.at(-1) ?? 0);
        const [name, bone] = [curveNameOf(channel.target.path), this.boneNodes.get(channel.target.node ?? -1)];
        if (name && bone && times.length > 0)
          tracks.set(bone.index, {
            ...tracks.get(bone.index),
            bone: bone.index,
            [name]: this.curve(sampler, times, name, bone),
          });
      }
      return { name: animation.name || `Clip ${index + 1}`, duration, tracks: [...tracks.values()] };
    });
  }

  private anchorOf(node?: SceneNode): { anchor?: SceneNode; way: Matrix4 } {
    return (
      (node && this.anchors.get(node)) ?? {
        anchor: node && this.boneNodes.has(node.index) ? node : undefined,
        way: new Matrix4(),
      }
    );
  }

  private addBone(name: string, parent: number, parts: Pick<Bone, CurveName>, inverseBind: Matrix4): number {
    const { gltf } = this.accessors;
    if (this.bones.length === MAX_BONES)
      gltf.fail(gltf.json.nodes, `has more than the limit of ${formatCount(MAX_BONES)} joints and moving nodes.`);
    return this.bones.push({ name, parent, ...parts, inverseBind: inverseBind.elements }) - 1;
  }

  private addNode(node: SceneNode, anchor: SceneNode | undefined, way: Matrix4): void {
    const { matrix, translation = [0, 0, 0] as Vec3, rotation = [0, 0, 0, 1], scale = [1, 1, 1] } = node.json;
    const parts = matrix
      ? partsOf(node.local)
      : { position: translation, rotation: new Quaternion().fromArray(rotation).normalize().toArray(), scale };
    let parent = this.boneNodes.get(anchor?.index ?? -1)?.index ?? -1;
    let above: Matrix4 | undefined;
    if (node.parent && !canBeFolded(way)) {
      const rows = way.clone().transpose().elements;
      const stretch = {
        ...partsOf(new Matrix4().copyPosition(way)),
        scale: [0, 1, 2, 4, 5, 6, 8, 9, 10].map((at) => rows[at]),
      };
      parent = this.addBone(node.parent.name, parent, stretch, node.parent.world.clone().invert());
    } else if (!way.equals(new Matrix4())) {
      above = way;
      for (const name of Object.values(CURVES)) Object.assign(parts, { [name]: folded(way, name, parts[name]) });
    }
    this.boneNodes.set(node.index, {
      index: this.addBone(node.name, parent, parts, node.world.clone().invert()),
      above,
      bound: [],
    });
  }

  /** A bone has one inverse bind matrix, so a node that needs another gets a twin: a child that sits where it does. */
  private boneFor(node: number, inverseBind: Matrix4): number {
    const { index, bound } = this.boneNodes.get(node) as BoneNode;
    const known = bound.find((bone) => isClose(this.bones[bone].inverseBind, inverseBind.elements));
    if (known !== undefined) return known;
    if (bound.length === 0) this.bones[index].inverseBind = inverseBind.elements;
    bound.push(
      bound.length === 0 ? index : this.addBone(this.bones[index].name, index, partsOf(new Matrix4()), inverseBind),
    );
    return bound[bound.length - 1];
  }

  /** A skinned mesh ignores its own node. It is put where its topmost joint takes it, so that it stands right unposed. */
  private bindSkin(skin: Item<'skins'>): Binding {
    const known = this.skins.get(skin);
    if (known) return known;
    const { accessors } = this;
    const { joints, inverseBindMatrices: stored } = skin;
    const values = stored === undefined ? undefined : accessors.finite(stored, skin, 'MAT4');
    if (values && values.length < joints.length * 16)
      accessors.gltf.fail(skin, 'has fewer inverse bind matrices than joints.');
    const inverseBinds = joints.map((_, joint) =>
      values ? new Matrix4().fromArray(values, joint * 16) : new Matrix4(),
    );
    const order = joints.map((node) => (this.boneNodes.get(node) as BoneNode).index);
    const top = order.indexOf(order.reduce((a, b) => Math.min(a, b)));
    const placed = (this.nodes.get(joints[top]) as SceneNode).world.clone().multiply(inverseBinds[top]);
    const matrix = isInvertible(placed) && !isIdentity(placed) ? placed : new Matrix4();
    const back = matrix.clone().invert();
    const binding = {
      matrix,
      joints: joints.map((node, joint) => this.boneFor(node, inverseBinds[joint].multiply(back))),
    };
    this.skins.set(skin, binding);
    return binding;
  }

  private curve(
    sampler: Item<'animations'>['samplers'][number],
    times: Float32Array,
    name: CurveName,
    { above }: BoneNode,
  ): Curve {
    const { accessors } = this;
    const isCubic = sampler.interpolation === 'CUBICSPLINE';
    const values = accessors.finite(sampler.output, sampler, name === 'rotation' ? 'VEC4' : 'VEC3');
    if (values.length !== times.length * (name === 'rotation' ? 4 : 3) * (isCubic ? 3 : 1))
      accessors.gltf.fail(sampler, `has ${formatCount(times.length)} times, but not as many values.`);
    if (times.some((time, key) => time < times[key - 1])) accessors.gltf.fail(sampler, 'has times that do not rise.');
    // Copies, so that a clip does not keep the whole file in memory.
    return {
      interpolation: INTERPOLATIONS[sampler.interpolation],
      times: times.slice(),
      values: new Float32Array(above ? folded(above, name, values, isCubic) : values),
    };
  }
}
