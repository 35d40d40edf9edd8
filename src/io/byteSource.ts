/** Ranged reads of one file, wherever it lives: disk, an archive, git or a remote file system. */
export interface ByteSource {
  readonly size: number;
  /** Fills `target` from `offset` on. Gives the bytes read, which are fewer only where the file ends. */
  readInto(target: Uint8Array, offset: number): Promise<number>;
  close(): Promise<void>;
}

export function memorySource(bytes: Uint8Array): ByteSource {
  return {
    size: bytes.length,
    readInto(target, offset) {
      const part = bytes.subarray(offset, offset + target.length);
      target.set(part);
      return Promise.resolve(part.length);
    },
    close: () => Promise.resolve(),
  };
}

/** The range, cut at the end of the file, in a new buffer that starts at byte offset 0. */
export async function readRange(source: ByteSource, offset: number, length: number): Promise<Uint8Array<ArrayBuffer>> {
  const bytes = new Uint8Array(Math.max(0, Math.min(length, source.size - offset)));
  return bytes.subarray(0, await source.readInto(bytes, offset));
}

export function readAll(source: ByteSource): Promise<Uint8Array<ArrayBuffer>> {
  return readRange(source, 0, source.size);
}

/** Streams the file through one reused buffer, so each chunk is valid only until the next is asked for. */
export async function* readChunks(source: ByteSource, start = 0, chunkSize = 1 << 20): AsyncGenerator<Uint8Array> {
  const buffer = new Uint8Array(Math.max(0, Math.min(chunkSize, source.size - start)));
  for (let offset = start; offset < source.size;) {
    const count = await source.readInto(buffer.subarray(0, source.size - offset), offset);
    if (count === 0) return; // The file shrank under us.
    offset += count;
    yield buffer.subarray(0, count);
  }
}

export function dataView(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}
