import { Box3, BufferAttribute, BufferGeometry, LineBasicMaterial, LineSegments, Vector3 } from 'three';
import type { Rect } from '../../../src/asset/links';
import type { Area } from '../../../src/homm5/brushes/area';
import type { Touched } from '../../../src/homm5/brushes/draft';
import { joinRects, tilesOf, widen } from '../../../src/homm5/ground/grid';
import { OWN_DAYLIGHT } from '../../../src/homm5/ground/look';
import type { Spot } from '../../../src/homm5/ground/shape';
import { TILE_SIZE } from '../../../src/homm5/terrain/terrain';
import type { MapContent, PlacedObject } from '../../../src/homm5/viewer/messages';
import type { TextureSupport } from '../../../src/viewers/model/sceneMessages';
import type { Stage } from '../../scene/stage';
import { textureSupport } from '../../scene/textureSet';
import type { Heatmap } from '../heatmaps';
import type { LoadedMap } from '../mapLoader';
import { tilesUnder, tintsIn } from '../tints';
import { GroundObject } from './groundObject';
import type { Land } from './land';
import { type ObjectChanges, ObjectLayer } from './objectLayer';
import { ObjectShadows } from './objectShadows';
import { daylightUniforms } from './shading';

/** What the user has switched on. A field keeps its identity until it changes. */
export interface Display {
  heatmap?: Heatmap;
  showsPassability: boolean;
  showsGrid: boolean;
  showsObjects: boolean;
  highlight?: Rect;
  selected: readonly number[];
}

export type Pointer = { clientX: number; clientY: number };

/** A framed object gets at least this much ground around it, in world units. */
const FRAMED_SURROUNDINGS = 7 * TILE_SIZE;
const SELECTION_COLOR = 0xffa21a;
/** The number of the object that follows the cursor before it is placed. */
const GHOST = -1;
/** Shadows take a whole frame of their own, so they wait for a pause in the editing. */
const SHADOW_DELAY_MS = 400;

/** A box's twelve edges, as pairs of corners. The bits of a corner say on which axes it is at the maximum. */
const BOX_EDGES = [0, 1, 2, 3, 4, 5, 6, 7, 0, 2, 1, 3, 4, 6, 5, 7, 0, 4, 1, 5, 2, 6, 3, 7];

/** Keeps the scene in step with the map and the display, uploading and drawing only when one of them differs. */
export class MapScene {
  /** What the cursor is over. */
  spot?: Spot;
  onPoint?: () => void;
  private readonly daylight = daylightUniforms();
  private readonly ground: GroundObject;
  private readonly objects = new ObjectLayer(this.daylight);
  private readonly selectionBoxes = new LineSegments(
    new BufferGeometry(),
    new LineBasicMaterial({ color: SELECTION_COLOR, depthTest: false, transparent: true }),
  );
  private readonly shadows = new ObjectShadows();
  private shadowsAreStale = false;
  private shadowTimer?: number;
  private map?: LoadedMap;
  /** What of the land and the library, which both grow in place, the scene has taken in. */
  private taken: { hasDetail?: boolean; textures?: Land['textures']; modelCount?: number } = {};
  private hasGrain = false;
  private display?: Display;
  private ghost?: PlacedObject;
  private showsOverlaps = false;
  private cursorKey = '';

  constructor(private readonly stage: Stage) {
    this.ground = new GroundObject(stage.renderer, this.daylight);
    Object.assign(this.selectionBoxes, { renderOrder: 1, frustumCulled: false });
    // The driver compiles the shaders while the worker reads the file.
    stage.compile(this.ground);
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
    if (differs('showsObjects')) this.shadowsAreStale = true;
    if (hasNewMap || differs('showsPassability') || differs('selected')) this.mark(tilesOf(map.land.ground));
    this.ground.setGrid(display.showsGrid);
    this.ground.setOutline('highlight', display.highlight);
    this.objects.visible = display.showsObjects;
    return this.stage.requestFrame();
  }

  /** Follows an edit of this land, if it is the one on view. */
  touch(land: Land, touched: Touched): void {
    if (land !== this.map?.land) return;
    this.ground.touch(touched);
    if (touched.isReshaped) this.objects.reseat(touched.rect);
    this.showEdit(touched.rect, touched.isReshaped);
  }

  /** Puts objects into the content or takes them out. @param areHeld They are being dragged. */
  changeObjects(content: MapContent, changes: ObjectChanges, areHeld = false): void {
    let tiles: Rect | undefined;
    for (const [index, object] of changes) {
      for (const one of [index === GHOST ? this.ghost : content.objects[index], object])
        tiles = one ? joinRects(tiles, tilesUnder(one, content)) : tiles;
      if (index === GHOST) this.ghost = object;
      else content.objects[index] = object;
    }
    if (content !== this.map?.content || !tiles) return;
    this.showsOverlaps = areHeld;
    this.objects.change(changes);
    this.showEdit(tiles, true);
  }

  setGhost(ghost: PlacedObject | undefined): void {
    const content = this.map?.content;
    if (content && JSON.stringify(ghost) !== JSON.stringify(this.ghost))
      this.changeObjects(content, [[GHOST, ghost]], ghost !== undefined);
  }

  spotAt(pointer: Pointer): (Spot & { distance: number }) | undefined {
    return this.map?.land.hit(this.stage.orbit.rayAt(pointer), this.ground.showsSea);
  }

  /** Notes what the cursor is over. While it turns the camera, that is nothing. */
  point(pointer: Pointer | undefined): Spot | undefined {
    this.spot = pointer && !this.stage.orbit.isDragging ? this.spotAt(pointer) : undefined;
    this.onPoint?.();
    return this.spot;
  }

  objectAt(pointer: Pointer): number | undefined {
    if (!this.objects.visible) return undefined;
    return this.objects.pick(this.stage.orbit.rayAt(pointer), this.spotAt(pointer)?.distance ?? Infinity);
  }

  /** Those that stand in the box between two places of the window. */
  objectsBetween(...corners: Pointer[]): number[] {
    const { left, top, width, height } = this.stage.canvas.getBoundingClientRect();
    const points = corners.map(
      ({ clientX, clientY }, index) =>
        new Vector3(((clientX - left) / width) * 2 - 1, 1 - ((clientY - top) / height) * 2, index * 2 - 1),
    );
    return this.objects.visible ? this.objects.within(new Box3().setFromPoints(points), this.stage.orbit.camera) : [];
  }

  setCursor(area: Area | undefined): void {
    const key = JSON.stringify(area ?? null);
    if (key === this.cursorKey) return;
    this.cursorKey = key;
    this.ground.setOutline('cursor', area);
    void this.stage.requestFrame();
  }

  /** The selection, or without one the map. */
  frame(indices: readonly number[]): void {
    const box = indices.reduce((all, index) => all.union(this.objects.boxOf(index) ?? new Box3()), new Box3());
    if (box.isEmpty()) return this.stage.orbit.frame();
    box.expandByVector(new Vector3(FRAMED_SURROUNDINGS, FRAMED_SURROUNDINGS, 0));
    this.stage.orbit.frame({ min: box.min.toArray(), max: box.max.toArray() });
  }

  private showEdit(tiles: Rect, movesShadows: boolean): void {
    this.mark(widen(tiles, 1, tilesOf(this.map!.land.ground)));
    void this.stage.requestFrame();
    if (movesShadows) this.redrawShadowsLater();
  }

  private redrawShadowsLater(): void {
    clearTimeout(this.shadowTimer);
    this.shadowTimer = window.setTimeout(() => {
      // A button that is still down means that the stroke or drag goes on.
      if (this.stage.canvas.matches(':active')) return this.redrawShadowsLater();
      this.shadowsAreStale = true;
      void this.stage.requestFrame();
    }, SHADOW_DELAY_MS);
  }

  /** Draws the selection's boxes, and the tints of these tiles. */
  private mark(tiles: Rect): void {
    const { land, content } = this.map!;
    const { selected = [], showsPassability = false } = this.display ?? {};
    const marked = [...selected.map((index) => content?.objects[index]), this.ghost].filter(
      (object) => object !== undefined,
    );
    const tinted = { showsPassability, marked, showsOverlaps: this.showsOverlaps };
    // Tints that were off may be out of date anywhere.
    const rect = this.ground.hasTints ? tiles : tilesOf(land.ground);
    this.ground.setTints(
      rect,
      showsPassability || marked.length > 0 ? tintsIn(land, rect, content, tinted) : undefined,
    );

    const corners = selected.flatMap((index) => {
      const { min, max } = this.objects.boxOf(index) ?? {};
      return min && max
        ? BOX_EDGES.flatMap((bits) => [0, 1, 2].map((axis) => ((bits >> axis) & 1 ? max : min).getComponent(axis)))
        : [];
    });
    this.selectionBoxes.visible = corners.length > 0;
    this.selectionBoxes.geometry.dispose();
    this.selectionBoxes.geometry = new BufferGeometry().setAttribute(
      'position',
      new BufferAttribute(Float32Array.from(corners), 3),
    );
  }

  /** Gives whether anything changed. */
  private setMap(map: LoadedMap): boolean {
    const { land, content, library } = map;
    const { map: before, taken } = this;
    const hasNewLight = land.setDaylight(content?.lights[land.ground.floor] ?? OWN_DAYLIGHT);
    const hasNewLand = before?.land !== land;
    const hasNewTextures = hasNewLand || taken.hasDetail !== land.hasDetail || taken.textures !== land.textures;
    const hasNewObjects =
      hasNewLand ||
      before.content !== content ||
      before.library !== library ||
      taken.modelCount !== library.meshes.size;
    this.map = map;
    this.taken = { hasDetail: land.hasDetail, textures: land.textures, modelCount: library.meshes.size };
    if (!before) this.stage.scene.add(this.ground, this.objects, this.selectionBoxes);
    if (hasNewLand || hasNewLight) {
      this.ground.setLand(land);
      this.objects.setDaylight(land.daylight);
      for (const name of ['toSun', 'ambient', 'lit', 'shaded'] as const)
        this.daylight[name].value = land.daylight[name];
    }
    if (hasNewLand) {
      this.stage.orbit.setSubject(land.bounds, 'z');
      this.raiseCamera(before, map);
    }
    if (land.hasDetail && !this.hasGrain) this.ground.addGrain();
    this.hasGrain ||= land.hasDetail;
    if (hasNewTextures) this.ground.setTextures();
    if (hasNewObjects) {
      this.objects.show(land, content, library);
      this.objects.change([[GHOST, this.ghost]]);
    }
    this.shadowsAreStale ||= hasNewObjects || hasNewLight;
    return hasNewLight || hasNewTextures || hasNewObjects;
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
    const { bounds, daylight } = this.map.land;
    const hasCasters = objects.visible && objects.children.length > 0;
    ground.setObjectShadows(
      hasCasters ? this.shadows.draw(stage.renderer, objects, ground.solid, bounds, daylight.toSun) : undefined,
    );
  }
}
