import { clamp } from '../../src/asset/numbers';
import type { Point } from '../../src/viewers/texture/messages';
import { isDrag } from '../shell/clicks';
import { type Texel, texelAt } from './layout';
import type { Stage } from './stage';

const WHEEL_PIXELS_PER_DOUBLING = 240;
/** A touchpad reports a pinch as small wheel steps with Ctrl held. */
const PINCH_SPEED = 4;
const MAX_WHEEL_STEP = 120;

export interface GestureEvents {
  onPick(texel?: Texel): void;
  onActivate(): void;
}

export function attachGestures(canvas: HTMLCanvasElement, stage: Stage, events: GestureEvents): void {
  let press: { start: MouseEvent; last: Point; isDrag: boolean } | undefined;
  const pointOf = ({ clientX, clientY }: MouseEvent): Point => {
    const { left, top } = canvas.getBoundingClientRect();
    return { x: (clientX - left) * devicePixelRatio, y: (clientY - top) * devicePixelRatio };
  };

  canvas.addEventListener('pointerdown', (event) => {
    if (event.button === 2 || !event.isPrimary) return;
    canvas.setPointerCapture(event.pointerId);
    press = { start: event, last: pointOf(event), isDrag: false };
  });
  canvas.addEventListener('pointermove', (event) => {
    const point = pointOf(event);
    if (press && event.isPrimary) {
      press.isDrag ||= isDrag(press.start, event);
      if (press.isDrag) {
        stage.pan(point.x - press.last.x, point.y - press.last.y);
        press.last = point;
      }
    }
    stage.setCursor(point);
  });
  canvas.addEventListener('pointerup', (event) => {
    const { view } = stage;
    if (view && press?.isDrag === false && event.button === 0) events.onPick(texelAt(view, pointOf(event)));
  });
  canvas.addEventListener('lostpointercapture', () => (press = undefined));
  canvas.addEventListener('pointerleave', () => stage.setCursor());
  canvas.addEventListener('dblclick', () => events.onActivate());
  canvas.addEventListener(
    'wheel',
    (event) => {
      event.preventDefault();
      const step = clamp(event.deltaY * (event.ctrlKey ? PINCH_SPEED : 1), -MAX_WHEEL_STEP, MAX_WHEEL_STEP);
      stage.zoomTo(stage.zoom * 2 ** (-step / WHEEL_PIXELS_PER_DOUBLING), pointOf(event));
    },
    { passive: false },
  );
}
