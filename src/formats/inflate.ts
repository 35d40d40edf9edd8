import { constants, inflateSync } from 'node:zlib';
import { damaged } from './imageFaults';

const MAX_DEFLATE_RATIO = 1032;

/** A zlib stream of `size` bytes, or up to `spare` more. `offset` is where it starts in a file of `format`. */
export function inflate(stream: Uint8Array, size: number, format: string, offset: number, spare = 0): Uint8Array {
  // One buffer with room left over, which zlib then neither joins nor follows with a second.
  const chunkSize = Math.min(size, stream.length * MAX_DEFLATE_RATIO) + constants.Z_MIN_CHUNK;
  let cause: string;
  try {
    const { buffer, byteOffset, length } = inflateSync(stream, { maxOutputLength: size + spare, chunkSize });
    if (length >= size) return new Uint8Array(buffer, byteOffset, length);
    cause = `it holds ${length} of the ${size} bytes that its header declares`;
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    // Running out of memory is no fault of the file.
    if (!/^Z_(?!MEM)|^ERR_BUFFER_TOO_LARGE/.test(code)) throw error;
    cause = code.startsWith('Z_') ? message : `it holds more than the ${size} bytes that its header declares`;
  }
  throw damaged(format, cause, offset);
}
