import { InstancedMesh, type Material, type Mesh, type Object3D, type ShaderMaterial, Texture } from 'three';

interface Resource {
  addEventListener(type: 'dispose', listener: () => void): void;
  removeEventListener(type: 'dispose', listener: () => void): void;
  dispose(): void;
}

function texturesOf(material: Material): Texture[] {
  const uniforms = Object.values((material as Partial<ShaderMaterial>).uniforms ?? {}).map(
    ({ value }): unknown => value,
  );
  return [...(Object.values(material) as unknown[]), ...uniforms].filter(
    (value): value is Texture => value instanceof Texture,
  );
}

/**
 * All that has been drawn and not disposed. three.js uploads it again after a lost context, but keeps the old GL objects
 * too, and deleting those later is a GL error. Releasing them while the context is lost is not.
 */
export class GpuResources {
  private readonly live = new Set<Resource>();

  noteAll(scene: Object3D): void {
    scene.traverse((object) => {
      const { geometry, material = [] } = object as Partial<Mesh>;
      if (geometry) this.note(geometry);
      if (object instanceof InstancedMesh) this.note(object);
      for (const one of [material].flat()) if (this.note(one)) texturesOf(one).forEach((texture) => this.note(texture));
    });
  }

  release(): void {
    for (const resource of this.live) resource.dispose();
  }

  /** False for one that is known already. */
  private note(resource: Resource): boolean {
    if (this.live.has(resource)) return false;
    const forget = (): void => {
      this.live.delete(resource);
      resource.removeEventListener('dispose', forget);
    };
    resource.addEventListener('dispose', forget);
    this.live.add(resource);
    return true;
  }
}
