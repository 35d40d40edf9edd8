// Reports in words, the same in the terminal and in notifications.
import { countOf, formatBytes, formatCount } from '../asset/description';
import type { CookReport, Outcome } from './request';
import { type CookState, psnrText } from './status';

const OUTCOME_WORDS: Record<Outcome, string> = {
  cooked: 'cooked',
  unchanged: 'up to date',
  outdated: 'out of date',
  refused: 'not replaced',
  failed: 'failed',
  listed: 'orphaned',
};

export type Tally = Record<Outcome | 'ignored', number>;

export function tallyOf({ results, ignoredCount }: CookReport): Tally {
  const tally = { cooked: 0, unchanged: 0, outdated: 0, refused: 0, failed: 0, listed: 0, ignored: ignoredCount };
  for (const { outcome } of results) tally[outcome]++;
  return tally;
}

/** "3 cooked, 12 up to date, 1 failed." */
export function summaryText(tally: Tally): string {
  const counts = Object.entries(OUTCOME_WORDS)
    .map(([outcome, word]) => ({ word, count: tally[outcome as Outcome] }))
    .filter(({ count }) => count > 0)
    .map(({ word, count }) => `${formatCount(count)} ${word}`);
  const ignored = tally.ignored > 0 ? ` Left out ${countOf(tally.ignored, 'source')} that git ignores.` : '';
  return `${counts.join(', ') || 'Found nothing to cook'}.${ignored}`;
}

/** "35.84 dB", "BC1", "197 kB → 43.8 kB", as far as they are known. */
export function figuresOf({ format, sourceBytes, outputBytes, psnr }: CookState): string[] {
  if (format === undefined || sourceBytes === undefined || outputBytes === undefined) return [];
  return [
    ...(psnr === undefined ? [] : [psnrText(psnr)]),
    ...(/\d/.test(format) ? [format.toUpperCase()] : []),
    `${formatBytes(sourceBytes)} → ${formatBytes(outputBytes)}`,
  ];
}
