import type { Command } from 'commander';
import { countOf, formatNumber } from '../asset/description';
import { type Diagnostic, hasErrors, toDiagnostic } from '../asset/diagnostics';
import { expectKind, openAsset } from '../catalog/open';
import { resolve } from '../io/paths';
import type { diffTextures } from '../viewers/texture/diffTextures';
import { openContext } from './context';
import { EXIT_FAILED, printDiagnostics, printJson, printLines } from './output';
import { decimalNumber } from './parsers';

type Difference = ReturnType<typeof diffTextures>;

async function compare(paths: string[], diagnostics: Diagnostic[]): Promise<Difference | undefined> {
  const context = openContext();
  const opened = await Promise.all(paths.map((path) => openAsset(resolve(path), context)));
  for (const { path, diagnostics: own } of opened) diagnostics.push(...own.map((one) => ({ file: path, ...one })));
  if (opened.some(({ asset }) => !asset)) return undefined;
  try {
    const [picture, reference] = opened.map((one) => expectKind(one, 'texture'));
    return (await import('../viewers/texture/diffTextures')).diffTextures(picture, reference);
  } catch (error) {
    diagnostics.push(toDiagnostic(error));
    return undefined;
  }
}

function asText(
  { rmse, psnr, relativeError, maxError, notFiniteCount, worstPixel, worstFace }: Difference,
  maxRmse?: number,
): string[] {
  if (!worstPixel) return ['The images are identical.'];
  const verdict =
    notFiniteCount > 0
      ? ', and no limit allows a NaN or infinity'
      : `, and the RMSE is ${rmse > Number(maxRmse) ? 'above' : 'within'} the limit of ${maxRmse}`;
  return [
    `The images differ${maxRmse === undefined ? '' : verdict}.`,
    `  RMSE            ${formatNumber(rmse)}${psnr === null ? '' : ` (PSNR ${psnr.toFixed(2)} dB)`}`,
    `  Relative error  ${formatNumber(relativeError)}`,
    `  Largest error   ${formatNumber(maxError)}`,
    `  Worst pixel     ${worstPixel.x}, ${worstPixel.y}${worstFace === undefined ? '' : ` of face ${worstFace}`}`,
    ...(notFiniteCount > 0 ? [`  NaN or infinite ${countOf(notFiniteCount, 'differing sample')}`] : []),
  ];
}

export function addDiffCommand(program: Command): void {
  program
    .command('diff')
    .description('compare the stored values of two images, and exit with 1 if they differ')
    .argument('<image>')
    .argument('<reference>')
    .option('--max-rmse <error>', 'allow this much error, with integers scaled to 0 to 1', decimalNumber(0))
    .option('--json', 'print one JSON object')
    .action(async (image: string, reference: string, { maxRmse, json }: { maxRmse?: number; json?: boolean }) => {
      const diagnostics: Diagnostic[] = [];
      const difference = await compare([image, reference], diagnostics);
      const isClose = maxRmse !== undefined && difference?.notFiniteCount === 0 && difference.rmse <= maxRmse;
      if (hasErrors(diagnostics) || !(difference?.identical || isClose)) process.exitCode = EXIT_FAILED;
      if (json) {
        const { worstBlock: _, ...figures } = difference ?? {
          identical: false,
          rmse: null,
          maxError: null,
          worstBlock: null,
        };
        return printJson({ ...figures, diagnostics });
      }
      if (difference) await printLines(asText(difference, maxRmse));
      printDiagnostics(undefined, diagnostics);
    });
}
