import { Box3, Box3Helper, type LineBasicMaterial, Vector3 } from 'three';
import type { Rect } from '../../../src/asset/links';
import { type Grid, TILE_SIZE } from '../../../src/homm5/terrain/terrain';
import type { TextureSupport } from '../../../src/viewers/model/sceneMessages';
import type { Stage } from '../../scene/stage';
import { textureSupport } from '../../scene/textureSet';
import type { LoadedMap } from '../mapLoader';
import type { Heatmap } from '../heatmaps';
import { GroundObject } from './groundObject';
import type { Spot } from './land';
import { ObjectLayer } from './objectLayer';
import { ObjectShadows } from './objectShadows';

/** What the user has switched on. A field keeps its identity until it changes. */
export interface Display {
  heatmap?: Heatmap;
  tints?: Grid<Uint8Array>;
  showsGrid: boolean;
  showsObjects: boolean;
  highlight?: Rect;
  selected?: number;
}

type Pointer = { clientX: number; clientY: number };

/** A framed object gets at least this much ground around it, in world units. */
const FRAMED_SURROUNDINGS = 7 * TILE_SIZE;
const SELECTION_COLOR = 0xffa21a;

/** Keeps the scene in step with the map and the display, uploading and drawing only when one of them differs. */
export class MapScene {
  private readonly ground = new GroundObject();
  private readonly objects = new ObjectLayer();
  private readonly selectionBox = new Box3Helper(new Box3(), SELECTION_COLOR);
  private readonly shadows = new ObjectShadows();
  private shadowsAreStale = false;
  private map?: LoadedMap;
  private modelCount = 0;
  private display?: Display;
  private cursorKey = '';

  constructor(private readonly stage: Stage) {
    Object.assign(this.selectionBox.material as LineBasicMaterial, { depthTest: false, transparent: true });
    this.selectionBox.renderOrder = 1;
    // The driver compiles the shaders while the worker reads the file.
    stage.renderer.compile(this.ground, stage.orbit.camera, stage.scene);
    stage.gl.flush();
    stage.on('frame', () => this.refreshShadows());
    stage.canvas.addEventListener('webglcontextrestored', () => (this.shadowsAreStale = true));
  }

  get textureSupport(): TextureSupport {
    return textureSupport(this.stage.renderer);
  }

  /** Resolves once the frame is drawn, if one is needed. */
  update(map: LoadedMap, display: Display): Promise<void> {
    const hasNewMap = this.setMap(map);
    const before = this.display;
    const differs = (key: keyof Display): boolean => !before || before[key] !== display[key];
    const keys = Object.keys(display) as (keyof Display)[];
    if (!hasNewMap && !keys.some(differs)) return Promise.resolve();

    this.display = display;
    if (differs('heatmap')) this.ground.setHeatmap(display.heatmap);
    if (differs('tints')) this.ground.setTints(display.tints);
    if (differs('showsObjects')) this.shadowsAreStale = true;
    this.ground.setGrid(display.showsGrid);
    this.ground.setOutline('highlight', display.highlight);
    this.objects.visible = display.showsObjects;
    const box = display.selected === undefined ? undefined : this.objects.boxOf(display.selected);
    this.selectionBox.visible = box !== undefined;
    if (box) this.selectionBox.box.copy(box);
    return this.stage.requestFrame();
  }

  spotAt(pointer: Pointer): (Spot & { distance: number }) | undefined {
    return this.map?.land.hit(this.stage.orbit.rayAt(pointer), this.ground.showsSea);
  }

  objectAt(pointer: Pointer): number | undefined {
    if (!this.objects.visible) return undefined;
    return this.objects.pick(this.stage.orbit.rayAt(pointer), this.spotAt(pointer)?.distance ?? Infinity);
  }

  outlineTile(spot: Spot | undefined): void {
    const tile = spot && { x: Math.floor(spot.x), y: Math.floor(spot.y), width: 1, height: 1 };
    const key = tile ? `${tile.x} ${tile.y}` : '';
    if (key === this.cursorKey) return;
    this.cursorKey = key;
    this.ground.setOutline('cursor', tile);
    void this.stage.requestFrame();
  }

  frameObject(index: number): void {
    const box = this.objects.boxOf(index)?.expandByVector(new Vector3(FRAMED_SURROUNDINGS, FRAMED_SURROUNDINGS, 0));
    if (box) this.stage.orbit.frame({ min: box.min.toArray(), max: box.max.toArray() });
  }

  /** Gives whether anything changed. */
  private setMap(map: LoadedMap): boolean {
    const { land, detail, content, library } = map;
    const before = this.map;
    const hasNewLand = before?.land !== land;
    const hasNewTextures = hasNewLand || before.detail?.textures !== detail?.textures;
    const hasFirstDetail = detail !== undefined && !before?.detail;
    const hasNewObjects =
      hasNewLand || before.content !== content || before.library !== library || this.modelCount !== library.meshes.size;
    this.map = map;
    this.modelCount = library.meshes.size;
    if (!before) this.stage.scene.add(this.ground, this.objects, this.selectionBox);
    if (hasNewLand) {
      this.ground.setLand(land);
      this.stage.orbit.setSubject(land.bounds, 'z');
      this.raiseCamera(before, map);
    }
    if (hasFirstDetail) this.ground.addGrain();
    if (hasNewTextures) this.ground.setTextures(detail?.textures);
    if (hasNewObjects) this.objects.show(land, content, library);
    this.shadowsAreStale ||= hasNewObjects;
    return hasFirstDetail || hasNewTextures || hasNewObjects;
  }

  /** Caves lie higher than the surface in the file, so the camera rises with them to keep the same place in view. */
  private raiseCamera(before: LoadedMap | undefined, { land }: LoadedMap): void {
    if (!before || before.land.ground.floor === land.ground.floor) return;
    const { orbit } = this.stage;
    if (orbit.isOrthographic) return;
    orbit.shift(new Vector3(0, 0, land.usualHeight - before.land.usualHeight));
  }

  private refreshShadows(): void {
    if (!this.shadowsAreStale || !this.map) return;
    this.shadowsAreStale = false;
    const { objects, ground, stage } = this;
    const hasCasters = objects.visible && objects.children.length > 0;
    ground.setObjectShadows(
      hasCasters ? this.shadows.draw(stage.renderer, objects, ground.solid.geometry, this.map.land.bounds) : undefined,
    );
  }
}
