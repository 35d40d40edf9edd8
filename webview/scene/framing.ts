// How far away a camera must be for a box to fill its view.
import { MathUtils, type Vector3 } from 'three';

export const FIELD_OF_VIEW = 30;
export const HALF_VIEW = Math.tan(MathUtils.degToRad(FIELD_OF_VIEW / 2));
/** In perspective a box's near corners stand far out, so they need less. */
const PERSPECTIVE_MARGIN = 1.08;
const ORTHOGRAPHIC_MARGIN = 1.15;
/** Each step takes away most of what is left. */
const CENTRING_STEPS = 8;

/**
 * @param corners Around the box's centre, along the camera's axes.
 * @param ahead A direction in which the target may shift. In perspective the near half of a map looks larger than the
 * far half, so a view of its centre leaves more room above it than below.
 */
export function fitCorners(
  corners: Vector3[],
  aspect: number,
  isOrthographic: boolean,
  ahead?: Vector3,
): { distance: number; shift: number } {
  const distanceFor = ({ x, y, z }: Vector3): number => {
    const across = Math.max(Math.abs(x) / aspect, Math.abs(y)) / HALF_VIEW;
    return isOrthographic ? across * ORTHOGRAPHIC_MARGIN : across * PERSPECTIVE_MARGIN + z;
  };
  let [distance, shift] = [Math.max(...corners.map(distanceFor)), 0];
  // From near the horizon, a shift along the ground hardly moves the picture.
  for (let step = 0; ahead && ahead.y > 0.3 && distance > 0 && step < CENTRING_STEPS; step++) {
    const shifted = (): Vector3[] => corners.map((corner) => corner.clone().addScaledVector(ahead, -shift));
    const slopes = shifted().map(({ y, z }) => y / (distance - z));
    shift += (((Math.min(...slopes) + Math.max(...slopes)) / 2) * distance) / ahead.y;
    distance = Math.max(...shifted().map(distanceFor));
  }
  return { distance, shift };
}
