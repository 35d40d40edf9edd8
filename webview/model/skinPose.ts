import { Matrix4 } from 'three';
import type { Bone, Clip } from '../../src/asset/animation';
import type { Vec3 } from '../../src/asset/model';
import { boundsOfPositions, type DrawMesh } from '../../src/mesh/draw/layout';
import { skinMatrices, skinned, worldMatrices } from '../../src/mesh/pose';
import { createTable } from '../scene/partTable';

/** A point in a clip's own time. */
export interface Moment {
  clip: Clip;
  time: number;
}

/** A skeleton's present pose: as matrices for the vertex shader, and on request as vertices for picking and framing. */
export class SkinPose {
  readonly table;
  /** From each bone's space to the model's. */
  world: number[][] = [];
  private moment?: Moment;

  constructor(
    readonly skeleton: readonly Bone[],
    private readonly origin: Vec3,
  ) {
    this.table = createTable(skeleton.length);
  }

  /** Without a moment the mesh is as stored, and the bones stand where it was bound to them. False for no change. */
  set(moment?: Moment): boolean {
    const { skeleton, table } = this;
    if (this.world.length > 0 && moment?.clip === this.moment?.clip && moment?.time === this.moment?.time) return false;
    this.moment = moment;
    if (moment) {
      const { clip, time } = moment;
      this.world = worldMatrices(skeleton, clip, time);
      for (const matrix of this.world) clip.velocity?.forEach((speed, axis) => (matrix[12 + axis] -= speed * time));
      table.values.set(skinMatrices(skeleton, this.world, this.origin));
    } else {
      this.world = skeleton.map(({ inverseBind }) => new Matrix4().fromArray(inverseBind).invert().elements);
      skeleton.forEach((_, bone) => table.values.set(new Matrix4().elements, bone * 16));
    }
    table.texture.needsUpdate = true;
    return true;
  }

  /** The mesh where the GPU draws it. */
  applyTo(mesh: DrawMesh): DrawMesh {
    if (!mesh.skin) return mesh;
    const positions = skinned(mesh.positions, mesh.skin, this.table.values);
    const parts = mesh.parts.map((part) => {
      const own = positions.subarray(part.firstVertex * 3, (part.firstVertex + part.vertexCount) * 3);
      return { ...part, bounds: boundsOfPositions(own, mesh.origin) };
    });
    return { ...mesh, positions, parts };
  }
}
