import { Box3, type Camera, Group, Matrix4, type Ray, type ShaderMaterial, Vector3 } from 'three';
import type { Rect } from '../../../src/asset/links';
import type { Vec3 } from '../../../src/asset/model';
import { type Daylight, OWN_DAYLIGHT } from '../../../src/homm5/ground/look';
import { TILE_SIZE } from '../../../src/homm5/terrain/terrain';
import type { MapContent, PlacedObject } from '../../../src/homm5/viewer/messages';
import type { DrawMesh } from '../../../src/mesh/draw/layout';
import { environmentOf } from '../../scene/environment';
import { boxOf } from '../../scene/meshBuffers';
import { ModelObject } from '../../scene/modelObject';
import { createLighting } from '../../scene/surfaceMaterial';
import type { TextureSet } from '../../scene/textureSet';
import { kindOf, type MarkerShape } from '../objectKinds';
import type { Land } from './land';
import { markerMaterial, Markers } from './markers';
import type { DaylightUniforms } from './shading';

/** Models by the path of their document. Null where it gave nothing to draw. */
export interface ModelLibrary {
  meshes: Map<string, DrawMesh | null>;
  textures: TextureSet;
}

/** Objects by their numbers. Undefined takes one away. */
export type ObjectChanges = [index: number, object: PlacedObject | undefined][];

/** All the copies of one model, or all the markers of one shape. */
interface Batch {
  look: DrawMesh | MarkerShape;
  drawn: ModelObject | Markers;
  /** In an object's own space. */
  box: Box3;
  members: Set<Placed>;
}

interface Placed {
  object: PlacedObject;
  batch: Batch;
  /** Its place among the batch's instances. */
  slot: number;
  matrix: Matrix4;
  color: Vec3;
}

/** One floor's objects: a model drawn once for all its copies where there is one, and a marker where not. */
export class ObjectLayer extends Group {
  private readonly lighting = createLighting(OWN_DAYLIGHT.toSun);
  private readonly markerMaterial: ShaderMaterial;
  private readonly batches = new Map<Batch['look'], Batch>();
  private readonly placed = new Map<number, Placed>();
  private shown?: { land: Land; content?: MapContent; library: ModelLibrary };

  constructor(daylight: DaylightUniforms) {
    super();
    this.markerMaterial = markerMaterial(daylight);
  }

  /** Under our own light, models keep the model viewer's. */
  setDaylight(daylight: Daylight): void {
    const { keyLight, hasSunColors, sunColors } = this.lighting;
    keyLight.value.set(...daylight.toSun, 1);
    hasSunColors.value = daylight !== OWN_DAYLIGHT;
    [daylight.ambient, daylight.lit, daylight.shaded].forEach((color, index) => sunColors.value[index].set(...color));
  }

  /** Call again as the library fills: models that already stand are kept. */
  show(land: Land, content: MapContent | undefined, library: ModelLibrary): void {
    this.shown = { land, content, library };
    const gone = [...this.placed.keys()].map((index): ObjectChanges[0] => [index, undefined]);
    this.change([...new Map([...gone, ...(content?.objects.entries() ?? [])])]);
  }

  /** An object that only moves costs its own matrix, and one that comes or goes its batch. */
  change(changes: ObjectChanges): void {
    const { land, content, library } = this.shown!;
    const refilled = new Set<Batch>();
    for (const [index, object] of changes) {
      const old = this.placed.get(index);
      const isHere = content && object?.floor === land.ground.floor;
      const kind = isHere ? kindOf(object, content) : undefined;
      const mesh = isHere ? library.meshes.get(content.shared[object.shared]?.drawnPath ?? '') : undefined;
      const look = mesh ?? kind?.shape;
      if (old && object && old.batch.look === look && old.color.join() === kind?.color.join()) {
        this.seat(Object.assign(old, { object }));
        continue;
      }
      if (old?.batch.members.delete(old)) refilled.add(old.batch);
      this.placed.delete(index);
      if (!object || !look || !kind) continue;
      const batch = this.batchOf(look, library);
      const placed = { object, batch, slot: -1, matrix: this.matrixOf(object, batch), color: kind.color };
      this.placed.set(index, placed);
      batch.members.add(placed);
      refilled.add(batch);
    }
    for (const batch of refilled) this.refill(batch);
  }

  /** Puts the objects on ground that has changed at these vertices. */
  reseat({ x, y, width, height }: Rect): void {
    const isNear = (place: number, first: number, count: number): boolean => place > first - 2 && place < first + count;
    for (const placed of this.placed.values()) {
      const { position } = placed.object;
      if (isNear(position[0], x, width) && isNear(position[1], y, height)) this.seat(placed);
    }
  }

  /** Undefined for an object of the other floor. */
  boxOf(index: number): Box3 | undefined {
    const placed = this.placed.get(index);
    return placed?.batch.box.clone().applyMatrix4(placed.matrix);
  }

  /** Of the objects whose box the ray enters within `reach`, the one whose middle it passes closest. */
  pick(ray: Ray, reach: number): number | undefined {
    let best: { index: number; miss: number } | undefined;
    const [local, inverse, point] = [ray.clone(), new Matrix4(), new Vector3()];
    for (const [index, { matrix, batch }] of this.placed) {
      const entry = local.copy(ray).applyMatrix4(inverse.copy(matrix).invert()).intersectBox(batch.box, point);
      if (!entry || entry.applyMatrix4(matrix).distanceTo(ray.origin) > reach) continue;
      const miss = ray.distanceToPoint(batch.box.getCenter(point).applyMatrix4(matrix));
      if (!best || miss < best.miss) best = { index, miss };
    }
    return best?.index;
  }

  /** The objects that stand in a box of the camera's clip space. */
  within(box: Box3, camera: Camera): number[] {
    const foot = new Vector3();
    return [...this.placed].flatMap(([index, { matrix }]) =>
      box.containsPoint(foot.setFromMatrixPosition(matrix).project(camera)) ? index : [],
    );
  }

  private matrixOf({ type, position: [x, y, z], rotation, scale }: PlacedObject, { drawn }: Batch): Matrix4 {
    const { land } = this.shown!;
    const centre = { x: x + 0.5, y: y + 0.5 };
    const isMarker = drawn instanceof Markers;
    const height = isMarker || type === 'AdvMapShip' ? land.surfaceAt(centre) : land.heightAt(centre);
    return new Matrix4()
      .makeRotationZ(rotation)
      .scale(new Vector3().setScalar(isMarker ? 1 : scale))
      .setPosition(centre.x * TILE_SIZE, centre.y * TILE_SIZE, height + z);
  }

  private seat(placed: Placed): void {
    const matrix = this.matrixOf(placed.object, placed.batch);
    if (!matrix.equals(placed.matrix)) placed.batch.drawn.moveInstance(placed.slot, (placed.matrix = matrix));
  }

  private batchOf(look: Batch['look'], { textures }: ModelLibrary): Batch {
    const known = this.batches.get(look);
    if (known) return known;
    if (typeof look !== 'string') this.lighting.environment.value = environmentOf('studio');
    const drawn =
      typeof look === 'string'
        ? new Markers(look, this.markerMaterial)
        : new ModelObject(look, textures, this.lighting, []);
    const box = drawn instanceof Markers ? drawn.geometry.boundingBox : drawn.bounds && boxOf(drawn.bounds);
    const batch = {
      look,
      drawn,
      box: box ?? new Box3(new Vector3(-1, -1, 0), new Vector3(1, 1, 1)),
      members: new Set<Placed>(),
    };
    this.batches.set(look, batch);
    this.add(drawn);
    return batch;
  }

  private refill({ look, drawn, members }: Batch): void {
    const all = [...members];
    all.forEach((placed, slot) => (placed.slot = slot));
    if (all.length > 0)
      return drawn.setInstances(
        all.map(({ matrix }) => matrix),
        all.map(({ color }) => color),
      );
    drawn.removeFromParent().dispose();
    this.batches.delete(look);
  }
}
