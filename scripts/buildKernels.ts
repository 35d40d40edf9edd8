import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { runInNewContext } from 'node:vm';
import { dirname, join } from 'pathe';
import { ROOT } from './project';

/** Each folder has its sources in assembly/. */
const KERNELS = { texture: 'src/texture/kernels', parsing: 'src/formats/kernels', oodle: 'src/homm5/kernels' };
/** The kernels have no imports and no checks. Warning 112 is about vectors that cross into JavaScript, and none does. */
const FLAGS =
  '-O3 --enable simd --runtime stub --initialMemory 4 --noAssert --uncheckedBehavior always --use abort= --disableWarning 112';
const BASIS = 'three/examples/jsm/libs/basis/basis_transcoder';

/** A file, and all that it imports. */
function sourcesOf(path: string, found = new Set<string>()): Set<string> {
  if (found.has(path)) return found;
  found.add(path);
  for (const [, route] of readFileSync(path, 'utf8').matchAll(/ from '(\.[^']*)'/g))
    sourcesOf(join(dirname(path), `${route}.ts`), found);
  return found;
}

function hashOf(paths: Set<string>): string {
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

const library = (path: string): Buffer => readFileSync(join(ROOT, 'node_modules', path));

/** Writes a module of base64, which every bundler and test runner can import. `script` comes before it. */
function embed(wasm: Buffer, folder: string, name: string, script = ''): void {
  const output = join(ROOT, folder, `generated/${name}Wasm.ts`);
  mkdirSync(dirname(output), { recursive: true });
  writeFileSync(output, `${script}export const WASM_BASE64: string = '${wasm.toString('base64')}';\n`);
}

/** three.js ships this CommonJS script where it counts as a module. Without `process` it looks for no files. */
function basisScript(): string {
  const script = library(`${BASIS}.js`)
    .toString()
    .replace(/^if \(typeof exports[^]*/m, '');
  return `// @ts-nocheck\nconst process = undefined;\n${script}export const start: (options: object) => unknown = BASIS;\n`;
}

function zstdWasm(): Buffer {
  return Buffer.from(/AGFzbQ[\w+/=]+/.exec(library('zstddec/dist/zstddec.mjs').toString())![0], 'base64');
}

/** meshoptimizer packs its WebAssembly into scripts that start it only asynchronously, so this catches it on the way. */
function meshoptWasm(file: string): Buffer {
  const script = library(`meshoptimizer/${file}`)
    .toString()
    .replace(/^export .*/m, '');
  let wasm = Buffer.alloc(0);
  const instantiate = (bytes: ArrayBuffer) => new Promise(() => (wasm = Buffer.from(new Uint8Array(bytes))));
  runInNewContext(script, { WebAssembly: { validate: () => true, instantiate } });
  return wasm;
}

/** Compiles the AssemblyScript kernels, and embeds them and the libraries' WebAssembly. */
export async function buildKernels(): Promise<void> {
  for (const [name, folder] of Object.entries(KERNELS)) {
    const sources = join(ROOT, folder, 'assembly');
    if (!existsSync(sources)) continue;
    const hash = hashOf(sourcesOf(join(sources, 'index.ts')));
    const cached = join(ROOT, 'node_modules/.cache/helio-kernels', `${hash}.wasm`);
    if (!existsSync(cached)) await compile(sources, cached);
    embed(readFileSync(cached), folder, name);
  }
  embed(meshoptWasm('meshopt_encoder.js'), 'src/mesh', 'meshoptEncoder');
  embed(meshoptWasm('meshopt_tangents.js'), 'src/mesh', 'meshoptTangents');
  embed(meshoptWasm('meshopt_decoder.mjs'), 'src/mesh', 'meshoptDecoder');
  embed(library('draco3dgltf/draco_decoder_gltf.wasm'), 'src/formats/gltf', 'draco');
  embed(library('@cwasm/jpeg-turbo/jpeg-turbo.wasm'), 'src/formats/jpeg', 'turbo');
  embed(library('@jsquash/webp/codec/dec/webp_dec.wasm'), 'src/formats/webp', 'webp');
  embed(library('lcms-wasm/dist/lcms.wasm'), 'src/formats', 'lcms');
  embed(library(`${BASIS}.wasm`), 'src/formats/ktx2', 'basis', basisScript());
  embed(zstdWasm(), 'src/formats/ktx2', 'zstd');
}
