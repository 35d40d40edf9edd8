import { AssetError, type Diagnostic, toDiagnostic } from '../../asset/diagnostics';
import { type Format, type FormatInput, HEAD_BYTES, type OpenContext } from '../../asset/format';
import { fileRecord, type RecordNode } from '../../asset/records';
import { formatNamed, identify } from '../../catalog/identify';
import { referencesOf } from '../../catalog/open';
import { type ByteSource, readRange } from '../../io/byteSource';

export interface FileRecords {
  root: RecordNode;
  format?: Pick<Format, 'id' | 'label'>;
  /** Why the file is not read as the format that its name or its first bytes claim. */
  diagnostics: Diagnostic[];
}

function plainBytes(size: number): RecordNode {
  return fileRecord('File', size, size > 0 ? [{ tag: 'bytes', name: 'Contents', type: 'bytes', offset: 0, size }] : []);
}

/** A file whose magic number is damaged is still best seen as what its name claims. Another program's file is not. */
function formatOf(head: Uint8Array, { path, diagnostics }: FormatInput): Format | undefined {
  try {
    return identify(head, path);
  } catch (error) {
    const claimed = formatNamed(path);
    if (claimed) diagnostics.push(toDiagnostic(error));
    const hasBadMagic = error instanceof AssetError && error.details.offset === 0;
    return hasBadMagic ? claimed : undefined;
  }
}

/** The record tree of any file: one in no format of ours is a single run of bytes. It reads `source` as it is walked. */
export async function openRecords(path: string, source: ByteSource, context: OpenContext): Promise<FileRecords> {
  const input: FormatInput = { ...context, path, source, references: referencesOf(path, context), diagnostics: [] };
  const format = formatOf(await readRange(source, 0, HEAD_BYTES), input);
  let root: RecordNode | undefined;
  try {
    // What a reader finds wrong is in its tree, so its own list of diagnostics is not kept.
    root = await format?.reader().records?.({ ...input, diagnostics: [] });
  } catch (error) {
    context.task.signal.throwIfAborted();
    input.diagnostics.push(toDiagnostic(error));
  }
  return {
    root: root ?? plainBytes(source.size),
    format: format && { id: format.id, label: format.label },
    diagnostics: input.diagnostics,
  };
}
