import { type Command, InvalidArgumentError, Option } from 'commander';
import { QUALITIES, TARGETS } from '../cook/options';
import type { CookArguments } from './cookAction';
import { collect, wholeNumber } from './parsers';

const MAX_JOBS = 256;

function decibels(text: string): number {
  if (text.trim() !== '' && Number(text) >= 0) return Number(text);
  throw new InvalidArgumentError('Expected a number of decibels, such as 35.');
}

export function addCookCommand(program: Command): void {
  program
    .command('cook')
    .description('cook textures and models for a game, where the output is missing or stale')
    .argument('<path...>', 'sources and folders; an output is cooked again with its recorded options')
    .option(
      '--out <folder>',
      'write the outputs here, mirroring the source tree (default: helio.json, else beside each source)',
    )
    .option('--no-compress', 'keep textures as RGBA8')
    .addOption(new Option('--target <target>', 'desktop is BC1 or BC3, mobile is ETC2').choices(TARGETS))
    .addOption(new Option('--quality <quality>', 'best searches longer for each block').choices(QUALITIES))
    .addOption(new Option('--check', 'write nothing, and exit 1 if anything is stale').conflicts(['force', 'watch']))
    .option('--min-psnr <dB>', 'fail a texture whose PSNR is lower', decibels)
    .option('--strict', 'fail on a warning, such as a missing texture, and on an orphaned output')
    .addOption(new Option('--force', 'replace outputs that were edited or have no .meta').conflicts('watch'))
    .option('--watch', 'keep running, and cook again after each change')
    .option('--json', 'print one JSON object a line')
    .option('--jobs <count>', 'the most threads to use (default: one for each core)', wholeNumber(1, MAX_JOBS))
    .option('--importer <module>', 'a CommonJS module with further importers; may repeat', collect)
    .action(async (paths: string[], options: CookArguments) =>
      (await import('./cookAction')).cookAndReport(paths, options),
    );
}
