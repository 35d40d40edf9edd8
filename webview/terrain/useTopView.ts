import type { RefObject } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { Vector3 } from 'three';
import type { Orbit } from '../scene/orbit';
import type { Stage } from '../scene/stage';
import { HOME_DIRECTION } from './useMap';

const STRAIGHT_DOWN = { azimuth: 0, elevation: 90 };

function isFromAbove({ isOrthographic, camera }: Orbit): boolean {
  return isOrthographic && new Vector3(0, 1, 0).applyQuaternion(camera.quaternion).y > 0.99999;
}

/** Orthographic with north up. Turning the camera leaves it. */
export function useTopView(
  stageRef: RefObject<Stage | null>,
): [isTopView: boolean, toggle: (framesMap: boolean) => void] {
  const [isTopView, setTopView] = useState(false);
  const stage = stageRef.current;
  useLayoutEffect(() => {
    return stage?.on('move', () => {
      stage.orbit.isOrthographic = isFromAbove(stage.orbit);
      setTopView(stage.orbit.isOrthographic);
    });
  }, [stage]);
  const toggle = (framesMap: boolean): void => {
    const orbit = stageRef.current?.orbit;
    orbit?.lookFrom(isTopView ? HOME_DIRECTION : STRAIGHT_DOWN);
    orbit?.setOrthographic(!isTopView);
    if (framesMap) orbit?.frame();
  };
  return [isTopView, toggle];
}
