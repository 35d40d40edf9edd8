import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { toDiagnostic } from '../asset/diagnostics';
import { useCores } from '../io/spareCores';
import { discardStagedFilesOnSignal } from '../io/staging';
import { openContext } from './context';
import { lacksAddressSpace, rerunInSmallAddressSpace } from './addressSpace';
import { addModCommands } from '../homm5/cli/mod';
import { addCookCommand } from './cook';
import { addDiffCommand } from './diff';
import { addDumpCommand } from './dump';
import { addExportCommand } from './export';
import { addInfoCommand } from './info';
import { addMapMakingCommands } from '../homm5/cli/map';
import { EXIT_USAGE, printDiagnostics } from './output';
import { expandWildcards } from './wildcards';

const program = new Command('helio')
  .description('Inspect, cook and export game assets.')
  .version(version)
  .showHelpAfterError('Add --help for usage.')
  .exitOverride()
  .hook('preAction', async (_, command) => {
    for (const paths of (command.processedArgs as unknown[]).filter((value): value is string[] => Array.isArray(value)))
      paths.splice(0, paths.length, ...(await expandWildcards(openContext().files, paths)));
  });

// Each command loads its work only when it runs, which keeps start-up near Node's own.
addInfoCommand(program);
addDumpCommand(program);
addDiffCommand(program);
addCookCommand(program);
addExportCommand(program);
addModCommands(program);
addMapMakingCommands(program);

// `| head` closes the pipe early, which is no failure. The command finishes its work and keeps its exit status.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
}

function fail(error: unknown): void {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : EXIT_USAGE;
  else printDiagnostics(undefined, [toDiagnostic(error)]);
}

discardStagedFilesOnSignal();
useCores();
if (lacksAddressSpace()) rerunInSmallAddressSpace();
else program.parseAsync().catch(fail);
