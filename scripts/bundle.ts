import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { build, type BuildOptions, type Metafile, type Plugin } from 'esbuild';
import { basename, dirname, join, relative } from 'pathe';
import { ROOT } from './project';

const DIST = join(ROOT, 'dist');
const VIEWERS = ['texture', 'model', 'terrain', 'mapEditor', 'archive', 'gallery', 'hex'];

/** Small, and needed at every start: a file of their own would cost more than it saves. */
const INLINED = /^(pathe|commander|lru-cache)$/;

/** Commander requires it for a feature that we do not use, and Node takes milliseconds to load it. */
const RARELY_USED_BUILTIN = /^node:child_process$/;

/** The WebAssembly modules that the build writes as base64. They are loaded as libraries are. */
const WASM = /\/generated\/\w+Wasm$/;

const vendorName = (specifier: string): string =>
  WASM.test(specifier) ? basename(specifier) : specifier.replace(/^@|\.js$/g, '').replaceAll('/', '-');

/**
 * A module that requires the library when one of its exports is first used. Importers are synchronous and cannot wait
 * for an import(), so without this a PPM's cook would start by loading every image and mesh library. esbuild builds an
 * import's namespace on the module's prototype, which is why the proxy sits there.
 */
function loadOnUse(file: string): string {
  return `
    let library;
    const load = () => (library ??= require(${JSON.stringify(file)}));
    const main = () => load().default ?? load();
    function callMain(...values) { return new.target ? new (main())(...values) : main()(...values); }
    const exported = (_, name) => (name === '__esModule' ? undefined : (load()[name] ?? main()[name]));
    module.exports = Object.setPrototypeOf(callMain, new Proxy({}, { get: exported }));`;
}

/**
 * Gives each library a bundle of its own in dist/vendor. The entry points then share one copy of it, and Node parses
 * it only when it is used. CommonJS, because Node starts sooner without its ES module loader.
 */
function vendorPlugin(found: Set<string>): Plugin {
  return {
    name: 'vendor',
    setup(bundler) {
      bundler.onResolve({ filter: /./, namespace: 'vendor' }, ({ path }) => ({ path, external: true }));
      bundler.onResolve({ filter: WASM }, ({ path, resolveDir }) => ({
        path: `./${relative(ROOT, join(resolveDir, path))}`,
        namespace: 'vendor',
      }));
      bundler.onResolve({ filter: /^[^./]/ }, ({ path, kind, importer }) => {
        if (RARELY_USED_BUILTIN.test(path)) return { path, namespace: 'vendor' };
        if (kind === 'entry-point' || importer.includes('node_modules')) return undefined;
        return isBuiltin(path) || INLINED.test(path) ? undefined : { path, namespace: 'vendor' };
      });
      bundler.onLoad({ filter: /./, namespace: 'vendor' }, ({ path }) => {
        if (isBuiltin(path)) return { contents: loadOnUse(path) };
        found.add(path);
        return { contents: loadOnUse(`./vendor/${vendorName(path)}.js`) };
      });
    },
  };
}

/**
 * Runs a format's reader and writer only when they are first used, which a synchronous caller could not get from an
 * import(). The extension's main thread knows the formats only by name, and is built without them.
 */
function formatParts(isWanted: boolean): Plugin {
  return {
    name: 'format parts',
    setup(bundler) {
      bundler.onResolve({ filter: /^\.\/(reader|writer)$/ }, ({ path, importer, resolveDir }) =>
        basename(importer) === 'format.ts' ? { path: join(resolveDir, path), namespace: 'part' } : undefined,
      );
      bundler.onLoad({ filter: /./, namespace: 'part' }, ({ path }) => {
        const name = basename(path);
        const getter = `get ${name}() { return require('./${name}').${name}; }`;
        return { contents: `module.exports = { ${isWanted ? getter : ''} };`, resolveDir: dirname(path) };
      });
    },
  };
}

/** esbuild copies an external module's exports at each import, and fifty copies of VS Code's API slow the activation. */
const vscodeOnce: Plugin = {
  name: 'vscode once',
  setup(bundler) {
    bundler.onResolve({ filter: /^vscode$/ }, ({ path, namespace }) =>
      namespace === 'api' ? { path, external: true } : { path, namespace: 'api' },
    );
    bundler.onLoad({ filter: /./, namespace: 'api' }, () => ({ contents: `export * from 'vscode';` }));
  },
};

/** Only from its sources can the parts of three.js that a loader does not use be left out. */
const threeFromSources: Plugin = {
  name: 'three from sources',
  setup(bundler) {
    bundler.onResolve({ filter: /^three$/ }, ({ kind }) =>
      bundler.resolve('three/src/Three.js', { kind, resolveDir: ROOT }),
    );
  },
};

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
    mainFields: ['module', 'main'],
  } satisfies BuildOptions;
  const libraries = new Set<string>();
  const own = {
    ...node,
    plugins: [formatParts(true), vendorPlugin(libraries)],
    supported: { 'dynamic-import': false },
  };

  const results = await Promise.all([
    build({
      ...own,
      plugins: [formatParts(false), vscodeOnce, vendorPlugin(libraries)],
      entryPoints: { extension: 'src/extension/main.ts' },
      outExtension: { '.js': '.cjs' },
    }),
    build({ ...own, entryPoints: { cli: 'src/cli/main.ts' }, banner: { js: '#!/usr/bin/env node' } }),
    build({
      ...own,
      entryPoints: {
        index: 'src/index.ts',
        worker: 'src/worker/main.ts',
        'cook-worker': 'src/cook/worker.ts',
        'spare-worker': 'src/worker/spare.ts',
      },
    }),
    build({
      ...common,
      entryPoints: Object.fromEntries(VIEWERS.map((viewer) => [viewer, `webview/${viewer}/main.tsx`])),
      outdir: join(DIST, 'webview'),
      target: 'chrome120',
      loader: { '.glsl': 'text', '.svg': 'text' },
      // webgl-debug expects Node's `global`, and assigns a name that it never declares.
      define: { global: 'globalThis', WebGLDebugUtils: 'globalThis.WebGLDebugUtils' },
    }),
  ]);
  const entryPoints = Object.fromEntries([...libraries].map((library) => [`vendor/${vendorName(library)}`, library]));
  const vendor = await build({ ...node, entryPoints, plugins: [threeFromSources], minify: true, sourcemap: false });
  return [...results, vendor].map(({ metafile }) => metafile);
}
