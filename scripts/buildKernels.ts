import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { runInNewContext } from 'node:vm';
import { dirname, join } from 'pathe';
import { ROOT } from './project';

/** Each folder has its sources in assembly/. `shared` are the TypeScript files that those import. */
const KERNELS = [
  { name: 'texture', folder: 'src/texture/kernels', shared: ['../blocks/etc2Tables.ts'] },
  { name: 'parsing', folder: 'src/formats/kernels', shared: ['../ascii.ts', 'layout.ts'] },
];
/** The kernels have no imports and no checks. Warning 112 is about vectors that cross into JavaScript, and none does. */
const FLAGS =
  '-O3 --enable simd --runtime stub --initialMemory 4 --noAssert --uncheckedBehavior always --use abort= --disableWarning 112';

function hashOf(paths: string[]): string {
  const hash = createHash('sha256').update(FLAGS);
  for (const path of [...paths, join(ROOT, 'node_modules/assemblyscript/package.json')])
    hash.update(readFileSync(path));
  return hash.digest('hex');
}

async function compile(sources: string, path: string): Promise<void> {
  const { main } = await import('assemblyscript/asc');
  // Another build may be reading the cache.
  const partial = `${path}.${process.pid}.wasm`;
  mkdirSync(dirname(path), { recursive: true });
  const { error, stderr } = await main(['index.ts', '--baseDir', sources, '--outFile', partial, ...FLAGS.split(' ')]);
  if (error) throw new Error(`The kernels do not compile.\n${stderr.toString()}`);
  renameSync(partial, path);
}

/** Writes a module of base64, which every bundler and test runner can import. */
function embed(wasm: string | Buffer, folder: string, name: string): void {
  const output = join(ROOT, folder, `generated/${name}Wasm.ts`);
  mkdirSync(dirname(output), { recursive: true });
  writeFileSync(
    output,
    `export const WASM_BASE64: string = '${(typeof wasm === 'string' ? readFileSync(wasm) : wasm).toString('base64')}';\n`,
  );
}

/** meshoptimizer packs its WebAssembly into scripts that start it only asynchronously, so this catches it on the way. */
function meshoptWasm(file: string): Buffer {
  const script = readFileSync(join(ROOT, 'node_modules/meshoptimizer', file), 'utf8').replace(/^export .*/m, '');
  let wasm = Buffer.alloc(0);
  const instantiate = (bytes: ArrayBuffer) => new Promise(() => (wasm = Buffer.from(new Uint8Array(bytes))));
  runInNewContext(script, { WebAssembly: { validate: () => true, instantiate } });
  return wasm;
}

/** Compiles the AssemblyScript kernels, and embeds them and the libraries' WebAssembly. */
export async function buildKernels(): Promise<void> {
  for (const { name, folder, shared } of KERNELS) {
    const sources = join(ROOT, folder, 'assembly');
    const own = readdirSync(sources).map((file) => join(sources, file));
    const hash = hashOf([...own.sort(), ...shared.map((file) => join(ROOT, folder, file))]);
    const cached = join(ROOT, 'node_modules/.cache/helio-kernels', `${hash}.wasm`);
    if (!existsSync(cached)) await compile(sources, cached);
    embed(cached, folder, name);
  }
  embed(meshoptWasm('meshopt_encoder.js'), 'src/mesh', 'meshoptEncoder');
  embed(meshoptWasm('meshopt_tangents.js'), 'src/mesh', 'meshoptTangents');
  embed(meshoptWasm('meshopt_decoder.mjs'), 'src/mesh', 'meshoptDecoder');
  embed(join(ROOT, 'node_modules/@cwasm/jpeg-turbo/jpeg-turbo.wasm'), 'src/formats/jpeg', 'turbo');
}
