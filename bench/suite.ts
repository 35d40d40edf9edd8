// What a benchmark suite is made of. Every figure is measured beside its peer in the same run.
import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'pathe';
import { ROOT } from '../scripts/project';

export interface Row {
  work: string;
  input: string;
  /** Ours, in `unit`. */
  value: number;
  unit: 'ms' | 'MB' | 'MB/s' | 'dB' | 'millistops' | 'frames';
  /** `value` is absent when the peer is not installed. */
  peer?: { name: string; value?: number };
  /** For time and memory the ratio is peer / ours, and for a rate ours / peer, so that more is always better. */
  target?: { minRatio: number } | { max: number } | { min: number };
}

/** Each file of suites/ exports one as `run`. */
export type Suite = () => AsyncIterable<Row>;

export const CLI = join(ROOT, 'dist/cli.js');

const CACHE = process.env.HELIO_BENCH_CACHE ?? join(tmpdir(), 'helio-bench');

/** The path of a generated file or folder. `make` runs only the first time. */
export async function cached(name: string, make: (path: string) => unknown): Promise<string> {
  const path = join(CACHE, name);
  if (existsSync(path)) return path;
  const partial = join(CACHE, `partial-${process.pid}-${name}`);
  mkdirSync(CACHE, { recursive: true });
  rmSync(partial, { recursive: true, force: true });
  await make(partial);
  renameSync(partial, path);
  return path;
}

/** The best wall time of `runs`, in milliseconds. */
export async function bestOf(runs: number, work: () => unknown): Promise<number> {
  let best = Infinity;
  for (let run = 0; run < runs; run++) {
    const start = performance.now();
    await work();
    best = Math.min(best, performance.now() - start);
  }
  return best;
}

/** The same for two pieces of work, taking turns, so that both meet the same state of the allocator and the machine. */
export async function bestOfBoth(runs: number, first: () => unknown, second: () => unknown): Promise<number[]> {
  const best = [Infinity, Infinity];
  for (let run = 0; run < runs; run++)
    for (const [index, work] of [first, second].entries()) best[index] = Math.min(best[index], await bestOf(1, work));
  return best;
}

/** Runs a program to its end and gives what it printed. A failure ends the suite. */
export function runProgram(program: string, parameters: string[]): string {
  return execFileSync(program, parameters, { encoding: 'utf8', maxBuffer: 1 << 30, stdio: ['ignore', 'pipe', 'pipe'] });
}

export function runHelio(...parameters: string[]): string {
  return runProgram(process.execPath, [CLI, ...parameters]);
}

/** Compiles bench/peers/<name>.cpp. Undefined where the compiler or the peer's Debian package is missing. */
export function nativePeer(name: string, ...flags: string[]): string | undefined {
  const source = join(ROOT, 'bench/peers', `${name}.cpp`);
  const program = join(
    CACHE,
    `peer-${name}-${createHash('sha256').update(readFileSync(source)).digest('hex').slice(0, 8)}`,
  );
  mkdirSync(CACHE, { recursive: true });
  return existsSync(program) || spawnSync('g++', ['-O3', '-o', program, source, ...flags]).status === 0
    ? program
    : undefined;
}

/** How long three.js takes to parse an OBJ that is already in memory. */
export function objLoaderMs(path: string): number {
  return Number(
    runProgram(process.execPath, ['--max-old-space-size=4096', join(ROOT, 'bench/peers/objLoader.mjs'), path]),
  );
}
