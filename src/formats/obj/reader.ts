import type { Description } from '../../asset/description';
import type { DecodeContext, FormatInput, FormatReader } from '../../asset/format';
import { describeModel, type Model } from '../../asset/model';
import { withDependencies } from '../dependencies';
import { assembleModel } from './assemble';
import { libraryMaterials, materialsOf } from './materials';
import { ObjParser } from './parser';
import { estimateOf, previewOf } from './sample';
import { parseBytes, streamBlocks } from './stream';
import { locate, records } from './records';

/** Below this the model itself is on screen about as soon as a stand-in would be. */
const PREVIEW_FROM_BYTES = 32_000_000;

/** Up to this size, exact counts take no longer than a hover may. */
const EXACT_PEEK_BYTES = 4_000_000;

function decodeBytes(bytes: Uint8Array, context: DecodeContext): Model {
  const contents = parseBytes(bytes);
  return assembleModel(contents, materialsOf(contents, context), context.diagnostics);
}

async function decode(input: FormatInput): Promise<Model> {
  const { source, task, diagnostics } = input;
  if (input.wantsPreview && source.size >= PREVIEW_FROM_BYTES)
    task.report({ fraction: 0, preview: await previewOf(source) });
  const parser = new ObjParser(source.size);
  parser.contents.expect(source.size);
  await streamBlocks(source, task, (block) => parser.parse(block));
  const materials = await withDependencies(input, (context) => materialsOf(parser.contents, context));
  return assembleModel(parser.contents, materials, diagnostics);
}

async function peek(input: FormatInput): Promise<Description> {
  return input.source.size <= EXACT_PEEK_BYTES ? describeModel(await decode(input)) : estimateOf(input.source);
}

export const reader: FormatReader = { decodeBytes, decode, materials: libraryMaterials, peek, records, locate };
