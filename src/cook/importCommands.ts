// The commands whose outputs are reimported like a cook's: see imports.ts.
import type { Diagnostic } from '../asset/diagnostics';
import type { OpenContext } from '../asset/format';
import { IMPORTS } from '../homm5/mod/importers';
import type { ImporterName } from './options';

interface ImportCommand extends ImporterName {
  /** Writes `output` again, and its .meta. */
  run(source: string, output: string, context: OpenContext): Promise<Diagnostic[]>;
}

/** By the importer's id in a .meta. */
export const IMPORT_COMMANDS = new Map<string, ImportCommand>(
  Object.values(IMPORTS).map(({ id, version }) => [
    id,
    { id, version, options: [], run: async (...values) => (await import('../homm5/mod/replace')).reimport(...values) },
  ]),
);
