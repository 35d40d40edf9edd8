import { setTimeout as delay } from 'node:timers/promises';
import { describe } from '../../asset/asset';
import { countOf, type Description } from '../../asset/description';
import type { FormatInput, FormatReader } from '../../asset/format';
import type { Model } from '../../asset/model';
import { dataView, readRange } from '../../io/byteSource';
import { BODY_OFFSET, headerAt } from '../container/header';
import { readContainerFile } from '../container/read';
import { parseGeometry } from './parse';
import { toModel, UNDRESSED } from './toModel';

/** How long a viewer that has no picture yet waits for the model document. */
const PATIENCE_MS = 200;
/** Up to this size, reading all of a file is as good as instant. */
const WHOLLY_PEEKED_BYTES = 2_000_000;

async function decode(input: FormatInput): Promise<Model> {
  const { path, diagnostics, task, wantsPreview } = input;
  const meshes = parseGeometry(await readContainerFile(input.source), diagnostics);
  if (meshes.length === 0) return toModel(meshes, path, UNDRESSED, diagnostics);

  const { searchModels } = await import('../xdb/modelSearch');
  const search = searchModels(input);
  let dress = await Promise.race([search, delay(PATIENCE_MS, undefined, { ref: false })]);
  if (!dress) {
    const bare = toModel(meshes, path, UNDRESSED, wantsPreview ? diagnostics : []);
    // The index goes on in the background, and the editor opens the file again when it is complete.
    if (wantsPreview) return { ...bare, data: { ...bare.data, isSearchingForModel: true } };
    task.report({ fraction: 0, message: 'Looking for the model document', preview: bare });
    dress = await search;
  }
  return toModel(meshes, path, await dress(), diagnostics);
}

async function peek({ source, path }: FormatInput): Promise<Description> {
  if (source.size <= WHOLLY_PEEKED_BYTES)
    return describe(toModel(parseGeometry(await readContainerFile(source)), path, UNDRESSED, []));
  const head = await readRange(source, 0, 32);
  const inside = (offset: number): number => headerAt(head, offset)?.start ?? 0;
  const meshCount = dataView(head).getUint32(inside(inside(inside(BODY_OFFSET))), true);
  return { kind: 'mesh', summary: countOf(meshCount, 'mesh', 'meshes'), facts: [], data: {} };
}

export const reader: FormatReader = {
  decode,
  peek,
  async records(input) {
    const [{ containerRecords }, { geometryTable }] = await Promise.all([
      import('../container/recordTree'),
      import('./records'),
    ]);
    return containerRecords(input, geometryTable);
  },
  async locate({ source }, pick) {
    return (await import('./records')).locateTriangle(await readContainerFile(source), pick);
  },
};
