import { setTimeout as delay } from 'node:timers/promises';
import { describe } from '../../asset/asset';
import type { Diagnostic } from '../../asset/diagnostics';
import type { FormatInput, FormatReader } from '../../asset/format';
import type { Model } from '../../asset/model';
import { readContainerFile } from '../container/read';
import { containerRecords } from '../container/recordTree';
import { parseGeometry } from './parse';
import { geometryTable, locateTriangle } from './records';
import { toModel } from './toModel';

/** How long a viewer that has no picture yet waits for the model document. */
const PATIENCE_MS = 200;

async function decode(input: FormatInput): Promise<Model> {
  const { path, diagnostics, wantsPreview } = input;
  const meshes = parseGeometry(await readContainerFile(input.source), diagnostics);
  if (meshes.length === 0) return toModel(meshes, path, diagnostics);

  const [{ searchModels }, { searchClips }] = await Promise.all([
    import('../xdb/modelSearch'),
    import('../animation/search'),
  ]);
  const ofSearch: Diagnostic[] = [];
  const search = searchModels({ ...input, diagnostics: ofSearch }, wantsPreview ? 'later' : searchClips);
  // The index that a search builds is kept, so one that is given up still brings the next one nearer.
  const details = await (wantsPreview ? Promise.race([search, delay(PATIENCE_MS, null, { ref: false })]) : search);
  if (!details) return { ...toModel(meshes, path, diagnostics), isPartial: true };
  diagnostics.push(...ofSearch);
  return toModel(meshes, path, diagnostics, details);
}

export const reader: FormatReader = {
  decode,
  decodeBytes(bytes, { path, diagnostics }) {
    const message = 'The geometry has no materials: a synchronous caller cannot search for its Model document.';
    diagnostics.push({ severity: 'warning', message });
    return toModel(parseGeometry(bytes, diagnostics), path, diagnostics);
  },
  peek: async ({ source, path }) => describe(toModel(parseGeometry(await readContainerFile(source)), path, [])),
  records: (input) => containerRecords(input, geometryTable),
  locate: async ({ source }, pick) => locateTriangle(await readContainerFile(source), pick),
};
