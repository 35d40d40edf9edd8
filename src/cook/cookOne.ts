import { AssetError, type Diagnostic, hasErrors, toDiagnostic } from '../asset/diagnostics';
import { withArchives } from '../formats/zip/archiveFileSystem';
import { UNWATCHED_TASK } from '../io/task';
import { disk, statOnDisk } from '../io/disk';
import { type StagedFile, writeFile } from '../io/fileSystem';
import { hasContent } from './digests';
import { IMPORT_COMMANDS } from './importCommands';
import { type CookJob, type Imported, importSource } from './importJob';
import { isForeignMeta, META_EXTENSION, type MetaFile, readMeta, metaText } from './meta';
import { Reading } from './reading';
import { isHalfReplaced } from './staleness';
import type { Snapshot } from './snapshot';

export interface JobResult {
  /** `refused` leaves an edited or foreign output in place. */
  outcome: 'cooked' | 'unchanged' | 'refused' | 'failed';
  output?: string;
  /** Of the new result, whether it was written or not. */
  meta?: MetaFile;
  diagnostics: Diagnostic[];
  causes?: string[];
}

/** Both files are whole before either is renamed, and in this order: see `isHalfReplaced`. */
async function replace({ output, payload, meta }: Imported): Promise<void> {
  const stagedOutput = await disk.stage(output, payload);
  let stagedMeta: StagedFile | undefined;
  try {
    stagedMeta = await disk.stage(output + META_EXTENSION, metaText(meta));
    await stagedOutput.commit();
  } catch (error) {
    stagedOutput.discard();
    stagedMeta?.discard();
    throw error;
  }
  await stagedMeta.commit().catch(async (error: unknown) => {
    // Another program holds the old .meta. Left staged, the new one shows that the output is no edit.
    await disk.stage(output + META_EXTENSION, metaText(meta));
    throw error;
  });
}

/** It looks at the output only now, so that an edit made during a long import is kept too. */
async function store(snapshot: Snapshot, imported: Imported, force: boolean): Promise<JobResult['outcome']> {
  const { output, meta } = imported;
  const metaPath = output + META_EXTENSION;
  const [existing, existingMeta] = [output, metaPath].map((file) => {
    const stat = statOnDisk(file);
    if (stat && stat.type !== 'file')
      throw new AssetError('It cannot be written: a folder or a device has its name.', { file });
    return stat;
  });
  const earlier = existingMeta ? readMeta(metaPath, snapshot.shares) : {};
  const isGivenUp = async (): Promise<boolean> => force || (!!existing && (await isHalfReplaced(snapshot, output)));
  if ((isForeignMeta(earlier) || earlier.meta?.imported) && !(await isGivenUp())) return 'refused';
  if (existing) {
    if (await hasContent(output, meta.output)) {
      if (JSON.stringify(earlier.meta) === JSON.stringify(meta)) return 'unchanged';
      await writeFile(disk, metaPath, metaText(meta));
      return 'cooked';
    }
    const isAsCooked = earlier.meta && (await hasContent(output, earlier.meta.output));
    if (!isAsCooked && !(await isGivenUp())) return 'refused';
  }
  await replace(imported);
  return 'cooked';
}

async function cook(snapshot: Snapshot, job: CookJob, reading: Reading): Promise<JobResult> {
  const imported = await importSource(snapshot, job, reading);
  const { output, meta, diagnostics } = imported;
  if (hasErrors(diagnostics)) return { outcome: 'failed', diagnostics };
  try {
    return { outcome: await store(snapshot, imported, job.force), output, meta, diagnostics };
  } catch (error) {
    return { outcome: 'failed', diagnostics: [...diagnostics, toDiagnostic(error)] };
  }
}

async function importAgain(
  { settings, shares }: Snapshot,
  id: string,
  { source, output = '' }: CookJob,
): Promise<JobResult> {
  const context = { ...settings, gameData: settings.gameData ?? [], files: withArchives(disk), task: UNWATCHED_TASK };
  const diagnostics = await IMPORT_COMMANDS.get(id)!.run(source, output, context);
  if (hasErrors(diagnostics)) return { outcome: 'failed', diagnostics };
  return { outcome: 'cooked', output, meta: readMeta(output + META_EXTENSION, shares).meta, diagnostics };
}

/** Never throws. Unless the outcome is `cooked`, the previous output is intact. */
async function cookOne(snapshot: Snapshot, job: CookJob): Promise<JobResult> {
  const reading = new Reading(snapshot, job.source, job.placement.mirror?.root);
  const result = await (
    job.importId === undefined ? cook(snapshot, job, reading) : importAgain(snapshot, job.importId, job)
  ).catch((error: unknown): JobResult => ({ outcome: 'failed', diagnostics: [importFailure(error)] }));
  return result.diagnostics.length > 0 ? { ...result, causes: reading.paths } : result;
}

export async function cookEach(snapshot: Snapshot, jobs: CookJob[]): Promise<JobResult[]> {
  const results: JobResult[] = [];
  for (const job of jobs) results.push(await cookOne(snapshot, job));
  return results;
}

/** Another program's importer throws from its own copy of AssetError, which `instanceof` does not know. */
function importFailure(error: unknown): Diagnostic {
  const { name, message, details } = Object(error) as Partial<AssetError>;
  return name === 'AssetError' ? { ...details, severity: 'error', message: String(message) } : toDiagnostic(error);
}
