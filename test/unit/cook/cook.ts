import { join, relative } from 'pathe';
import type { CookRequest } from '../../../src/cook/request';
import { runCook } from '../../../src/cook/run';
import { cookStateOf } from '../../../src/cook/stateOfFile';
import { pathOf, stateText } from '../../../src/cook/status';
import { UNWATCHED_TASK } from '../../../src/io/task';

/** Cooks in this process. `paths` are relative to the folder. */
export async function cook(folder: string, { paths = ['.'], ...request }: Partial<CookRequest> = {}) {
  const full = { mode: 'cook', mayBlock: true, ...request, paths: paths.map((path) => join(folder, path)) } as const;
  const report = await runCook(full, UNWATCHED_TASK);
  const outcomes = Object.fromEntries(
    report.results.map((result) => [relative(folder, pathOf(result)), result.outcome]),
  );
  return { ...report, outcomes };
}

export async function stateOf(folder: string, name: string) {
  const state = await cookStateOf(join(folder, name));
  return state && stateText(state);
}
