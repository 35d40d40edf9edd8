import type { Command } from 'commander';
import { hasErrors } from '../asset/diagnostics';
import { type Description, formatNumber, KIND_LABELS } from '../asset/description';
import { factsOf, type Report } from '../asset/report';
import type { Texture } from '../asset/texture';
import { openAsset, reportOf } from '../catalog/open';
import { resolve } from '../io/paths';
import { type DataOptions, openContext, withDataOption } from './context';
import { EXIT_FAILED, printDiagnostics, printJson, printLines } from './output';

function asJson(path: string, { format, size, description, diagnostics }: Report): object {
  return {
    path,
    kind: description?.kind ?? null,
    format: format?.id ?? null,
    bytes: size,
    ...description?.data,
    diagnostics,
  };
}

function asText(path: string, report: Report): string[] {
  if (!report.description) return [];
  const facts = factsOf(report);
  const width = facts.reduce((widest, { label }) => Math.max(widest, label.length), 0);
  return [
    `${path}: ${KIND_LABELS[report.description.kind]}`,
    ...facts.map(({ label, value }) => `  ${label.padEnd(width)}  ${value}`),
  ];
}

async function addStatistics({ facts, data }: Description, texture: Texture): Promise<void> {
  const mean = (await import('../viewers/texture/histogram')).meansOf(texture);
  facts.push({ label: 'Mean', value: mean.map((value) => formatNumber(value)).join(', ') });
  data.mean = mean;
}

export function addInfoCommand(program: Command): void {
  withDataOption(program.command('info'))
    .description('print what each file is, with its sizes and counts')
    .argument('<file...>')
    .option('--json', 'print one JSON object a line')
    .option('--stats', 'add the mean of each channel of a texture')
    .action(async (paths: string[], options: DataOptions & { json?: boolean; stats?: boolean }) => {
      const context = openContext(options);
      for (const path of paths) {
        const opened = await openAsset(resolve(path), context);
        const report = reportOf(opened);
        if (options.stats && opened.asset?.kind === 'texture') await addStatistics(report.description!, opened.asset);
        if (hasErrors(report.diagnostics)) process.exitCode = EXIT_FAILED;
        if (options.json) {
          await printJson(asJson(path, report));
        } else {
          await printLines(asText(path, report));
          printDiagnostics(report.path, report.diagnostics);
        }
      }
    });
}
