import { join, relative } from 'pathe';
import { execute } from '../../../src/cook/execute';
import { plan } from '../../../src/cook/plan';
import { cookStateOf } from '../../../src/cook/stateOfFile';
import { pathOf, stateText } from '../../../src/cook/status';
import { UNWATCHED_TASK } from '../../../src/io/task';

/** Cooks in this process. `paths` are relative to the folder. */
export async function cook(folder: string, { paths = ['.'], check = false, isUnattended = false, ...request } = {}) {
  const planned = await plan({ ...request, paths: paths.map((path) => join(folder, path)) }, UNWATCHED_TASK);
  const report = check
    ? planned.report()
    : await execute(planned, { mayBlock: true, workers: 1, isUnattended }, UNWATCHED_TASK);
  const outcomes = Object.fromEntries(
    report.results.map((result) => [relative(folder, pathOf(result)), result.outcome]),
  );
  return { ...report, outcomes };
}

export async function stateOf(folder: string, name: string) {
  const state = await cookStateOf(join(folder, name));
  return state && stateText(state);
}
