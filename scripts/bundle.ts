import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { build, type BuildOptions, type Metafile, type Plugin } from 'esbuild';
import { join } from 'pathe';
import { ROOT } from './project';

const DIST = join(ROOT, 'dist');
const VIEWERS = ['texture', 'model', 'terrain', 'archive', 'hex'];

/** Small, and needed at every start: a file of their own would cost more than it saves. */
const INLINED = /^(pathe|commander|lru-cache)$/;

const vendorName = (specifier: string): string => specifier.replace(/^@|\.js$/g, '').replaceAll('/', '-');

/**
 * Gives each library a bundle of its own in dist/vendor. The entry points then share one copy of it, and Node parses
 * it only when the code that needs it runs. CommonJS, because the ES module loader adds a third to Node's start-up.
 */
function vendorPlugin(found: Set<string>): Plugin {
  return {
    name: 'vendor',
    setup(bundler) {
      bundler.onResolve({ filter: /^[^./]/ }, ({ path, kind, importer }) => {
        if (kind === 'entry-point' || importer.includes('node_modules')) return undefined;
        if (isBuiltin(path) || path === 'vscode' || INLINED.test(path)) return undefined;
        found.add(path);
        return { path: `./vendor/${vendorName(path)}.js`, external: true };
      });
    },
  };
}

/** Writes dist/, and gives what went into each bundle. */
export async function bundle(isRelease: boolean): Promise<Metafile[]> {
  rmSync(DIST, { recursive: true, force: true });
  mkdirSync(DIST);
  writeFileSync(join(DIST, 'package.json'), '{ "type": "commonjs" }\n');

  const common = {
    absWorkingDir: ROOT,
    bundle: true,
    minify: isRelease,
    sourcemap: !isRelease,
    metafile: true,
    logLevel: 'warning',
  } satisfies BuildOptions;
  const node = {
    ...common,
    platform: 'node',
    target: 'node20',
    format: 'cjs',
    outdir: DIST,
    external: ['vscode'],
    mainFields: ['module', 'main'],
  } satisfies BuildOptions;
  const libraries = new Set<string>();
  const own = { ...node, plugins: [vendorPlugin(libraries)], supported: { 'dynamic-import': false } };

  const results = await Promise.all([
    build({ ...own, entryPoints: { extension: 'src/extension/main.ts' }, outExtension: { '.js': '.cjs' } }),
    build({ ...own, entryPoints: { cli: 'src/cli/main.ts' }, banner: { js: '#!/usr/bin/env node' } }),
    build({
      ...own,
      entryPoints: { index: 'src/index.ts', worker: 'src/worker/main.ts', 'cook-worker': 'src/cook/worker.ts' },
    }),
    build({
      ...common,
      entryPoints: Object.fromEntries(VIEWERS.map((viewer) => [viewer, `webview/${viewer}/main.tsx`])),
      outdir: join(DIST, 'webview'),
      target: 'chrome120',
      loader: { '.glsl': 'text', '.ttf': 'file' },
      assetNames: '[name]',
      define: { global: 'globalThis' }, // For webgl-debug.
    }),
  ]);
  const entryPoints = Object.fromEntries([...libraries].map((library) => [`vendor/${vendorName(library)}`, library]));
  const vendor = await build({ ...node, entryPoints, minify: true, sourcemap: false });
  return [...results, vendor].map(({ metafile }) => metafile);
}
