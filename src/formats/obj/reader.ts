import type { Description } from '../../asset/description';
import type { FormatInput, FormatReader } from '../../asset/format';
import { describeModel, type Model } from '../../asset/model';
import { readAll } from '../../io/byteSource';
import { withSource } from '../../io/fileSystem';
import { assembleModel } from './assemble';
import { type FileRequest, type FoundFile, loadMaterials, MAX_MTL_BYTES } from './materials';
import { ObjParser } from './parser';
import { estimateOf, previewOf } from './sample';
import { streamBlocks } from './stream';
import { locate, records } from './outline';

/** Below this the model itself is on screen about as soon as a stand-in would be. */
const PREVIEW_FROM_BYTES = 32_000_000;

/** Up to this size, exact counts take no longer than a hover may. */
const EXACT_PEEK_BYTES = 4_000_000;

async function answer({ files, references }: FormatInput, request: FileRequest): Promise<FoundFile | undefined> {
  const path = await references.find(request.folder, request.name);
  if (path === undefined) return undefined;
  if (!request.isLibrary) return { path };
  const read = withSource(files, path, async (source) => (source.size > MAX_MTL_BYTES ? undefined : readAll(source)));
  return { path, bytes: await read.catch(() => undefined) };
}

async function decode(input: FormatInput): Promise<Model> {
  const { source, task, diagnostics } = input;
  if (input.wantsPreview && source.size >= PREVIEW_FROM_BYTES)
    task.report({ fraction: 0, preview: await previewOf(source) });
  const parser = new ObjParser(source.size);
  parser.contents.expect(source.size);
  await streamBlocks(source, task, (block) => parser.parse(block));
  const search = loadMaterials(parser.contents, input.path, diagnostics);
  let step = search.next();
  while (!step.done) step = search.next(await answer(input, step.value));
  return assembleModel(parser.contents, step.value, diagnostics);
}

async function peek(input: FormatInput): Promise<Description> {
  return input.source.size <= EXACT_PEEK_BYTES ? describeModel(await decode(input)) : estimateOf(input.source);
}

export const reader: FormatReader = { decode, peek, records, locate };
