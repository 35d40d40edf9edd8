// How the source image formats tell of a bad file.
import { countOf, formatCount } from '../asset/description';
import { AssetError, type Diagnostic } from '../asset/diagnostics';

/** Room for an 8K frame of floats. Beyond it, the file must hold a byte for every `MAX_GROWTH` that are decoded. */
const FREE_DECODED_BYTES = 640e6;
const MAX_GROWTH = 1024;
const MAX_DECODED_BYTES = 2 ** 31;
const MAX_CHUNKS = 500_000;

export function endsEarly(file: Uint8Array, where: string): AssetError {
  const message = `The file ends ${where}. It is still being written, or was cut short and needs saving again.`;
  return new AssetError(message, { offset: file.length, unfinished: true });
}

/** For a file whose first rows can be shown. Throws where there are none. */
export function endsAfterRows(file: Uint8Array, rowCount: number, height: number): Diagnostic {
  const error = endsEarly(file, `after ${formatCount(rowCount)} of its ${countOf(height, 'row')}`);
  if (rowCount === 0) throw error;
  return { ...error.details, severity: 'error', message: error.message };
}

export function damaged(format: string, cause: string, offset: number): AssetError {
  const message = `The ${format} data is damaged or of a rare kind (${cause}). Save the image again.`;
  return new AssetError(message, { offset });
}

/** Call it before decoding takes `size` bytes, so that no small file takes gigabytes. */
export function checkDecodedSize(size: number, file: Uint8Array): void {
  const needs = `The picture would take ${formatCount(Math.round(size / 1e6))} MB`;
  if (size > MAX_DECODED_BYTES) throw new AssetError(`${needs}, and the limit is 2 GiB. Split it.`, { offset: 0 });
  if (size <= Math.max(FREE_DECODED_BYTES, MAX_GROWTH * file.length)) return;
  const message = `${needs}, and the file is too short for that. Check the header, or save a smaller picture.`;
  throw new AssetError(message, { offset: 0 });
}

/** For chunks that are all kept, each of which takes far more memory than an empty one takes bytes. */
export function* withinChunkLimit<Chunk>(chunks: Iterable<Chunk>): Generator<Chunk> {
  let count = 0;
  for (const chunk of chunks) {
    if (++count > MAX_CHUNKS)
      throw new AssetError(`An image may have ${formatCount(MAX_CHUNKS)} chunks, and this one has more.`, {
        offset: 0,
      });
    yield chunk;
  }
}
