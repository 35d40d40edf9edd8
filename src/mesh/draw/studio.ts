// The default light and viewpoint, which the viewer and the thumbnails share. Directions are in view space.
import type { Vec3 } from '../../asset/model';

export const KEY_DIRECTION: Vec3 = [-0.38, 0.52, 0.765];
export const FILL_DIRECTION: Vec3 = [0.8, -0.1, 0.59];

/** In linear light. A surface that faces the viewer gets nearly its own colour. */
export const KEY_POWER = 0.84;
export const FILL_POWER = 0.27;
export const AMBIENT_POWER = 0.17;

/** In degrees: to the right of the front, and above the horizon. */
export const HOME_VIEW = { azimuth: 30, elevation: 20 };
