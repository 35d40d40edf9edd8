import { type ByteSource, readChunks, readRange } from '../../io/byteSource';
import { checkpoint, type Task } from '../../io/task';
import { type Encoding, textLayout } from '../../io/text';
import type { ObjContents } from './contents';
import { ObjParser } from './parser';
import { type Block, StatementSplitter } from './splitter';

/** Small enough to stay in the processor's cache between reading and parsing. */
const CHUNK_BYTES = 1 << 18;
const CHUNKS_PER_CHECKPOINT = 16;

export async function layoutOf(source: ByteSource): Promise<{ encoding: Encoding; start: number }> {
  return textLayout(await readRange(source, 0, 3));
}

/** Goes through a file of any size in constant memory. */
export async function streamBlocks(source: ByteSource, task: Task, onBlock: (block: Block) => void): Promise<void> {
  const { encoding, start } = await layoutOf(source);
  const splitter = new StatementSplitter(encoding, onBlock);
  let chunks = 0;
  for await (const chunk of readChunks(source, start, CHUNK_BYTES)) {
    splitter.push(chunk);
    if (++chunks % CHUNKS_PER_CHECKPOINT === 0)
      await checkpoint(task, Math.min(1, (chunks * CHUNK_BYTES) / source.size));
  }
  splitter.finish();
}

/** For a file that is already in memory. */
export function parseBytes(bytes: Uint8Array): ObjContents {
  const { encoding, start } = textLayout(bytes);
  const parser = new ObjParser(bytes.length);
  parser.contents.expect(bytes.length);
  const splitter = new StatementSplitter(encoding, (block) => parser.parse(block));
  for (let at = start; at < bytes.length; at += CHUNK_BYTES) splitter.push(bytes.subarray(at, at + CHUNK_BYTES));
  splitter.finish();
  return parser.contents;
}
