import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Vector3 } from 'three';
import type { Model } from '../../src/asset/model';
import type { Direction } from '../scene/orbit';
import { AXIS_COLORS } from './overlays';
import type { ModelScene } from './modelScene';
import { STANDARD_VIEWS } from './viewOptions';

const ARM = 27;

/** The standard views that look from +x, -x, +y, -y, +z and -z. */
const VIEWS_BY_END = { y: [2, 3, 4, 5, 0, 1], z: [2, 3, 1, 0, 4, 5] };

interface AxesGizmoProps {
  scene: ModelScene;
  upAxis: Model['upAxis'];
  onLookFrom: (direction: Direction) => void;
}

/** The model's axes as the camera sees them. A click on an end looks from there. */
export function AxesGizmo({ scene, upAxis, onLookFrom }: AxesGizmoProps): VNode {
  const [, setMoves] = useState(0);
  useEffect(() => scene.stage.on('move', () => setMoves((count) => count + 1)), [scene]);
  const toView = scene.spaceOrbit.camera.quaternion.clone().invert();
  const ends = VIEWS_BY_END[upAxis].map((view, end) => {
    const [axis, isPositive] = [end >> 1, end % 2 === 0];
    const { x, y, z } = new Vector3().setComponent(axis, isPositive ? ARM : -ARM).applyQuaternion(toView);
    return { x, y: -y, z, axis, isPositive, view: STANDARD_VIEWS[view] };
  });
  return (
    <svg class="axes" viewBox="-38 -38 76 76" aria-hidden="true">
      {ends
        .sort((a, b) => a.z - b.z)
        .map(({ x, y, axis, isPositive, view }) => (
          <g key={view.label} fill={AXIS_COLORS[axis]} stroke={AXIS_COLORS[axis]} onClick={() => onLookFrom(view)}>
            <title>{view.label}</title>
            {isPositive && <line x2={x} y2={y} />}
            <circle cx={x} cy={y} r={isPositive ? 8 : 5} fill-opacity={isPositive ? 1 : 0.25} />
            {isPositive && (
              <text x={x} y={y}>
                {'XYZ'[axis]}
              </text>
            )}
          </g>
        ))}
    </svg>
  );
}
