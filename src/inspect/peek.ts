import { toDiagnostic } from '../asset/diagnostics';
import type { OpenContext } from '../asset/format';
import type { Report } from '../asset/report';
import { startReading } from '../catalog/open';
import { withSource } from '../io/fileSystem';

/**
 * What the header alone tells, at once however large the file is. A format with no header to read gives no
 * description. Throws only when cancelled: a bad or missing file gives diagnostics.
 */
export async function peekReport(path: string, context: OpenContext): Promise<Report> {
  const report: Report = { path, size: 0, diagnostics: [] };
  try {
    await withSource(context.files, path, async (source) => {
      report.size = source.size;
      const { format, reader, input } = await startReading(path, source, context);
      report.format = { id: format.id, label: format.label };
      report.diagnostics = input.diagnostics;
      report.description = await reader.peek?.(input);
    });
  } catch (error) {
    context.task.signal.throwIfAborted();
    report.diagnostics.unshift(toDiagnostic(error));
  }
  return report;
}
