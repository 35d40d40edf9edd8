import { type Command, InvalidArgumentError, Option } from 'commander';
import { DEFAULT_OPTIONS } from '../cook/importer';
import { expectedOf, isValidOption, SETTABLE_OPTIONS } from '../cook/options';
import type { CookArguments } from './cookAction';
import { collect, wholeNumber } from './parsers';

const MAX_JOBS = 256;

type SettableName = keyof typeof SETTABLE_OPTIONS;

function decibels(text: string): number {
  if (text.trim() !== '' && Number(text) >= 0) return Number(text);
  throw new InvalidArgumentError('Expected a number of decibels, such as 35.');
}

/** `maxSize` is --max-size, and an option that is on by default is turned off with --no-. */
export function flagOf(name: SettableName): Option {
  const kind = SETTABLE_OPTIONS[name];
  const { about, choices, range, isList } = kind;
  const flag = name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  if (DEFAULT_OPTIONS[name] === true) return new Option(`--no-${flag}`, `do not ${about}`);
  if (!choices && !range) return new Option(`--${flag}`, about);
  const placeholder = range ? 'number' : isList ? 'name,...' : 'name';
  return new Option(`--${flag} <${placeholder}>`, choices ? `${about}: ${choices.join(', ')}` : about).argParser(
    (text) => {
      const value = range ? Number(text.trim() || NaN) : isList ? text.split(',').map((one) => one.trim()) : text;
      if (isValidOption(name, value)) return value;
      throw new InvalidArgumentError(`Expected ${expectedOf(kind)}.`);
    },
  );
}

export function addCookCommand(program: Command): void {
  const command = program
    .command('cook')
    .description('cook textures and models for a game, where the output is missing or stale')
    .argument('<path...>', 'sources and folders; an output is cooked again with its recorded options')
    .option(
      '--out <folder>',
      'write the outputs here, mirroring the source tree (default: helio.json, else beside each source)',
    )
    .addOption(new Option('--check', 'write nothing, and exit 1 if anything is stale').conflicts(['force', 'watch']))
    .option('--min-psnr <dB>', 'fail a texture that has a channel with a lower PSNR', decibels)
    .option('--strict', 'fail on a warning, such as a missing texture, and on an orphaned output')
    .addOption(new Option('--force', 'replace outputs that were edited or have no .meta').conflicts('watch'))
    .option('--watch', 'keep running, and cook again after each change')
    .option('--json', 'print one JSON object a line')
    .option('--jobs <count>', 'the most threads to use (default: one for each core)', wholeNumber(1, MAX_JOBS))
    .option('--importer <module>', 'a CommonJS module with further importers; may repeat', collect)
    .action(async (paths: string[], options: CookArguments) =>
      (await import('./cookAction')).cookAndReport(paths, options),
    );
  command.optionsGroup('Options that override helio.json:');
  for (const name of Object.keys(SETTABLE_OPTIONS)) command.addOption(flagOf(name as SettableName));
}
