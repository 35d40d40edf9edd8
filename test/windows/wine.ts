// The Windows build of Node, run by Wine. Wine ignores letter case and refuses to replace an open file, as Windows does.
import { execFileSync, spawnSync } from 'node:child_process';
import { closeSync, existsSync, mkdirSync, openSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'pathe';
import which from 'which';
import { CACHE } from '../../scripts/vscode/find';

const NODE_VERSION = '20.20.0';
const HOME = join(CACHE, `windows-node-${NODE_VERSION}`);
const PREFIX = join(HOME, 'wine');
const ENVIRONMENT = { ...process.env, WINEPREFIX: PREFIX, WINEDEBUG: '-all', LANG: 'C.UTF-8', HOMM5_DATA: '' };

export const hasWine =
  process.platform === 'linux' && ['wine', 'micromamba'].every((name) => which.sync(name, { nothrow: true }));

const run = (program: string, ...parameters: string[]) =>
  execFileSync(program, parameters, { env: ENVIRONMENT, stdio: 'ignore' });

export function startWine() {
  const complete = join(HOME, '.complete');
  if (!existsSync(complete)) {
    rmSync(HOME, { recursive: true, force: true });
    const platform = ['--platform', 'win-64', '--no-deps'];
    run(
      'micromamba',
      'create',
      '-y',
      '-p',
      join(HOME, 'node'),
      '-c',
      'conda-forge',
      ...platform,
      `nodejs=${NODE_VERSION}`,
    );
    run('wine', 'winecfg', '-v', 'win10'); // Node refuses the version that Wine claims by default.
    run('wineserver', '--wait');
    writeFileSync(complete, '');
  }
  run('wineserver', '--persistent=60'); // Else each command waits for Wine to start.
}

export const stopWine = () => spawnSync('wineserver', ['--kill'], { env: ENVIRONMENT });

/** Makes `D:\` and `\\nas\art` lead to these folders. */
export function mount(folders: { drive: string; share: string }) {
  for (const [name, folder] of [
    ['d:', folders.drive],
    ['unc/nas/art', folders.share],
  ]) {
    const link = join(PREFIX, 'dosdevices', name);
    for (const needed of [folder, join(link, '..')]) mkdirSync(needed, { recursive: true });
    rmSync(link, { force: true });
    symlinkSync(folder, link);
  }
}

/** Output goes through files, since Node cannot use a pipe under Wine. */
export function windowsNode(parameters: string[], cwd: string) {
  const paths = ['stdout', 'stderr'].map((name) => join(HOME, name));
  const descriptors = paths.map((path) => openSync(path, 'w'));
  const { status } = spawnSync('wine', [join(HOME, 'node/node.exe'), ...parameters], {
    cwd,
    env: ENVIRONMENT,
    stdio: ['ignore', ...descriptors],
  });
  for (const descriptor of descriptors) closeSync(descriptor);
  const [stdout, stderr] = paths.map((path) => readFileSync(path, 'utf8'));
  return { status, stdout, stderr };
}
