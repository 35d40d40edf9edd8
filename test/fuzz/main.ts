// npm run fuzz [-- format...]. FUZZ_CASES sets the cases for each format, and FUZZ_SEED repeats a run.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { build } from 'esbuild';
import { join } from 'pathe';
import { ROOT } from '../../scripts/project';
import { seedsByFormat } from './seeds';

const cases = process.env.FUZZ_CASES ?? '1000000';
const seed = process.env.FUZZ_SEED ?? String(Date.now() % 2 ** 31);
const all = Object.keys(await seedsByFormat());
const formats = process.argv.length > 2 ? process.argv.slice(2) : all;
const unknown = formats.find((format) => !all.includes(format));
if (unknown) throw new Error(`No format named ${unknown}. There are: ${all.join(', ')}.`);

// Unbundled, each import() of a reader asks the TypeScript loader's thread, which takes longer than the case.
const outfile = join(ROOT, '.vscode-test/fuzz.mjs');
const entryPoints = [join(ROOT, 'test/fuzz/fuzzFormat.ts')];
await build({ entryPoints, outfile, bundle: true, packages: 'external', platform: 'node', format: 'esm' });

async function fuzzWaitingFormats(): Promise<void> {
  for (let format = formats.shift(); format; format = formats.shift()) {
    const [status, signal] = await once(
      spawn(process.execPath, [outfile, format, cases, seed], { stdio: 'inherit' }),
      'exit',
    );
    if (status === 0) continue;
    console.log(`${format}: FAILED with ${signal ?? `status ${status}`}`);
    process.exitCode = 1;
  }
}

console.log(`FUZZ_SEED=${seed}`);
await Promise.all(Array.from({ length: availableParallelism() }, fuzzWaitingFormats));
