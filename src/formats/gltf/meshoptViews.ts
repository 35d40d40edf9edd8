import { WASM_BASE64 } from '../../mesh/generated/meshoptDecoderWasm';
import { Meshopt } from '../../mesh/meshopt';
import { instancesOf } from '../../texture/kernels/wasm';

const DECODERS = { ATTRIBUTES: 'VertexBuffer', TRIANGLES: 'IndexBuffer', INDICES: 'IndexSequence' };
const FILTERS = { NONE: undefined, OCTAHEDRAL: 'Oct', QUATERNION: 'Quat', EXPONENTIAL: 'Exp', COLOR: 'Color' };

interface Packing {
  count: number;
  byteStride: number;
  mode: keyof typeof DECODERS;
  filter: keyof typeof FILTERS;
}

const newDecoder = instancesOf(() => WASM_BASE64);

/** Undefined for damaged data. */
export function decodeMeshopt(
  packed: Uint8Array,
  { count, byteStride, mode, filter }: Packing,
): Uint8Array | undefined {
  // The library only asserts these, and is built without its assertions.
  const fits = mode === 'ATTRIBUTES' ? byteStride % 4 === 0 : byteStride === 2 || byteStride === 4;
  if (!fits || (mode === 'TRIANGLES' && count % 3 !== 0)) return undefined;
  const meshopt = new Meshopt(newDecoder());
  // Filters work on four elements at a time.
  const paddedCount = Math.ceil(count / 4) * 4;
  try {
    const target = meshopt.reserve(paddedCount * byteStride);
    if (
      meshopt.exports[`meshopt_decode${DECODERS[mode]}`](
        target,
        count,
        byteStride,
        meshopt.put(packed),
        packed.length,
      ) !== 0
    )
      return undefined;
    if (FILTERS[filter]) meshopt.exports[`meshopt_decodeFilter${FILTERS[filter]}`](target, paddedCount, byteStride);
    return new Uint8Array(meshopt.memory, target, count * byteStride).slice();
  } catch (error) {
    if (error instanceof WebAssembly.RuntimeError) return undefined;
    throw error;
  }
}
