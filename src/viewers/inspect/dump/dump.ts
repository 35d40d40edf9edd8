import type { Diagnostic } from '../../../asset/diagnostics';
import type { OpenContext } from '../../../asset/format';
import { withSource } from '../../../io/fileSystem';
import { openRecords } from '../openRecords';
import { RecordTree } from '../recordTree';
import { DumpOutput } from './output';
import { hexPrinter, jsonPrinter, treePrinter } from './printers';
import { type Visitor, walk, type WalkOptions } from './walk';

const MAX_FAULTS = 20;

export interface DumpOptions extends WalkOptions {
  /** A record path. */
  record?: string;
  hex?: boolean;
  json?: boolean;
}

export interface Terminal {
  /** Resolves when it has no more use for the bytes. */
  write(bytes: Uint8Array): Promise<void>;
  escape(text: string): string;
}

/** Prints a file's records as they are read. Gives what is wrong with the file, as far as the dump saw it. */
export function dump(
  path: string,
  options: DumpOptions,
  context: OpenContext,
  terminal: Terminal,
): Promise<Diagnostic[]> {
  return withSource(context.files, path, async (source) => {
    const { root, format, diagnostics } = await openRecords(path, source, context);
    const tree = new RecordTree(root);
    const records = await tree.named(options.record ?? '/');
    const output = new DumpOutput(terminal.write);
    const printing = { source, output, escape: terminal.escape };
    if (options.json) {
      const head = JSON.stringify({ path, format: format?.id ?? null, bytes: source.size });
      output.text(`${head.slice(0, -1)},"records":[`);
    }
    const printer = options.json
      ? jsonPrinter(printing, options.hex ?? false)
      : (options.hex ? hexPrinter : treePrinter)(printing);
    const visitor: Visitor = {
      ...printer,
      enter(row, depth, isOpen) {
        const { mark, name, value = 'damaged', offset, line } = row;
        if (mark === 'fault' && diagnostics.length < MAX_FAULTS)
          diagnostics.push({ severity: 'error', message: `${name} (${row.path}): ${value}`, offset, line });
        return printer.enter(row, depth, isOpen);
      },
    };
    for (const record of records) await walk(tree, record, options, visitor);
    if (options.json) output.text(`],"diagnostics":${JSON.stringify(diagnostics)}}\n`);
    await output.flush();
    return diagnostics;
  });
}
