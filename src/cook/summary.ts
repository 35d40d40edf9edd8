// Reports in words, the same in the terminal and in notifications.
import { countOf, formatBytes, formatCount } from '../asset/description';
import type { CookReport, LeftOut, Outcome } from './request';
import { type CookState, psnrText } from './status';

const OUTCOME_WORDS: Record<Outcome, string> = {
  cooked: 'cooked',
  unchanged: 'up to date',
  outdated: 'out of date',
  refused: 'not replaced',
  failed: 'failed',
  listed: 'orphaned',
};

export type Tally = Record<Outcome | 'warnings', number> & { leftOut: LeftOut };

export function tallyOf({ results, leftOut }: CookReport): Tally {
  const tally = { cooked: 0, unchanged: 0, outdated: 0, refused: 0, failed: 0, listed: 0, warnings: 0, leftOut };
  for (const { outcome, diagnostics } of results) {
    tally[outcome]++;
    for (const { severity } of diagnostics) if (severity === 'warning') tally.warnings++;
  }
  return tally;
}

function leftOutText({ ignored, working, ready, unreadable }: LeftOut): string {
  const kinds = Object.entries(unreadable)
    .sort((a, b) => b[1] - a[1])
    .map(([extension, count]) => `${formatCount(count)} ${extension}`);
  return [
    ignored > 0 && ` Left out ${countOf(ignored, 'source')} that git ignores.`,
    working > 0 && ` Left out ${countOf(working, 'image')} that Helio exported for editing.`,
    ready > 0 && ` Left ${countOf(ready, 'GPU-ready texture')} as ${ready === 1 ? 'it is' : 'they are'}.`,
    kinds.length > 0 && ` Left out art that Helio cannot read: ${kinds.join(', ')}.`,
  ]
    .filter(Boolean)
    .join('');
}

/** "3 cooked, 12 up to date, 1 failed." */
export function summaryText(tally: Tally): string {
  const counts = Object.entries(OUTCOME_WORDS)
    .map(([outcome, word]) => ({ word, count: tally[outcome as Outcome] }))
    .filter(({ count }) => count > 0)
    .map(({ word, count }) => `${formatCount(count)} ${word}`);
  if (tally.warnings > 0) counts.push(countOf(tally.warnings, 'warning'));
  return `${counts.join(', ') || 'Found nothing to cook'}.${leftOutText(tally.leftOut)}`;
}

/** "data", "35.84 dB", "BC1", "197 kB → 43.8 kB", as far as they are known. A `brief` one has sizes only if nothing else. */
export function figuresOf(
  { role, format, sourceBytes, outputBytes, psnr, angle }: CookState,
  length?: 'brief',
): string[] {
  if (format === undefined || sourceBytes === undefined || outputBytes === undefined) return [];
  const figures = [
    ...(role === undefined || (role === 'color' && !length) ? [] : [role]),
    ...(angle !== undefined ? [`${angle.toFixed(2)}° off`] : psnr === undefined ? [] : [psnrText(psnr)]),
    ...(/\d/.test(format) ? [format.toUpperCase()] : []),
  ];
  return length && figures.length > 0
    ? figures
    : [...figures, `${formatBytes(sourceBytes)} → ${formatBytes(outputBytes)}`];
}
