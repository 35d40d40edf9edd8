// Prints the table's rows for the one suite that is named.
import { formatNumber } from '../src/asset/description';
import type { Row, Suite } from './suite';

function ratioOf({ value, unit, peer }: Row): number | undefined {
  if (peer?.value === undefined || unit === 'dB') return undefined;
  return unit === 'MB/s' ? value / peer.value : peer.value / value;
}

function verdict(row: Row): string {
  const { target, value, unit } = row;
  if (!target) return '';
  const judge = (goal: string, isMet: boolean) => `${goal} ${isMet ? 'met' : '**missed**'}`;
  if ('max' in target) return judge(`≤ ${formatNumber(target.max, 4)} ${unit}`, value <= target.max);
  if ('min' in target) return judge(`≥ ${formatNumber(target.min, 4)} ${unit}`, value >= target.min);
  const ratio = ratioOf(row);
  const goal = `≥ ${formatNumber(target.minRatio, 2)}x`;
  return ratio === undefined ? `${goal} not measured` : judge(goal, ratio >= target.minRatio);
}

function tableLine(row: Row): string {
  const { work, input, value, unit, peer } = row;
  const figure = (amount: number) => `${formatNumber(amount, unit === 'dB' ? 4 : 3)} ${unit}`;
  const ratio = ratioOf(row);
  const against = peer && `${peer.name}: ${peer.value === undefined ? 'not installed' : figure(peer.value)}`;
  return `| ${[work, input, figure(value), against ?? '', ratio ? `${formatNumber(ratio, 3)}x` : '', verdict(row)].join(' | ')} |`;
}

const { run } = (await import(`./suites/${process.argv[2]}.ts`)) as { run: Suite };
for await (const row of run()) console.log(tableLine(row));
