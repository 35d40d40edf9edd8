// What is drawn with the model but is no part of it.
import {
  BufferAttribute,
  BufferGeometry,
  Color,
  Group,
  LineBasicMaterial,
  LineSegments,
  type Material,
  Points,
  PointsMaterial,
} from 'three';
import { type Bounds, defaultMaterial, type Model, type TextureMap, type Vec3 } from '../../src/asset/model';
import { longestSide } from '../../src/mesh/bounds';
import { type DrawMesh, layOut } from '../../src/mesh/draw/layout';
import type { DefectLines } from '../../src/viewers/model/sceneMessages';
import { isLightTheme } from '../shell/theme';

/** For x, y and z. These and the next read on dark and on light backgrounds. */
export const AXIS_COLORS = ['#e5484d', '#46a758', '#3e8bff'];

export const DEFECTS: Record<keyof DefectLines, { label: string; color: string }> = {
  degenerateTriangles: { label: 'Degenerate triangles', color: '#e93dd5' },
  openEdges: { label: 'Open edges', color: '#00b4e6' },
  nonManifoldEdges: { label: 'Non-manifold edges', color: '#ff3030' },
};

export const HIGHLIGHT_COLOR = '#ffc400';

/** A group that owns its children's geometries and materials. */
class Overlay extends Group {
  constructor(origin: Vec3, ...children: (LineSegments | Points)[]) {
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

function dots(positions: Float32Array, color: string): Points {
  const size = (positions.length > 3000 ? 2 : 7) * devicePixelRatio;
  const material = new PointsMaterial({ color, size, sizeAttenuation: false, depthTest: false, transparent: true });
  return Object.assign(new Points(geometryOf(positions), material), { renderOrder: 3 });
}

export function vertexOverlay(origin: Vec3, positions: Float32Array): Overlay {
  return new Overlay(origin, dots(positions, HIGHLIGHT_COLOR));
}

/** Those behind the surface show faintly. Degenerate triangles get dots, as they may have no length either. */
export function defectOverlay(origin: Vec3, defects: DefectLines): Overlay {
  const lines = (Object.keys(DEFECTS) as (keyof DefectLines)[]).flatMap((kind) => {
    const geometry = geometryOf(defects[kind]);
    return [true, false].map((depthTest) => {
      const material = new LineBasicMaterial({
        color: DEFECTS[kind].color,
        depthTest,
        transparent: true,
        depthWrite: false,
      });
      material.opacity = depthTest ? 1 : 0.3;
      return Object.assign(new LineSegments(geometry, material), { renderOrder: 3 });
    });
  });
  return new Overlay(origin, ...lines, dots(defects.degenerateTriangles, DEFECTS.degenerateTriangles.color));
}

/** 1, 2 or 5 times a power of ten, so that the model spans four to ten cells. */
export function gridStep(bounds: Bounds): number {
  const least = (longestSide(bounds) || 1) / 10;
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

/** Under the model, fading out with distance. The lines through zero have their axes' colours. */
export function gridOverlay(bounds: Bounds, upAxis: Model['upAxis']): Overlay {
  const step = gridStep(bounds);
  const reach = Math.ceil((1.4 * (longestSide(bounds) || 1)) / step);
  const up = upAxis === 'y' ? 1 : 2;
  const centreCell = bounds.min.map((min, axis) => Math.round((min + bounds.max[axis]) / 2 / step));
  const grey = new Color(isLightTheme() ? '#000000' : '#ffffff');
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

export const UNIT_SQUARE: Bounds = { min: [0, 0, 0], max: [1, 1, 0] };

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
