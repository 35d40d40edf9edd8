import {
  BufferAttribute,
  BufferGeometry,
  Color,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  MeshBasicMaterial,
  Vector3,
} from 'three';
import type { Vec3 } from '../../src/asset/model';
import { AXIS_COLORS, dots, HIGHLIGHT_COLOR, Overlay } from './overlays';
import type { SkinPose } from './skinPose';

const BONE_COLOR = '#8fb8ee';
const JOINT_COLOR = '#3f74c4';
/** Of the four sides, in turn. */
const SHADES = [1, 0.8, 0.6, 0.8];
const CORNERS_PER_BONE = 24;
/** As shares of the model's size. */
const MAX_THICKNESS = 0.011;
const AXIS_LENGTH = 0.09;

const dynamic = (corners: number): BufferGeometry =>
  new BufferGeometry()
    .setAttribute('position', new BufferAttribute(new Float32Array(corners * 3), 3))
    .setAttribute('color', new BufferAttribute(new Float32Array(corners * 3), 3));

/** Over everything else: a spike from each bone to each of its children, and the selected bone's own axes. */
export class BoneOverlay extends Overlay {
  constructor(
    private readonly pose: SkinPose,
    origin: Vec3,
    private readonly size: number,
    private readonly selected = -1,
  ) {
    const onTop = { vertexColors: true, depthTest: false, transparent: true };
    const spikes = new Mesh(dynamic(pose.skeleton.length * CORNERS_PER_BONE), new MeshBasicMaterial(onTop));
    const axes = new LineSegments(dynamic(selected < 0 ? 0 : 6), new LineBasicMaterial(onTop));
    super(origin, spikes, dots(new Float32Array(pose.skeleton.length * 3), JOINT_COLOR, 4), axes);
    this.children.forEach((child, order) => Object.assign(child, { renderOrder: 4 + order, frustumCulled: false }));
    pose.skeleton.forEach(({ parent }, bone) => {
      for (let corner = 0; corner < CORNERS_PER_BONE; corner++) {
        const { r, g, b } = new Color(parent === selected ? HIGHLIGHT_COLOR : BONE_COLOR).multiplyScalar(
          SHADES[Math.floor(corner / 6)],
        );
        spikes.geometry.attributes.color.setXYZ(bone * CORNERS_PER_BONE + corner, r, g, b);
      }
    });
    for (let end = 0; selected >= 0 && end < 6; end++)
      axes.geometry.attributes.color.setXYZ(end, ...(new Color(AXIS_COLORS[end >> 1]).toArray() as Vec3));
    this.follow();
  }

  /** Call it when the pose has changed. */
  follow(): void {
    const [spikes, joints, axes] = this.children.map((child) => (child as Mesh).geometry.attributes.position);
    const { skeleton, world } = this.pose;
    const places = world.map((matrix) => new Vector3().fromArray(matrix, 12).sub(this.position));
    skeleton.forEach(({ parent }, bone) => {
      places[bone].toArray(joints.array, bone * 3);
      if (parent < 0) return;
      const [from, to] = [places[parent], places[bone]];
      const along = to.clone().sub(from);
      const thickness = Math.min(along.length() * 0.1, this.size * MAX_THICKNESS);
      // Across the parent's own y or z, so that a twist shows.
      const [y, z] = [4, 8].map((at) => new Vector3().fromArray(world[parent], at).cross(along));
      const side = (y.lengthSq() > 4 * z.lengthSq() ? y : z).setLength(thickness);
      const other = along.clone().cross(side).setLength(thickness);
      const waist = from.clone().addScaledVector(along, 0.15);
      const ring = [side, other, side.clone().negate(), other.clone().negate()].map((offset) =>
        offset.clone().add(waist),
      );
      const corners = ring.flatMap((corner, at) => [to, corner, ring[(at + 1) % 4], from, ring[(at + 1) % 4], corner]);
      corners.forEach((corner, at) => corner.toArray(spikes.array, (bone * CORNERS_PER_BONE + at) * 3));
    });
    const { selected } = this;
    for (let end = 0; end < axes.count; end++) {
      const arm = new Vector3()
        .fromArray(world[selected], (end >> 1) * 4)
        .setLength((end & 1) * this.size * AXIS_LENGTH);
      arm.add(places[selected]).toArray(axes.array, end * 3);
    }
    for (const attribute of [spikes, joints, axes]) attribute.needsUpdate = true;
  }
}
