// npm run bench [-- suite...]: prints one Markdown table. Failures and times follow it, on standard error.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'pathe';
import { ROOT } from '../scripts/project';

const all = readdirSync(join(ROOT, 'bench/suites')).map((file) => file.replace(/\.ts$/, ''));
const asked = process.argv.slice(2);
const unknown = asked.find((name) => !all.includes(name));
if (unknown) throw new Error(`No suite named ${unknown}. There are: ${all.join(', ')}.`);

// A proxy's certificates, which Node would load at each start: 40 ms that no rival pays, and most users do not.
delete process.env.NODE_EXTRA_CA_CERTS;

console.log(`${cpus()[0].model}, ${cpus().length} cores, Node ${process.versions.node}\n`);
console.log('| Work | Input | Helio | Peer | Ratio | Target |\n|---|---|---|---|---|---|');
const notes: string[] = [];
for (const name of asked.length > 0 ? asked : all) {
  const start = performance.now();
  // Each suite has its own process, so that neither its heap nor its failure touches the others.
  const { status, stderr } = spawnSync(process.execPath, [...process.execArgv, join(ROOT, 'bench/runSuite.ts'), name], {
    stdio: ['ignore', 'inherit', 'pipe'],
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  notes.push(`${name}: ${Math.round((performance.now() - start) / 1000)} s\n${stderr}`.trimEnd());
  if (status === 0) continue;
  console.log(`| The rest of \`${name}\` | | | | | **failed** |`);
  process.exitCode = 1;
}
console.error(`\n${notes.join('\n')}`);
