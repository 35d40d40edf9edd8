// The package as a stranger gets it: outside the checkout, with none of our development dependencies.
import { execFileSync, execSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'pathe';
import { expect, test } from 'vitest';
import { MANIFEST, ROOT } from '../../scripts/project';
import { tempFolder } from '../support/files';

const PROGRAM = `
import { type AssetMeta, defaultRegistry } from 'helio-assets';
const source = Uint8Array.from('P3 1 1 255 9 9 9\\n', (letter) => letter.charCodeAt(0));
const meta: AssetMeta = defaultRegistry().run('dot.ppm', source, { target: 'desktop', compress: true }).meta;
console.log(meta.format, meta.payloadBytes);
// @ts-expect-error The types are real, so an unknown target is refused.
export const wrong = () => defaultRegistry().run('dot.ppm', source, { target: 'toaster', compress: true });
`;

test('the npm tarball gives a working helio and a typed library, for import and for require', () => {
  const folder = tempFolder({
    'package.json': '{}',
    'dot.ppm': 'P3 1 1 255 9 9 9\n',
    'esm.mts': PROGRAM,
    'common.cts': PROGRAM,
  });
  const shell = (command: string, cwd = folder) => execSync(command, { cwd, encoding: 'utf8', stdio: 'pipe' });
  const node = (...parameters: string[]) =>
    execFileSync(process.execPath, parameters, { cwd: folder, encoding: 'utf8' });
  shell(`npm pack --ignore-scripts --pack-destination "${folder}"`, ROOT);
  shell(`npm install --offline --no-audit --no-fund ./${MANIFEST.name}-${MANIFEST.version}.tgz`);

  shell('npx --no helio cook dot.ppm');
  expect(JSON.parse(shell('npx --no -- helio info --json dot.htex'))).toMatchObject({ kind: 'texture', width: 1 });

  node(join(ROOT, 'node_modules/typescript/bin/tsc'), '--strict', '--module', 'nodenext', 'esm.mts', 'common.cts');
  expect([node('esm.mjs'), node('common.cjs')]).toEqual(['bc1 28\n', 'bc1 28\n']);
});

test('the extension copies the API of VS Code once, not at each import', () => {
  expect(readFileSync(join(ROOT, 'dist/extension.cjs'), 'utf8').match(/require\("vscode"\)/g)).toHaveLength(1);
});
