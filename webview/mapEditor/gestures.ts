// What the left button does in each mode.
import { areaAround } from '../../src/homm5/brushes/area';
import { applyChange, type LayerName, reversed } from '../../src/homm5/brushes/draft';
import { areaOf, type Brush, Stroke } from '../../src/homm5/brushes/stroke';
import { layerLook } from '../../src/homm5/ground/look';
import { isRamp, type Spot } from '../../src/homm5/ground/shape';
import type { Placement } from '../../src/homm5/mapEditor/messages';
import type { MapContent, PlacedObject } from '../../src/homm5/viewer/messages';
import { isDrag } from '../shell/clicks';
import type { Land } from '../terrain/scene/land';
import type { MapScene } from '../terrain/scene/mapScene';
import type { ObjectChanges } from '../terrain/scene/objectLayer';
import { type DocumentLink, editableOf } from './link';

/** From a press to its release. `spot` is undefined off the map. */
export interface Gesture {
  move(event: PointerEvent, spot: Spot | undefined): void;
  release(event: PointerEvent): void;
  /** Leaves the map as it was. */
  cancel(): void;
}

export interface Workplace {
  scene: MapScene;
  land: Land;
  content: MapContent;
  link: DocumentLink;
}

/** In tiles, for a drag that does not snap. */
const FREE_STEP = 0.01;

export function showBrush(
  { scene, land }: Workplace,
  brush: Brush | undefined,
  spot: Spot | undefined,
  start = spot,
): void {
  const tile = spot && areaAround(Math.floor(spot.x), Math.floor(spot.y), 1, 'square');
  scene.setCursor(spot && brush ? areaOf(brush, land.ground, spot, start) : tile);
}

export function startStroke(place: Workplace, brush: Brush, start: Spot): Gesture | undefined {
  const { scene, land, link } = place;
  const terrain = editableOf(land);
  if (!terrain) return undefined;
  if (brush.tool === 'plateau' && isRamp(terrain.flags.cells[land.vertexNear(start)]))
    return void link.tell('A plateau cannot start on a ramp.');
  const stroke = new Stroke(terrain, brush, start);
  const isRectangle = brush.shape === 'rectangle';
  let latest = start;
  const stampTo = (spot: Spot): void => {
    const layerCount = terrain.layers.length;
    stroke.moveTo(spot);
    const touched = stroke.draft.takeTouched();
    if (touched) scene.touch(land, touched);
    if (terrain.layers.length > layerCount) void link.addTextures(land);
  };
  if (!isRectangle) stampTo(start);
  return {
    move(_, spot = latest) {
      latest = spot;
      if (!isRectangle) stampTo(spot);
      showBrush(place, brush, spot, start);
    },
    release() {
      if (isRectangle) stampTo(latest);
      const change = stroke.draft.finish(land.ground.state ?? '');
      if (change) link.commitStroke(land, change);
    },
    cancel() {
      const change = stroke.draft.finish('');
      if (!change) return;
      applyChange(terrain, reversed(change));
      scene.touch(land, change);
    },
  };
}

/** The land layer that shows most at a spot. */
export function tileAt(land: Land, spot: Spot): LayerName | undefined {
  let [best, bestShare, uncovered]: [LayerName | undefined, number, number] = [undefined, 0, 1];
  for (const { path, tile, weights } of land.ground.layers.toReversed()) {
    if (layerLook({ path, tile }).liquid) continue;
    const share = (uncovered * (weights?.cells[land.vertexNear(spot)] ?? 0)) / 255;
    if (share > bestShare) [best, bestShare] = [{ path, tile }, share];
    uncovered -= share;
  }
  return best;
}

export function placementOf({ position: [x, y], rotation, floor }: PlacedObject): Placement {
  return { x, y, rotation, floor };
}

export const snapped = (tiles: number, isFree: boolean): number =>
  isFree ? Math.round(tiles / FREE_STEP) * FREE_STEP : Math.round(tiles);

/** Shows the objects in their new places at once, and takes that back if the move is refused. */
export async function commitMove(
  { scene, content, link }: Workplace,
  moved: [number, PlacedObject][],
  originals: ObjectChanges,
): Promise<void> {
  scene.changeObjects(content, moved);
  const moves = moved.map(([index, object]): [number, Placement] => [index, placementOf(object)]);
  if (!(await link.perform({ kind: 'move', moves }))) scene.changeObjects(content, originals);
}

/** The object that is held lands on a whole tile unless Alt is down, and the others keep their places around it. */
export function startDrag(
  place: Workplace,
  press: PointerEvent,
  held: number,
  indices: readonly number[],
  onClick: () => void,
): Gesture {
  const { scene, content } = place;
  const originals = indices.map((index): [number, PlacedObject] => [index, content.objects[index]!]);
  const [heldX, heldY] = content.objects[held]!.position;
  let start = scene.spot;
  let moved: typeof originals | undefined;
  let shift = '';
  return {
    move(event, spot) {
      start ??= spot;
      if (!start || !spot || !(moved || isDrag(press, event))) return;
      const dx = snapped(heldX + spot.x - start.x, event.altKey) - heldX;
      const dy = snapped(heldY + spot.y - start.y, event.altKey) - heldY;
      if (shift === (shift = `${dx} ${dy}`)) return;
      moved = originals.map(([index, object]) => {
        const [x, y, z] = object.position;
        return [index, { ...object, position: [x + dx, y + dy, z] }];
      });
      scene.changeObjects(content, moved, true);
    },
    release: () => (moved ? void commitMove(place, moved, originals) : onClick()),
    cancel: () => scene.changeObjects(content, originals),
  };
}

/** @param box The element that draws it. */
export function startBox(
  { scene }: Workplace,
  press: PointerEvent,
  box: HTMLElement,
  onDone: (indices: number[]) => void,
): Gesture {
  const cancel = (): void => void (box.hidden = true);
  return {
    move(event) {
      const [left, top] = [Math.min(press.clientX, event.clientX), Math.min(press.clientY, event.clientY)];
      const [width, height] = [Math.abs(press.clientX - event.clientX), Math.abs(press.clientY - event.clientY)];
      Object.assign(box.style, { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` });
      box.hidden = !isDrag(press, event);
    },
    release(event) {
      cancel();
      onDone(isDrag(press, event) ? scene.objectsBetween(press, event) : []);
    },
    cancel,
  };
}
