import type { VNode } from 'preact';
import { formatCount, formatNumber } from '../../src/asset/description';
import { type Bounds, numbersText, type Vec3 } from '../../src/asset/model';
import { longestSide } from '../../src/mesh/bounds';
import type { DrawMesh } from '../../src/mesh/draw/layout';
import { gridStep } from './overlays';
import type { TrianglePick } from './picking';
import type { ViewOptions } from './viewOptions';

const LEGENDS: Partial<Record<ViewOptions['shading'], string>> = {
  normals: 'Red, green and blue are the normal’s x, y and z',
  backFaces: 'Back faces are red',
  checker: 'Redder along u, greener along v',
  bones: 'One colour for each bone, mixed by weight',
  skeleton: 'Click a joint to select its bone',
};

interface ReadoutProps {
  mesh: DrawMesh;
  bounds: Bounds;
  /** The bounds are those of the first clip. */
  isPosed: boolean;
  view: ViewOptions;
  pick?: TrianglePick;
  /** The two points of a measurement. */
  ruler?: readonly Vec3[];
  onReveal: () => void;
}

export function Readout({ mesh, bounds, isPosed, view, pick, ruler, onReveal }: ReadoutProps): VNode {
  if (ruler) {
    const offset = ruler[1].map((value, axis) => value - ruler[0][axis]);
    return (
      <>
        <span>Distance {formatNumber(Math.hypot(...offset), 4)}</span>
        <span class="muted grow">Along x, y and z: {numbersText(offset, 4)}</span>
      </>
    );
  }
  if (!pick) {
    const size = bounds.max.map((max, axis) => formatNumber(max - bounds.min[axis], 4)).join(' × ');
    const hint = view.isUvLayout
      ? 'Select an object or a material in the side panel to see its UVs alone'
      : LEGENDS[view.shading];
    return (
      <>
        <span>
          {isPosed ? 'Posed size' : 'Size'} {size}
        </span>
        {view.showsGrid && !view.isUvLayout && <span class="muted">Grid step {formatNumber(gridStep(bounds))}</span>}
        <span class="muted grow">{hint ?? (mesh.triangles.length > 0 && 'Click a triangle to pick it')}</span>
      </>
    );
  }
  const { object, group, material } = mesh.parts[pick.part];
  const names = new Set([object, group, mesh.materials[material]?.name].filter(Boolean));
  // Far from zero, it takes more digits to tell places on the model apart.
  const reach = Math.max(1, ...pick.point.map((value) => Math.abs(value) / (longestSide(bounds) || 1)));
  return (
    <>
      <span>Triangle {formatCount(pick.index)}</span>
      <button class="link" title="Double-click or Enter" onClick={onReveal}>
        Show in the file
      </button>
      <span class="muted">{numbersText(pick.point, Math.min(15, 4 + Math.round(Math.log10(reach))))}</span>
      <span class="grow">{[...names].join(' › ')}</span>
      <span class="muted tip">Shift+click measures from here</span>
    </>
  );
}
