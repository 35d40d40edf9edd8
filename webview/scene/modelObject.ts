import {
  type BufferGeometry,
  Group,
  InstancedMesh,
  LineSegments,
  Matrix4,
  Mesh,
  type Object3D,
  Points,
  type ShaderMaterial,
  Vector3,
} from 'three';
import type { Bounds, Primitive } from '../../src/asset/model';
import { type Appearance, appearanceAt, appearancesOf } from '../../src/mesh/draw/appearance';
import { type DrawBatch, type DrawMesh, drawnBounds, unionOf } from '../../src/mesh/draw/layout';
import { boxOf, MeshBuffers } from './meshBuffers';
import { type PartState, PartTable } from './partTable';
import { type Lighting, paintedMaterials, type ShaderInputs } from './surfaceMaterial';
import type { TextureSet } from './textureSet';

/** One draw call. */
export interface Pass {
  geometry: BufferGeometry;
  primitive: Primitive;
  material: ShaderMaterial;
  renderOrder?: number;
}

/** A model in a scene, drawn with its materials: once, or at each of `instances` (its triangles only). */
export class ModelObject extends Group {
  /** Of the parts that the game draws, in the model's own space. */
  readonly bounds: Bounds | null;
  /** Of all parts. */
  readonly extent: Bounds | null;
  readonly buffers: MeshBuffers;
  protected appearances: Appearance[];
  protected readonly table: PartTable;
  private passes: Pass[] = [];

  constructor(
    readonly mesh: DrawMesh,
    protected readonly textures: TextureSet,
    private readonly lighting: Lighting,
    private instances?: readonly Matrix4[],
  ) {
    super();
    this.bounds = drawnBounds(mesh.parts);
    this.extent = unionOf(mesh.parts.map(({ bounds }) => bounds));
    this.buffers = new MeshBuffers(mesh);
    this.table = new PartTable(mesh.parts);
    this.appearances = appearancesOf(mesh, textures.traits);
    const stateOf = (part: number): PartState => (mesh.parts[part].undrawn ? 'hidden' : 'shown');
    this.table.write(this.appearances, stateOf);
    if (!instances) this.position.set(...mesh.origin);
    this.setPasses(mesh.batches.flatMap((batch) => this.paintedPasses(batch)));
  }

  /** For an object that was made with instances. Their number may change. */
  setInstances(instances: readonly Matrix4[]): void {
    this.instances = instances;
    this.placePasses();
  }

  moveInstance(index: number, matrix: Matrix4): void {
    for (const copies of this.children as InstancedMesh[]) {
      copies.setMatrixAt(index, this.fromOrigin(matrix));
      copies.instanceMatrix.needsUpdate = true;
      copies.boundingSphere = null;
    }
  }

  /** The TextureSet is the caller's to dispose. */
  override dispose(): void {
    super.dispose();
    this.setPasses([]);
    this.buffers.dispose();
    this.table.texture.dispose();
  }

  protected inputs(defines: ShaderInputs['defines'] = {}): ShaderInputs {
    const { buffers, bounds } = this;
    const size = bounds ? boxOf(bounds).getSize(new Vector3()).length() : 0;
    return {
      defines: {
        HAS_NORMALS: buffers.has('octNormal'),
        HAS_UVS: buffers.has('uv'),
        HAS_TANGENTS: buffers.has('frame'),
        HAS_TINT: buffers.has('tint'),
        ...defines,
      },
      uniforms: { ...this.lighting, partTable: { value: this.table.texture }, inverseSize: { value: 1 / (size || 1) } },
    };
  }

  protected boundsOf({ parts }: DrawBatch): Bounds | null {
    return unionOf(parts.map((part) => this.mesh.parts[part].bounds));
  }

  protected paintedPasses(batch: DrawBatch, defines?: ShaderInputs['defines']): Pass[] {
    const { primitive, start, count } = batch;
    const look = appearanceAt(this.appearances, this.mesh.parts[batch.parts[0]].material);
    const inputs = this.inputs({ UNLIT: primitive !== 'triangles', ...defines });
    const geometry = this.buffers.geometry(primitive, start, count, this.boundsOf(batch));
    return paintedMaterials(look, this.textures, inputs).map((material) => ({ geometry, primitive, material }));
  }

  protected setPasses(passes: Pass[]): void {
    for (const { material } of this.passes) material.dispose();
    this.passes = passes;
    this.placePasses();
  }

  private fromOrigin(matrix: Matrix4): Matrix4 {
    return new Matrix4().makeTranslation(...this.mesh.origin).premultiply(matrix);
  }

  private placePasses(): void {
    for (const child of this.children) if (child instanceof InstancedMesh) child.dispose();
    this.clear();
    for (const pass of this.passes) {
      if (this.instances && pass.primitive !== 'triangles') continue;
      this.add(Object.assign(this.objectFor(pass), { renderOrder: pass.renderOrder ?? 0 }));
    }
  }

  private objectFor({ geometry, primitive, material }: Pass): Object3D {
    if (primitive === 'lines') return new LineSegments(geometry, material);
    if (primitive === 'points') return new Points(geometry, material);
    if (!this.instances) return new Mesh(geometry, material);
    const copies = new InstancedMesh(geometry, material, this.instances.length);
    this.instances.forEach((matrix, index) => copies.setMatrixAt(index, this.fromOrigin(matrix)));
    return copies;
  }
}
