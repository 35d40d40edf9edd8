// What a run fails beyond a bad source: the demands of CI.
import { type Diagnostic, hasErrors } from '../asset/diagnostics';
import type { CookReport, CookResult } from './request';
import { psnrText } from './status';

export interface Demands {
  /** There must be a source, and an up-to-date one repeats its warnings. */
  check?: boolean;
  /** A texture fails if a channel of its full-size mip has a lower PSNR. */
  minPsnr?: number;
  /** A warning or an orphan is an error. */
  strict?: boolean;
}

const NO_WARNING = '--strict allows no warning.';

const hasWarning = (diagnostics: Diagnostic[]): boolean => diagnostics.some(({ severity }) => severity === 'warning');
const error = (message: string): Diagnostic => ({ severity: 'error', message });

function faultsOf(
  { outcome, psnr: overall, channelPsnr, diagnostics }: CookResult,
  { minPsnr, strict }: Demands,
): string[] {
  if (outcome === 'listed') return strict ? ['--strict allows no orphan. Delete it and its .meta.'] : [];
  if (outcome !== 'cooked' && outcome !== 'unchanged') return [];
  const faults: string[] = [];
  const psnr = channelPsnr ?? overall;
  if (minPsnr !== undefined && typeof psnr === 'number' && psnr < minPsnr) {
    faults.push(
      `Its worst channel has a PSNR of ${psnrText(psnr)}, below the ${minPsnr} dB asked for. Raise its quality, or turn its compression off.`,
    );
  }
  if (strict && hasWarning(diagnostics)) faults.push(NO_WARNING);
  return faults;
}

export function applyDemands({ results, diagnostics, leftOut }: CookReport, demands: Demands): void {
  for (const result of results) {
    if (result.outcome === 'unchanged' && !demands.check && !demands.strict) result.diagnostics = [];
    const faults = faultsOf(result, demands);
    result.diagnostics.push(...faults.map(error));
    if (faults.length > 0 && result.outcome !== 'listed') result.outcome = 'failed';
  }
  if (demands.strict && hasWarning(diagnostics)) diagnostics.push(error(NO_WARNING));
  // A wrong path, an unfetched submodule or a new ignore rule must not turn a guard into one that always passes.
  if (!demands.check || hasErrors(diagnostics) || results.some(({ outcome }) => outcome !== 'listed')) return;
  const cure =
    leftOut.ignored > 0
      ? 'Git ignores those that are there, so name their folder.'
      : 'Name a folder that holds images or models.';
  diagnostics.push(error(`There is no source to check. ${cure}`));
}
