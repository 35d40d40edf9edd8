import { Box3, BufferAttribute, BufferGeometry, Sphere, Vector3 } from 'three';
import type { Bounds, Primitive } from '../../src/asset/model';
import { gather } from '../../src/mesh/arrays';
import { CORNERS, type DrawMesh, edgesOf } from '../../src/mesh/draw/layout';

export function boxOf({ min, max }: Bounds): Box3 {
  return new Box3(new Vector3(...min), new Vector3(...max));
}

/** `edges` are those of the triangles, and `polygons` those of the faces that the triangles were cut from. */
export type IndexKind = Primitive | 'edges' | 'polygons';

/** A mesh's arrays on the GPU, shared by any number of geometries that each draw a range of it. */
export class MeshBuffers {
  readonly attributes: Partial<Record<string, BufferAttribute>> = {};
  readonly indices = new Map<IndexKind, BufferAttribute>();
  private readonly geometries = new Map<string, BufferGeometry>();

  constructor(private readonly mesh: DrawMesh) {
    const parts = new (mesh.parts.length <= 256 ? Uint8Array : Float32Array)(mesh.positions.length / 3);
    mesh.parts.forEach(({ firstVertex, vertexCount }, part) =>
      parts.fill(part, firstVertex, firstVertex + vertexCount),
    );
    const { attributes } = this;
    attributes.position = new BufferAttribute(mesh.positions, 3);
    attributes.part = new BufferAttribute(parts, 1);
    if (mesh.normals) attributes.octNormal = new BufferAttribute(mesh.normals, 2);
    if (mesh.uvs) attributes.uv = new BufferAttribute(mesh.uvs, 2);
    if (mesh.colors) attributes.tint = new BufferAttribute(mesh.colors, 4, true);
    if (mesh.tangents) attributes.frame = new BufferAttribute(mesh.tangents, 4);
    if (mesh.skin) attributes.bones = new BufferAttribute(mesh.skin.bones, 4);
    if (mesh.skin) attributes.weights = new BufferAttribute(mesh.skin.weights, 4);
  }

  has(attribute: string): boolean {
    return attribute in this.attributes;
  }

  /** For an attribute that arrives after the mesh. */
  add(name: string, attribute: BufferAttribute): void {
    this.attributes[name] = attribute;
    for (const geometry of this.geometries.values()) geometry.setAttribute(name, attribute);
  }

  /** Edges are counted in triangles. `bounds` place it among blended surfaces. */
  geometry(kind: IndexKind, start: number, count: number, bounds: Bounds | null): BufferGeometry {
    const isEdges = kind === 'edges' || kind === 'polygons';
    const size = isEdges ? 6 : CORNERS[kind];
    return this.kept(`${kind} ${start} ${count}`, bounds, (geometry) => {
      const index =
        this.indices.get(kind) ?? new BufferAttribute(isEdges ? edgesOf(this.mesh.triangles) : this.mesh[kind], 1);
      this.indices.set(kind, index);
      geometry.setIndex(index).setDrawRange(start * size, count * size);
    });
  }

  /** With indices of its own. It is made once for each key. */
  indexed(key: string, bounds: Bounds | null, indices: () => Uint32Array): BufferGeometry {
    return this.kept(key, bounds, (geometry) => {
      const index = new BufferAttribute(indices(), 1);
      geometry.setIndex(index).setDrawRange(0, index.count);
    });
  }

  /** With copies of some vertices, and no indices. It is the caller's to dispose. */
  copies(vertices: Uint32Array): BufferGeometry {
    const geometry = new BufferGeometry();
    for (const [name, attribute] of Object.entries(this.attributes)) {
      const { array, itemSize, normalized } = attribute!;
      const values = gather(array as Float32Array, itemSize as 1 | 2 | 3 | 4, vertices);
      geometry.setAttribute(name, new BufferAttribute(values, itemSize, normalized));
    }
    return geometry;
  }

  dispose(): void {
    for (const geometry of this.geometries.values()) geometry.dispose();
  }

  private kept(key: string, bounds: Bounds | null, fill: (geometry: BufferGeometry) => void): BufferGeometry {
    const known = this.geometries.get(key);
    if (known) return known;
    const geometry = new BufferGeometry();
    Object.assign(geometry.attributes, this.attributes);
    fill(geometry);
    geometry.boundingBox = bounds ? boxOf(bounds).translate(new Vector3(...this.mesh.origin).negate()) : new Box3();
    geometry.boundingSphere = geometry.boundingBox.getBoundingSphere(new Sphere());
    this.geometries.set(key, geometry);
    return geometry;
  }
}
