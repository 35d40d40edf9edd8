// Fuzzes one format. Its parameters are the format, the number of cases and the seed.
import fc from 'fast-check';
import { exercise } from './exercise';
import { mutated } from './mutate';
import { seedsByFormat } from './seeds';

/** Records and thumbnails cost many decodes, so only one case in this many gets them. */
const THOROUGH_EVERY = 8;
/** Of processor time. No file of a few kilobytes needs a tenth of it. */
const HANG_MS = 5000;

const [format, cases, seed] = process.argv.slice(2);
const files = (await seedsByFormat())[format];
// Most cases end in an error, whose stack nobody reads. A failure prints its file instead.
Error.stackTraceLimit = 0;

const input = fc.oneof(...files.map((file, index) => mutated(file.bytes).map((bytes) => ({ index, bytes }))));
let [decoded, slowestMs] = [0, 0];
const property = fc.asyncProperty(input, fc.noBias(fc.nat(THOROUGH_EVERY - 1)), async ({ index, bytes }, turn) => {
  const start = performance.now();
  if (await exercise(files[index], bytes, turn === 0)) decoded++;
  if (performance.now() - start <= slowestMs) return;
  // The clock also counts other programs, and asking for processor time costs a good part of a case.
  const before = process.cpuUsage();
  await exercise(files[index], bytes, turn === 0);
  const { user, system } = process.cpuUsage(before);
  if (user + system > HANG_MS * 1000) throw new Error('Too slow');
  slowestMs = Math.max(slowestMs, (user + system) / 1000);
});
const { numRuns, counterexample, errorInstance } = await fc.check(property, {
  numRuns: Number(cases),
  seed: Number(seed),
});
const times = `${Math.round(process.uptime())} s, slowest ${Math.round(slowestMs)} ms`;
console.log(`${format}: ${numRuns} cases, ${decoded} still decoded, ${times}`);
if (counterexample) {
  const [{ index, bytes }] = counterexample;
  console.log(errorInstance, `\n${files[index].name} in base64: ${Buffer.from(bytes).toString('base64')}`);
  process.exitCode = 1;
}
