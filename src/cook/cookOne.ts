import { AssetError, type Diagnostic, hasErrors, toDiagnostic } from '../asset/diagnostics';
import { disk, statOnDisk } from '../io/disk';
import { writeFile } from '../io/fileSystem';
import { nameOf } from '../io/paths';
import { hasContent } from './digests';
import { type CookJob, type Imported, importSource } from './importJob';
import { type CookRecord, isForeignRecord, META_EXTENSION, readRecord, recordText } from './record';
import { isHalfReplaced } from './staleness';
import type { Survey } from './survey';

export interface JobResult {
  /** `refused` leaves an edited or foreign output in place. */
  outcome: 'cooked' | 'unchanged' | 'refused' | 'failed';
  output?: string;
  /** Of the new result, whether it was written or not. */
  record?: CookRecord;
  diagnostics: Diagnostic[];
}

/** Both files are whole before either is renamed, and in this order: see `isHalfReplaced`. */
async function replace({ output, payload, record }: Imported): Promise<void> {
  const stagedOutput = await disk.stage(output, payload);
  const stagedRecord = await disk.stage(output + META_EXTENSION, recordText(record)).catch((error: unknown) => {
    stagedOutput.discard();
    throw error;
  });
  try {
    await stagedOutput.commit();
  } catch (error) {
    stagedRecord.discard();
    throw error;
  }
  await stagedRecord.commit();
}

/** It looks at the output only now, so that an edit made during a long import is kept too. */
async function store(survey: Survey, imported: Imported, force: boolean): Promise<JobResult['outcome']> {
  const { output, record } = imported;
  const meta = output + META_EXTENSION;
  const [existing, existingMeta] = [statOnDisk(output), statOnDisk(meta)];
  if (existing && existing.type !== 'file') throw new AssetError('A folder or a device has its name.');
  if (existingMeta && existingMeta.type !== 'file') throw new AssetError('A folder or a device has its .meta’s name.');
  const earlier = existingMeta && readRecord(meta);
  const isGivenUp = async (): Promise<boolean> => force || (!!existing && (await isHalfReplaced(survey, output)));
  if (isForeignRecord(earlier) && !(await isGivenUp())) return 'refused';
  if (existing) {
    if (await hasContent(output, record.output)) {
      if (JSON.stringify(earlier) === JSON.stringify(record)) return 'unchanged';
      await writeFile(disk, meta, recordText(record));
      return 'cooked';
    }
    const isAsCooked = typeof earlier === 'object' && (await hasContent(output, earlier.output));
    if (!isAsCooked && !(await isGivenUp())) return 'refused';
  }
  await replace(imported);
  return 'cooked';
}

/** Never throws. Unless the outcome is `cooked`, the previous output is intact. */
export async function cookOne(survey: Survey, job: CookJob): Promise<JobResult> {
  let imported: Imported;
  try {
    imported = importSource(survey, job);
  } catch (error) {
    return { outcome: 'failed', diagnostics: [importFailure(error)] };
  }
  const { output, record, diagnostics } = imported;
  if (hasErrors(diagnostics)) return { outcome: 'failed', diagnostics };
  const force = typeof job.force === 'boolean' ? job.force : job.force.includes(output);
  try {
    return { outcome: await store(survey, imported, force), output, record, diagnostics };
  } catch (error) {
    const message = `${nameOf(output)} could not be written. ${toDiagnostic(error).message}`;
    return { outcome: 'failed', diagnostics: [...diagnostics, { severity: 'error', message }] };
  }
}

/** Another program's importer throws from its own copy of AssetError, which `instanceof` does not know. */
function importFailure(error: unknown): Diagnostic {
  const { name, message, details } = Object(error) as Partial<AssetError>;
  return name === 'AssetError' ? { ...details, severity: 'error', message: String(message) } : toDiagnostic(error);
}
