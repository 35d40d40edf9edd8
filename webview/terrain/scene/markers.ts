import {
  BoxGeometry,
  type BufferGeometry,
  Color,
  ConeGeometry,
  CylinderGeometry,
  IcosahedronGeometry,
  InstancedMesh,
  type Matrix4,
  OctahedronGeometry,
  ShaderMaterial,
} from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import type { MarkerShape, ObjectKind } from '../objectKinds';
import fragmentShader from '../shaders/marker.frag.glsl';
import vertexShader from '../shaders/marker.vert.glsl';
import { LOOK_DEFINES } from './shading';

/** Parts are made y up, as three.js does, and stand on y = 0. Few triangles: a map has thousands of markers. */
const SHAPES: Record<MarkerShape, () => BufferGeometry[]> = {
  tree: () => [
    new ConeGeometry(0.85, 1.9, 5, 1, true).translate(0, 1.1, 0),
    new ConeGeometry(0.6, 1.5, 5, 1, true).translate(0, 2.1, 0),
  ],
  rock: () => [new IcosahedronGeometry(1.15).scale(1.1, 0.85, 0.9).translate(0, 0.3, 0)],
  pebble: () => [new OctahedronGeometry(0.5).scale(1, 0.7, 1).translate(0, 0.1, 0)],
  gem: () => [new OctahedronGeometry(0.65).scale(1, 1.35, 1).translate(0, 1, 0)],
  pin: () => [
    new ConeGeometry(0.5, 1.7, 6, 1, true).rotateX(Math.PI).translate(0, 0.85, 0),
    new IcosahedronGeometry(0.66).translate(0, 2, 0),
  ],
  house: () => [
    new BoxGeometry(1.6, 1.3, 1.6).translate(0, 0.6, 0),
    new ConeGeometry(1.45, 1.1, 4).rotateY(Math.PI / 4).translate(0, 1.8, 0),
  ],
  tower: () => [
    new CylinderGeometry(1.7, 2, 4, 8).translate(0, 1.9, 0),
    new ConeGeometry(2.3, 2.6, 8).translate(0, 5.2, 0),
  ],
};

/** Stand-ins for objects whose models were not found. */
export class MarkerMaker {
  private readonly material = new ShaderMaterial({ vertexShader, fragmentShader, defines: LOOK_DEFINES });
  private readonly geometries = new Map<MarkerShape, BufferGeometry>();

  geometry(shape: MarkerShape): BufferGeometry {
    let geometry = this.geometries.get(shape);
    if (!geometry) {
      geometry = mergeGeometries(SHAPES[shape]().map((part) => (part.index ? part.toNonIndexed() : part)));
      geometry.rotateX(Math.PI / 2).computeVertexNormals();
      geometry.computeBoundingBox();
      this.geometries.set(shape, geometry);
    }
    return geometry;
  }

  make(markers: readonly { kind: ObjectKind; matrix: Matrix4 }[]): InstancedMesh[] {
    return [...Map.groupBy(markers, ({ kind }) => kind.shape)].map(([shape, group]) => {
      const mesh = new InstancedMesh(this.geometry(shape), this.material, group.length);
      group.forEach(({ kind, matrix }, index) => {
        mesh.setMatrixAt(index, matrix);
        mesh.setColorAt(index, new Color().fromArray(kind.color));
      });
      return mesh;
    });
  }
}
