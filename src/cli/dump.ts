import type { Command } from 'commander';
import { toDiagnostic } from '../asset/diagnostics';
import type { DumpOptions } from '../viewers/inspect/dump/dump';
import { resolve } from '../io/paths';
import { openContext } from './context';
import { printable, printDiagnostics, printRaw } from './output';
import { wholeNumber } from './parsers';

/** A dump that nobody reads any more is over. */
async function write(bytes: Uint8Array): Promise<void> {
  if (!(await printRaw(bytes))) process.exit();
}

export function addDumpCommand(program: Command): void {
  program
    .command('dump')
    .description('print a file’s records, with their offsets, sizes and values')
    .argument('<file>')
    .option('--record <path>', 'only the records at this path, such as /1/1/5 or /1/1/4/1[2]')
    .option('--hex', 'print the bytes, annotated with their records')
    .option('--json', 'print one JSON object')
    .option('--all', 'print every element of long arrays and lists')
    .option('--depth <levels>', 'print only this many levels', wholeNumber(1))
    .action(async (file: string, options: DumpOptions) => {
      const { dump } = await import('../viewers/inspect/dump/dump');
      const path = resolve(file);
      const diagnostics = await dump(path, options, openContext(), { write, escape: printable }).catch(
        (error: unknown) => [toDiagnostic(error)],
      );
      printDiagnostics(path, diagnostics);
    });
}
