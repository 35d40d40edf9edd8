import { delimiter } from 'node:path';
import { type Command, Option } from 'commander';
import { withArchives } from '../formats/zip/archiveFileSystem';
import type { OpenContext } from '../asset/format';
import { withDecompressed } from '../catalog/decompressed';
import { disk } from '../io/disk';
import { resolve } from '../io/paths';
import { UNWATCHED_TASK } from '../io/task';
import { collect } from './parsers';

export interface DataOptions {
  data?: string[];
  codePage?: string;
}

export function withDataOption(command: Command): Command {
  const option = new Option(
    '--data <path>',
    'a HoMM5 game folder or archive to resolve references in; may repeat (default: HOMM5_DATA)',
  );
  return command.addOption(option.argParser(collect));
}

export function openContext({ data, codePage }: DataOptions = {}): OpenContext {
  const named = data ?? process.env.HOMM5_DATA?.split(delimiter).filter(Boolean) ?? [];
  return {
    files: withDecompressed(withArchives(disk, codePage ?? (process.env.HELIO_CODE_PAGE || undefined))),
    task: UNWATCHED_TASK,
    gameData: named.map((path) => resolve(path)),
  };
}
