// What can be done with a run of a file's bytes.
import { enclosingArchiveNames } from '../../formats/zip/archiveNames';
import { formatBytes } from '../../asset/description';
import { AssetError } from '../../asset/diagnostics';
import type { OpenContext } from '../../asset/format';
import { hexText } from '../../asset/records';
import { type ByteSource, readChunks, readRange } from '../../io/byteSource';
import { throughLink, withSource, writeFile } from '../../io/fileSystem';
import { checkpoint } from '../../io/task';
import type { ByteRange } from './messages';

export const MAX_COPY_BYTES = 2_000_000;

export interface FileRange extends ByteRange {
  path: string;
}

/** Each chunk is valid only until the next is asked for. */
export function chunksOf(source: ByteSource, range: ByteRange, chunkSize?: number): AsyncGenerator<Uint8Array> {
  return readChunks({ ...source, size: Math.min(range.offset + range.size, source.size) }, range.offset, chunkSize);
}

export function readBytes({ path, offset, size }: FileRange, { files }: OpenContext): Promise<Uint8Array> {
  return withSource(files, path, (source) => readRange(source, offset, size));
}

export async function rangeAsHex(range: FileRange, context: OpenContext): Promise<string> {
  if (range.size > MAX_COPY_BYTES) {
    const limit = formatBytes(MAX_COPY_BYTES);
    throw new AssetError(
      `${formatBytes(range.size)} is too much to copy as hex: the limit is ${limit}. Save it instead.`,
    );
  }
  return hexText(await readBytes(range, context));
}

export async function saveRange(range: FileRange & { target: string }, { files, task }: OpenContext): Promise<void> {
  const { path, target, size } = range;
  for (const whole of [path, ...enclosingArchiveNames(path)])
    if (await files.isSameFile(target, whole))
      throw new AssetError('That would replace the file with a part of itself. Choose another name.');
  async function* content(source: ByteSource): AsyncGenerator<Uint8Array> {
    let saved = 0;
    for await (const chunk of chunksOf(source, range)) {
      yield chunk;
      saved += chunk.length;
      await checkpoint(task, saved / size);
    }
    if (saved < size) throw new AssetError('The file has become shorter since these bytes were chosen. Choose again.');
  }
  await withSource(files, path, async (source) => writeFile(files, await throughLink(files, target), content(source)));
}
