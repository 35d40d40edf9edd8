import {
  BoxGeometry,
  type BufferGeometry,
  Color,
  ConeGeometry,
  CylinderGeometry,
  Group,
  IcosahedronGeometry,
  InstancedMesh,
  type Matrix4,
  OctahedronGeometry,
  ShaderMaterial,
} from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import type { Vec3 } from '../../../src/asset/model';
import type { MarkerShape } from '../objectKinds';
import fragmentShader from '../shaders/marker.frag.glsl';
import vertexShader from '../shaders/marker.vert.glsl';
import daylight from '../shaders/daylight.glsl';
import type { DaylightUniforms } from './shading';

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

export function markerMaterial(uniforms: DaylightUniforms): ShaderMaterial {
  return new ShaderMaterial({ vertexShader: daylight + vertexShader, fragmentShader, uniforms });
}

/** Stand-ins of one shape, for objects whose models were not found. */
export class Markers extends Group {
  readonly geometry: BufferGeometry;
  private copies?: InstancedMesh;

  constructor(
    shape: MarkerShape,
    private readonly material: ShaderMaterial,
  ) {
    super();
    this.geometry = mergeGeometries(SHAPES[shape]().map((part) => (part.index ? part.toNonIndexed() : part)));
    this.geometry.rotateX(Math.PI / 2).computeVertexNormals();
    this.geometry.computeBoundingBox();
  }

  setInstances(matrices: readonly Matrix4[], colors: readonly Vec3[]): void {
    this.copies?.removeFromParent().dispose();
    const copies = (this.copies = new InstancedMesh(this.geometry, this.material, matrices.length));
    const color = new Color();
    matrices.forEach((matrix, index) => {
      copies.setMatrixAt(index, matrix);
      copies.setColorAt(index, color.fromArray(colors[index]));
    });
    this.add(Object.assign(copies, { frustumCulled: false }));
  }

  moveInstance(index: number, matrix: Matrix4): void {
    this.copies?.setMatrixAt(index, matrix);
    if (this.copies) this.copies.instanceMatrix.needsUpdate = true;
  }

  override dispose(): void {
    this.copies?.dispose();
    this.geometry.dispose();
  }
}
