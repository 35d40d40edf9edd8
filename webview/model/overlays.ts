// What is drawn with the model but is no part of it.
import {
  BufferAttribute,
  BufferGeometry,
  Color,
  Group,
  LineBasicMaterial,
  LineSegments,
  type Material,
  type Mesh,
  Points,
  PointsMaterial,
} from 'three';
import { type Bounds, defaultMaterial, type Model, type TextureMap, type Vec3 } from '../../src/asset/model';
import { longestSide } from '../../src/mesh/bounds';
import { type DrawMesh, type DrawPart, layOut } from '../../src/mesh/draw/layout';
import type { DefectLines } from '../../src/viewers/model/sceneMessages';

/** For x, y and z. These and the next read on dark and on light backgrounds. */
export const AXIS_COLORS = ['#e5484d', '#46a758', '#3e8bff'];

export const DEFECTS: Record<keyof DefectLines, { label: string; color: string }> = {
  degenerateTriangles: { label: 'Degenerate triangles', color: '#e93dd5' },
  openEdges: { label: 'Open edges', color: '#00b4e6' },
  nonManifoldEdges: { label: 'Non-manifold edges', color: '#ff3030' },
};

export const HIGHLIGHT_COLOR = '#ffc400';

/** A group that owns its children's geometries and materials. */
export class Overlay extends Group {
  constructor(origin: Vec3, ...children: (LineSegments | Points | Mesh)[]) {
    super();
    this.position.set(...origin);
    this.add(...children);
  }

  override dispose(): void {
    for (const { geometry, material } of this.children as LineSegments<BufferGeometry, Material>[]) {
      geometry.dispose();
      material.dispose();
    }
    super.dispose();
  }
}

function geometryOf(positions: Float32Array): BufferGeometry {
  return new BufferGeometry().setAttribute('position', new BufferAttribute(positions, 3));
}

const ON_TOP = { depthTest: false, transparent: true };

export function dots(positions: Float32Array, color: string, pixels: number): Points {
  const material = new PointsMaterial({ color, size: pixels * devicePixelRatio, sizeAttenuation: false, ...ON_TOP });
  return Object.assign(new Points(geometryOf(positions), material), { renderOrder: 3 });
}

/** Joins the two points whose distance is measured. */
export function rulerOverlay([from, to]: readonly Vec3[]): Overlay {
  const ends = Float32Array.of(0, 0, 0, ...to.map((value, axis) => value - from[axis]));
  const line = new LineSegments(geometryOf(ends), new LineBasicMaterial({ color: HIGHLIGHT_COLOR, ...ON_TOP }));
  return new Overlay(from, Object.assign(line, { renderOrder: 3 }), dots(ends, HIGHLIGHT_COLOR, 7));
}

/** 1, 2 or 5 times a power of ten, so that the model spans four to ten cells. */
export function gridStep(bounds: Bounds): number {
  const least = (longestSide(bounds) || 1) / 10;
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

/** Under the model, fading out with distance. The lines through zero have their axes' colours. */
export function gridOverlay(bounds: Bounds, upAxis: Model['upAxis'], isOnLight: boolean): Overlay {
  const step = gridStep(bounds);
  const reach = Math.ceil((1.4 * (longestSide(bounds) || 1)) / step);
  const up = upAxis === 'y' ? 1 : 2;
  const centreCell = bounds.min.map((min, axis) => Math.round((min + bounds.max[axis]) / 2 / step));
  const grey = new Color(isOnLight ? '#000000' : '#ffffff');
  const positions: number[] = [];
  const colors: number[] = [];
  for (const [along, across] of [
    [0, 3 - up],
    [3 - up, 0],
  ]) {
    for (let line = -reach; line <= reach; line++) {
      const isAxis = centreCell[across] + line === 0;
      const { r, g, b } = isAxis ? new Color(AXIS_COLORS[along]) : grey;
      // Each cell's side is a segment of its own, so that the fade can follow the distance.
      for (let end = 1; end <= 4 * reach; end++) {
        const point = [0, 0, 0];
        const cell = (end >> 1) - reach;
        point[along] = cell * step;
        point[across] = line * step;
        positions.push(...point);
        colors.push(r, g, b, (isAxis ? 0.9 : 0.17) * Math.max(0, 1 - (Math.hypot(cell, line) / reach) ** 2));
      }
    }
  }
  const geometry = geometryOf(new Float32Array(positions)).setAttribute(
    'color',
    new BufferAttribute(new Float32Array(colors), 4),
  );
  const material = new LineBasicMaterial({ vertexColors: true, transparent: true, depthWrite: false });
  const origin = centreCell.map((cell, axis) => (axis === up ? bounds.min[up] - step / 50 : cell * step)) as Vec3;
  return new Overlay(origin, Object.assign(new LineSegments(geometry, material), { renderOrder: -1 }));
}

const UNIT_SQUARE: Bounds = { min: [0, 0, 0], max: [1, 1, 0] };

/** Where the parts lie in the UV layout, together with the texture's own square. */
export function uvBounds(uvs: Float32Array, parts: readonly DrawPart[]): Bounds {
  const { min, max } = structuredClone(UNIT_SQUARE);
  for (const { firstVertex, vertexCount } of parts) {
    for (let at = firstVertex * 2; at < (firstVertex + vertexCount) * 2; at++) {
      const place = at & 1 ? 1 - uvs[at] : uvs[at];
      if (!Number.isFinite(place)) continue;
      min[at & 1] = Math.min(min[at & 1], place);
      max[at & 1] = Math.max(max[at & 1], place);
    }
  }
  return { min, max };
}

/** The square from 0 to 1 behind a UV layout, dimmed so that the lines stand out. */
export function uvBackdrop(diffuse?: TextureMap): DrawMesh {
  const grey = diffuse ? 0.6 : 0.2;
  return layOut({
    kind: 'mesh',
    upAxis: 'y',
    origin: [0, 0, -0.01],
    positions: new Float32Array([0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0]),
    uvs: new Float32Array([0, 1, 1, 1, 1, 0, 0, 0]),
    triangles: new Uint32Array([0, 1, 2, 0, 2, 3]),
    lines: new Uint32Array(),
    points: new Uint32Array(),
    parts: [{ object: '', group: '', material: 0, primitive: 'triangles', first: 0, count: 2 }],
    materials: [
      {
        ...defaultMaterial(''),
        diffuse: [grey, grey, grey],
        lighting: 'unlit',
        alphaMode: 'opaque',
        maps: diffuse ? { diffuse } : {},
      },
    ],
    bounds: UNIT_SQUARE,
  }).mesh;
}
