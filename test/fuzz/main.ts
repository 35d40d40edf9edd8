// npm run fuzz [-- format...]. FUZZ_CASES sets the cases for each format, and FUZZ_SEED repeats a run.
import fc from 'fast-check';
import { exercise } from './exercise';
import { mutated } from './mutate';
import { seedsByFormat } from './seeds';

const cases = Number(process.env.FUZZ_CASES ?? 100_000);
const seed = Number(process.env.FUZZ_SEED ?? Date.now() % 2 ** 31);

/** Records and thumbnails cost many decodes, so only one case in this many gets them. */
const THOROUGH_EVERY = 8;
/** Of processor time. No file of a few kilobytes needs a tenth of it. */
const HANG_MS = 5000;

const all = await seedsByFormat();
const formats = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(all);
console.log(`FUZZ_SEED=${seed}`);

for (const format of formats) {
  if (!(format in all)) throw new Error(`No format named ${format}. There are: ${Object.keys(all).join(', ')}.`);
  const input = fc.oneof(...all[format].map((file, index) => mutated(file.bytes).map((bytes) => ({ index, bytes }))));
  let [decoded, slowestMs] = [0, 0];
  const property = fc.asyncProperty(input, fc.noBias(fc.nat(THOROUGH_EVERY - 1)), async ({ index, bytes }, turn) => {
    const before = process.cpuUsage();
    if (await exercise(all[format][index], bytes, turn === 0)) decoded++;
    const { user, system } = process.cpuUsage(before);
    slowestMs = Math.max(slowestMs, (user + system) / 1000);
    if (user + system > HANG_MS * 1000) throw new Error('Too slow');
  });
  const { failed, numRuns, counterexample, errorInstance } = await fc.check(property, { numRuns: cases, seed });
  console.log(
    `${format}: ${numRuns} cases, ${decoded} still decoded, slowest ${Math.round(slowestMs)} ms${failed ? ', FAILED' : ''}`,
  );
  if (!counterexample) continue;
  process.exitCode = 1;
  console.log(
    errorInstance,
    `\n${all[format][counterexample[0].index].name} in base64: ${Buffer.from(counterexample[0].bytes).toString('base64')}`,
  );
}
