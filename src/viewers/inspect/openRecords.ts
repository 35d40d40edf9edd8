import { LRUCache } from 'lru-cache';
import { AssetError, type Diagnostic, toDiagnostic } from '../../asset/diagnostics';
import { type Format, type FormatInput, HEAD_BYTES, type OpenContext } from '../../asset/format';
import { fileRecord, type RecordNode } from '../../asset/records';
import { formatNamed, identify } from '../../catalog/identify';
import { referencesOf } from '../../io/references';
import { type ByteSource, readRange } from '../../io/byteSource';
import { withSource } from '../../io/fileSystem';
import { cachedByVersion, type Versioned } from '../../io/versions';
import { RecordTree } from './recordTree';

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

/** A tree outlives the job that first asked for it, so its making has a signal of its own. */
const building = new Map<string, AbortController>();
const recent = new LRUCache<string, Versioned<RecordTree>>({
  max: 4,
  ttl: 120_000,
  ttlAutopurge: true,
  updateAgeOnGet: true,
});

/** The records of the file as it is now. The hex view and the Inspect view share them. */
export async function treeOf(path: string, context: OpenContext): Promise<RecordTree> {
  const stat = await context.files.stat(path);
  return cachedByVersion(recent, path, stat, async () => {
    const controller = new AbortController();
    building.get(path)?.abort();
    building.set(path, controller);
    try {
      // The file is open only during each read, since on Windows an open file cannot be replaced.
      const source: ByteSource = {
        size: stat ? await withSource(context.files, path, ({ size }) => Promise.resolve(size)) : 0,
        readInto: (target, offset) => withSource(context.files, path, (open) => open.readInto(target, offset)),
        close: () => Promise.resolve(),
      };
      const task = { signal: controller.signal, report() {} };
      return new RecordTree((await openRecords(path, source, { ...context, task })).root);
    } catch (error) {
      if (controller.signal.aborted) return await treeOf(path, context);
      throw error;
    } finally {
      if (building.get(path) === controller) building.delete(path);
    }
  });
}
