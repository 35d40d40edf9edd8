import { roundUp } from '../../asset/numbers';
import { WASM_BASE64 } from '../../mesh/generated/meshoptDecoderWasm';
import { meshoptModule } from '../../mesh/meshopt';

const DECODERS = { ATTRIBUTES: 'VertexBuffer', TRIANGLES: 'IndexBuffer', INDICES: 'IndexSequence' };
const FILTERS = { NONE: undefined, OCTAHEDRAL: 'Oct', QUATERNION: 'Quat', EXPONENTIAL: 'Exp', COLOR: 'Color' };

interface Packing {
  count: number;
  byteStride: number;
  mode: keyof typeof DECODERS;
  filter: keyof typeof FILTERS;
}

const withDecoder = meshoptModule(() => WASM_BASE64);

/** Undefined for damaged data. */
export function decodeMeshopt(
  packed: Uint8Array,
  { count, byteStride, mode, filter }: Packing,
): Uint8Array | undefined {
  // The library only asserts these, and is built without its assertions.
  const fits = mode === 'ATTRIBUTES' ? byteStride % 4 === 0 : byteStride === 2 || byteStride === 4;
  if (!fits || (mode === 'TRIANGLES' && count % 3 !== 0)) return undefined;
  // Filters work on four elements at a time.
  const paddedCount = roundUp(count, 4);
  try {
    return withDecoder((meshopt) => {
      const [target, source] = [meshopt.reserve(paddedCount * byteStride), meshopt.put(packed)];
      const decode = meshopt.exports[`meshopt_decode${DECODERS[mode]}`];
      if (decode(target, count, byteStride, source, packed.length) !== 0) return undefined;
      if (FILTERS[filter]) meshopt.exports[`meshopt_decodeFilter${FILTERS[filter]}`](target, paddedCount, byteStride);
      return new Uint8Array(meshopt.memory, target, count * byteStride).slice();
    });
  } catch (error) {
    if (error instanceof WebAssembly.RuntimeError) return undefined;
    throw error;
  }
}
