import { Box3, BufferAttribute, BufferGeometry, Sphere, Vector3 } from 'three';
import type { Bounds, Primitive } from '../../src/asset/model';
import { CORNERS, type DrawMesh, edgesOf } from '../../src/mesh/draw/layout';

export function boxOf({ min, max }: Bounds): Box3 {
  return new Box3(new Vector3(...min), new Vector3(...max));
}

/** A mesh's arrays on the GPU, shared by any number of geometries that each draw a range of it. */
export class MeshBuffers {
  private readonly attributes: Record<string, BufferAttribute> = {};
  private readonly indices = new Map<string, BufferAttribute>();
  private readonly geometries = new Map<string, BufferGeometry>();

  constructor(private readonly mesh: DrawMesh) {
    const parts = new Float32Array(mesh.positions.length / 3);
    mesh.parts.forEach(({ firstVertex, vertexCount }, part) =>
      parts.fill(part, firstVertex, firstVertex + vertexCount),
    );
    this.attributes.position = new BufferAttribute(mesh.positions, 3);
    this.attributes.part = new BufferAttribute(parts, 1);
    if (mesh.normals) this.attributes.octNormal = new BufferAttribute(mesh.normals, 2);
    if (mesh.uvs) this.attributes.uv = new BufferAttribute(mesh.uvs, 2);
    if (mesh.colors) this.attributes.tint = new BufferAttribute(mesh.colors, 4, true);
    if (mesh.skin) this.attributes.bones = new BufferAttribute(mesh.skin.bones, 4);
    if (mesh.skin) this.attributes.weights = new BufferAttribute(mesh.skin.weights, 4);
  }

  has(attribute: string): boolean {
    return attribute in this.attributes;
  }

  /** For an attribute that arrives after the mesh. */
  add(name: string, attribute: BufferAttribute): void {
    this.attributes[name] = attribute;
    for (const geometry of this.geometries.values()) geometry.setAttribute(name, attribute);
  }

  /** `edges` are those of the triangles, and are counted in triangles. `bounds` place it among blended surfaces. */
  geometry(kind: Primitive | 'edges', start: number, count: number, bounds: Bounds | null): BufferGeometry {
    const key = `${kind} ${start} ${count}`;
    const known = this.geometries.get(key);
    if (known) return known;
    const index =
      this.indices.get(kind) ??
      new BufferAttribute(kind === 'edges' ? edgesOf(this.mesh.triangles) : this.mesh[kind], 1);
    this.indices.set(kind, index);
    const geometry = new BufferGeometry().setIndex(index);
    Object.assign(geometry.attributes, this.attributes);
    const size = kind === 'edges' ? 6 : CORNERS[kind];
    geometry.setDrawRange(start * size, count * size);
    geometry.boundingBox = bounds ? boxOf(bounds).translate(new Vector3(...this.mesh.origin).negate()) : new Box3();
    geometry.boundingSphere = geometry.boundingBox.getBoundingSphere(new Sphere());
    this.geometries.set(key, geometry);
    return geometry;
  }

  dispose(): void {
    for (const geometry of this.geometries.values()) geometry.dispose();
  }
}
