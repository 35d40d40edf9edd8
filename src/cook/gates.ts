// What a run fails beyond a bad source: the demands of CI.
import type { Diagnostic } from '../asset/diagnostics';
import { folderOf, follow } from '../io/paths';
import type { CookRequest, CookResult } from './request';
import { psnrText } from './status';
import { type Target, usableRecord } from './target';

/** The warnings of the cook that wrote an up-to-date output. */
export function recordedWarnings(target: Target): Diagnostic[] {
  return (usableRecord(target)?.warnings ?? []).map(({ message, file, line }) => ({
    severity: 'warning',
    message,
    line,
    ...(file !== undefined && { file: follow(folderOf(target.outputStem), file) }),
  }));
}

function faultsOf({ outcome, psnr, diagnostics }: CookResult, { minPsnr, strict }: CookRequest): string[] {
  if (outcome === 'listed') return strict ? ['--strict allows no orphan. Delete it and its .meta.'] : [];
  if (outcome !== 'cooked' && outcome !== 'unchanged') return [];
  const faults: string[] = [];
  if (minPsnr !== undefined && typeof psnr === 'number' && psnr < minPsnr) {
    faults.push(
      `Its PSNR is ${psnrText(psnr)}, below the ${minPsnr} dB asked for. Raise its quality, or turn its compression off.`,
    );
  }
  if (strict && diagnostics.some(({ severity }) => severity === 'warning')) faults.push('--strict allows no warning.');
  return faults;
}

export function gated(result: CookResult, request: CookRequest): CookResult {
  const errors = faultsOf(result, request).map((message): Diagnostic => ({ severity: 'error', message }));
  if (errors.length === 0) return result;
  const outcome = result.outcome === 'listed' ? 'listed' : 'failed';
  return { ...result, outcome, diagnostics: [...result.diagnostics, ...errors] };
}

/** A wrong path, an unfetched submodule or a new ignore rule must not turn a guard into one that always passes. */
export function nothingToCheck(ignoredCount: number): Diagnostic {
  const cure =
    ignoredCount > 0
      ? 'Git ignores those that are there, so name their folder.'
      : 'Name a folder that holds images or OBJ models.';
  return { severity: 'error', message: `There is no source to check. ${cure}` };
}
