import { type Diagnostic, toDiagnostic, UNEXPECTED } from '../../src/asset/diagnostics';
import { openAsset, peekReport, reportOf } from '../../src/catalog/open';
import { thumbnailPng } from '../../src/viewers/thumbnail/thumbnail';
import { memoryFiles, testContext } from '../support/assets';
import { checkRecords } from '../support/records';
import type { Seed } from './seeds';

function demandExplained(diagnostics: Diagnostic[]): void {
  const vague = diagnostics.find(({ message }) => message.startsWith(UNEXPECTED) || message === '');
  if (vague) throw new Error(`Unexplained: ${vague.message}`);
}

/** Decodes `bytes` in the seed's place. When thorough, it also peeks, draws and walks the records. Gives the asset's kind. */
export async function exercise(
  { name, opened = name, neighbours, use }: Seed,
  bytes: Uint8Array,
  isThorough = true,
): Promise<string | undefined> {
  try {
    use?.(bytes);
  } catch (error) {
    return void demandExplained([toDiagnostic(error)]);
  }
  if (use) return name;
  const files = Object.entries({ ...neighbours, [name]: bytes }).map(([file, content]) => [`/memory/${file}`, content]);
  const context = testContext({ files: memoryFiles(Object.fromEntries(files)) });
  const path = `/memory/${opened}`;
  const result = await openAsset(path, context);
  demandExplained(reportOf(result).diagnostics);
  if (!result.asset && result.diagnostics.length === 0) throw new Error('Neither an asset nor a reason');
  if (isThorough) {
    demandExplained((await peekReport(path, context)).diagnostics);
    if (opened === name) await checkRecords(name, bytes);
    if (result.asset)
      await thumbnailPng(result.asset, 8, context).catch((error) => demandExplained([toDiagnostic(error)]));
  }
  return result.asset?.kind;
}
