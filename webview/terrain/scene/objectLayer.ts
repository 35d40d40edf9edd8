import { Box3, Group, type InstancedMesh, Matrix4, type Ray, Vector3 } from 'three';
import { TILE_SIZE } from '../../../src/homm5/terrain/terrain';
import type { DrawMesh } from '../../../src/mesh/draw/layout';
import { SUN } from '../../../src/homm5/ground/look';
import type { MapContent, PlacedObject } from '../../../src/homm5/viewer/messages';
import { boxOf } from '../../scene/meshBuffers';
import { ModelObject } from '../../scene/modelObject';
import { createLighting } from '../../scene/surfaceMaterial';
import type { TextureSet } from '../../scene/textureSet';
import { kindOf } from '../objectKinds';
import type { Land } from './land';
import { MarkerMaker } from './markers';

/** Models by the path of their document. Null where it gave nothing to draw. */
export interface ModelLibrary {
  meshes: Map<string, DrawMesh | null>;
  textures: TextureSet;
}

interface Placed {
  matrix: Matrix4;
  /** In the object's own space. */
  box: Box3;
}

function matrixOf({ position: [x, y, z], rotation }: PlacedObject, height: number, scale: number): Matrix4 {
  return new Matrix4()
    .makeRotationZ(rotation)
    .scale(new Vector3().setScalar(scale))
    .setPosition((x + 0.5) * TILE_SIZE, (y + 0.5) * TILE_SIZE, height + z);
}

/** One floor's objects: a model drawn once for all its copies where there is one, and a marker where not. */
export class ObjectLayer extends Group {
  private readonly lighting = createLighting(SUN);
  private readonly markerMaker = new MarkerMaker();
  private readonly models = new Map<DrawMesh, ModelObject>();
  private markers: InstancedMesh[] = [];
  /** By the object's index. */
  private readonly placed = new Map<number, Placed>();
  private shown?: { land: Land; content?: MapContent; library: ModelLibrary };

  /** Call again as the library fills: models that already stand are kept. */
  show(land: Land, content: MapContent | undefined, library: ModelLibrary): void {
    const isSame = this.shown?.land === land && this.shown.content === content && this.shown.library === library;
    const retired = [...this.markers, ...(isSame ? [] : this.models.values())];
    if (!isSame) this.models.clear();
    this.shown = { land, content, library };
    this.placed.clear();
    this.markers = content ? this.place(land, content, library) : [];
    for (const object of retired) object.dispose();
    this.clear();
    for (const object of [...this.markers, ...this.models.values()]) this.add(object);
  }

  /** Undefined for an object of the other floor. */
  boxOf(index: number): Box3 | undefined {
    const placed = this.placed.get(index);
    return placed?.box.clone().applyMatrix4(placed.matrix);
  }

  /** Of the objects whose box the ray enters within `reach`, the one whose middle it passes closest, for its size. */
  pick(ray: Ray, reach: number): number | undefined {
    let best: { index: number; miss: number } | undefined;
    for (const [index, { matrix, box }] of this.placed) {
      const local = ray.clone().applyMatrix4(matrix.clone().invert());
      const entry = local.intersectBox(box, new Vector3())?.applyMatrix4(matrix);
      if (!entry || entry.distanceTo(ray.origin) > reach) continue;
      const miss = ray.distanceToPoint(box.getCenter(new Vector3()).applyMatrix4(matrix));
      if (!best || miss < best.miss) best = { index, miss };
    }
    return best?.index;
  }

  private place(land: Land, content: MapContent, { meshes, textures }: ModelLibrary): InstancedMesh[] {
    const here = [...content.objects.entries()].filter(([, { floor }]) => floor === land.ground.floor);
    const centreOf = ({ position }: PlacedObject): { x: number; y: number } => ({
      x: position[0] + 0.5,
      y: position[1] + 0.5,
    });
    const byMesh = Map.groupBy(
      here,
      ([, { shared }]) => meshes.get(content.shared[shared]?.modelPath ?? '') ?? undefined,
    );
    for (const [mesh, group] of byMesh) {
      if (!mesh) continue;
      const matrices = group.map(([, object]) => {
        const height =
          object.type === 'AdvMapShip' ? land.surfaceAt(centreOf(object)) : land.heightAt(centreOf(object));
        return matrixOf(object, height, object.scale);
      });
      const model = this.models.get(mesh) ?? new ModelObject(mesh, textures, this.lighting, matrices);
      this.models.set(mesh, model);
      const box = model.bounds ? boxOf(model.bounds) : new Box3(new Vector3(-1, -1, 0), new Vector3(1, 1, 1));
      group.forEach(([index], copy) => this.placed.set(index, { matrix: matrices[copy], box }));
    }
    const markers = (byMesh.get(undefined) ?? []).map(([index, object]) => {
      const kind = kindOf(object, content);
      const matrix = matrixOf(object, land.surfaceAt(centreOf(object)), 1);
      this.placed.set(index, { matrix, box: this.markerMaker.geometry(kind.shape).boundingBox ?? new Box3() });
      return { kind, matrix };
    });
    return this.markerMaker.make(markers);
  }
}
