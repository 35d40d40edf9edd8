import type { KeyBinding } from '../shell/keys';
import type { Orbit } from './orbit';

const TURN_DEGREES = 15;
const PAN_PIXELS = 40;
const ZOOM_STEP = 1.25;
const ARROWS: Record<string, [right: number, up: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

/** The gestures and keys that move the camera, the same in every 3D viewer. */
export function cameraKeys(orbit: () => Orbit | undefined): KeyBinding[] {
  const turn = (key: string): void => orbit()?.turn(ARROWS[key][0] * TURN_DEGREES, ARROWS[key][1] * TURN_DEGREES);
  const pan = (key: string): void => {
    const [right, up] = ARROWS[key.replace('Shift+', '')];
    orbit()?.pan(-right * PAN_PIXELS, up * PAN_PIXELS);
  };
  return [
    { keys: ['Drag'], label: 'Orbit' },
    { keys: ['Right drag', 'Shift+Drag'], label: 'Pan' },
    { keys: ['Wheel'], label: 'Zoom at the cursor' },
    { keys: Object.keys(ARROWS), label: 'Orbit', run: turn },
    { keys: Object.keys(ARROWS).map((key) => `Shift+${key}`), label: 'Pan', run: pan },
    { keys: ['+', '=', '-'], label: 'Zoom', run: (key) => orbit()?.zoom(key === '-' ? 1 / ZOOM_STEP : ZOOM_STEP) },
    { keys: ['Home'], label: 'Reset the camera', run: () => orbit()?.reset() },
  ];
}
