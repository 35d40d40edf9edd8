import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'pathe';
import { ROOT } from './project';

const SOURCES = join(ROOT, 'src/texture/kernels/assembly');
const SHARED_TABLES = join(ROOT, 'src/texture/blocks/etc2Tables.ts');
const OUTPUT = join(ROOT, 'src/texture/kernels/generated/wasm.ts');
/** The kernels have no imports and no checks. Warning 112 is about vectors that cross into JavaScript, and none does. */
const FLAGS =
  '-O3 --enable simd --runtime stub --noAssert --uncheckedBehavior always --use abort= --disableWarning 112';

function hashOfInputs(): string {
  const sources = readdirSync(SOURCES).map((name) => join(SOURCES, name));
  const hash = createHash('sha256').update(FLAGS);
  for (const path of [...sources.sort(), SHARED_TABLES, join(ROOT, 'node_modules/assemblyscript/package.json')]) {
    hash.update(readFileSync(path));
  }
  return hash.digest('hex');
}

async function compile(path: string): Promise<void> {
  const { main } = await import('assemblyscript/asc');
  // Another build may be reading the cache.
  const partial = `${path}.${process.pid}.wasm`;
  mkdirSync(dirname(path), { recursive: true });
  const { error, stderr } = await main(['index.ts', '--baseDir', SOURCES, '--outFile', partial, ...FLAGS.split(' ')]);
  if (error) throw new Error(`The kernels do not compile.\n${stderr.toString()}`);
  renameSync(partial, path);
}

/** Compiles the AssemblyScript kernels into a module of base64, which every bundler and test runner can import. */
export async function buildKernels(): Promise<void> {
  const cached = join(ROOT, 'node_modules/.cache/helio-kernels', `${hashOfInputs()}.wasm`);
  if (!existsSync(cached)) await compile(cached);
  mkdirSync(dirname(OUTPUT), { recursive: true });
  writeFileSync(OUTPUT, `export const WASM_BASE64: string = '${readFileSync(cached, 'base64')}';\n`);
}
