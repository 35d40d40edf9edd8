import startDraco from 'draco3dgltf/draco_decoder_gltf_nodejs.js';
import { scriptedLibrary } from '../wasmLibrary';
import { COMPONENT_ARRAYS, type Components, type ComponentType } from './constants';
import { WASM_BASE64 } from './generated/dracoWasm';

/** Draco's own numbers for them. */
const DATA_TYPES = { 5120: 1, 5121: 2, 5122: 3, 5123: 4, 5125: 6, 5126: 9 };

/** Draco's objects, which live in its own memory. */
interface Pointer {
  ptr: number;
}

interface Mesh extends Pointer {
  num_points(): number;
  num_faces(): number;
}

interface Library {
  HEAPU8: Uint8Array;
  Mesh: new () => Mesh;
  Decoder: new () => {
    DecodeArrayToMesh(bytes: number, length: number, mesh: Mesh): { ok(): boolean };
    GetAttributeByUniqueId(mesh: Mesh, id: number): Pointer & { num_components(): number };
    GetAttributeDataArrayForAllPoints(
      mesh: Mesh,
      attribute: Pointer,
      type: number,
      byteLength: number,
      target: number,
    ): boolean;
    GetTrianglesUInt32Array(mesh: Mesh, byteLength: number, target: number): boolean;
  };
  _malloc(byteLength: number): number;
  _free(pointer: number): void;
  destroy(object: Pointer): void;
}

export interface DracoMesh {
  vertexCount: number;
  triangleCount: number;
  triangles(): Uint32Array;
  /** Undefined when there is none of this width. */
  attribute(id: number, type: ComponentType, width: number): Components | undefined;
}

// Later versions of the script than the pinned one cannot start without waiting.
const newDraco = scriptedLibrary<Library>(startDraco, () => WASM_BASE64);

/** One for each file, since its memory never shrinks. */
export class DracoDecoder {
  private readonly draco = newDraco();
  private readonly decoder = new this.draco.Decoder();
  private mesh?: Mesh;

  /** Valid until the next call. Undefined for damaged data. */
  decode(bytes: Uint8Array): DracoMesh | undefined {
    const { draco, decoder } = this;
    if (this.mesh) draco.destroy(this.mesh);
    const mesh = (this.mesh = new draco.Mesh());
    try {
      const source = draco._malloc(bytes.length);
      draco.HEAPU8.set(bytes, source);
      if (!decoder.DecodeArrayToMesh(source, bytes.length, mesh).ok()) return undefined;
      draco._free(source);
    } catch {
      return undefined; // It throws a number when it runs out of memory, and an error when it aborts.
    }
    const [vertexCount, triangleCount] = [mesh.num_points(), mesh.num_faces()];
    return {
      vertexCount,
      triangleCount,
      triangles: () =>
        new Uint32Array(
          this.copyOut(triangleCount * 12, (size, to) => decoder.GetTrianglesUInt32Array(mesh, size, to)),
        ),
      attribute: (id, type, width) => {
        const attribute = decoder.GetAttributeByUniqueId(mesh, id);
        if (attribute.ptr === 0 || attribute.num_components() !== width) return undefined;
        const fill = (size: number, to: number): boolean =>
          decoder.GetAttributeDataArrayForAllPoints(mesh, attribute, DATA_TYPES[type], size, to);
        const Values = COMPONENT_ARRAYS[type];
        return new Values(this.copyOut(vertexCount * width * Values.BYTES_PER_ELEMENT, fill));
      },
    };
  }

  private copyOut(byteLength: number, fill: (byteLength: number, target: number) => unknown): ArrayBuffer {
    const target = this.draco._malloc(byteLength);
    fill(byteLength, target);
    const { buffer } = this.draco.HEAPU8.slice(target, target + byteLength);
    this.draco._free(target);
    return buffer;
  }
}
