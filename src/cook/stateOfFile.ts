// The cook state of single files, for hovers, badges and viewers.
import { setTimeout as sleep } from 'node:timers/promises';
import { judge, judgeStray, stateFrom } from './staleness';
import type { CookState } from './status';
import { Survey, type SurveySettings } from './survey';
import { isTarget, recipeOf, targetOfFile, usableRecord } from './target';

/** How long a hover may wait for a hash. The hashing goes on, and its result is remembered. */
export const PATIENCE_MS = 150;

/** An option that came from the command line still counts, so that such an output is not stale in the editor. */
export async function stateIn(survey: Survey, path: string, patienceMs?: number): Promise<CookState | undefined> {
  const found = survey.folders.hasFile(path) ? targetOfFile(survey, path) : undefined;
  if (!found || !isTarget(found)) return found && judgeStray(found);
  const record = usableRecord(found);
  const judged = judge(survey, found, record ? recipeOf(survey, found, record.flags).options : {});
  if (patienceMs === undefined) return judged;
  const waiting = stateFrom(['checking', 'a large file is being compared with its record'], found, record);
  return Promise.race([judged, sleep(patienceMs, waiting, { ref: false })]);
}

/**
 * For a source, an output or a `.meta` on disk. Undefined when cooking does not apply. It answers at once however
 * large the files are: with the state `checking`, and every other field, while one is first being hashed.
 */
export function cookStateOf(path: string, { confinedTo }: SurveySettings = {}): Promise<CookState | undefined> {
  return stateIn(new Survey({ confinedTo, trustsTimeStamps: true }), path, PATIENCE_MS);
}
