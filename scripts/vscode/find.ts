// Finds or installs a VS Code: the user's own, else code-server from conda-forge, else a downloaded desktop build.
import { execFileSync } from 'node:child_process';
import { existsSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { downloadAndUnzipVSCode } from '@vscode/test-electron';
import { dirname, join } from 'pathe';
import which from 'which';

export type Installation = { kind: 'desktop'; executable: string } | { kind: 'server'; node: string; entry: string };

export const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'helio-assets');
const DEFAULT_CODE_SERVER = '4.114.0';

/** `code` on PATH is a launcher script. The program itself lies a platform's own distance from it. */
function usersDesktop(): string | undefined {
  const launcher = which.sync('code', { nothrow: true });
  const bin = launcher && dirname(realpathSync(launcher));
  const relatives = ['../code', '../Code.exe', '../../../MacOS/Code', '../../../MacOS/Electron'];
  return [
    ...(bin ? relatives.map((relative) => join(bin, relative)) : []),
    '/Applications/Visual Studio Code.app/Contents/MacOS/Code',
    '/Applications/Visual Studio Code.app/Contents/MacOS/Electron',
    '/snap/code/current/usr/share/code/code',
  ].find(
    (path) =>
      existsSync(path) &&
      existsSync(join(dirname(path), process.platform === 'darwin' ? '../Resources' : 'resources.pak')),
  );
}

function codeServer(version: string): Installation {
  const prefix = join(CACHE, `code-server-${version}`);
  const complete = join(prefix, '.complete');
  if (!existsSync(complete)) {
    console.log(`Installing code-server ${version} in ${prefix}`);
    rmSync(prefix, { recursive: true, force: true });
    execFileSync('micromamba', ['create', '-q', '-y', '-p', prefix, '-c', 'conda-forge', `code-server=${version}`], {
      stdio: 'inherit',
    });
    writeFileSync(complete, '');
  }
  // Not bin/code-server, which takes whichever node is on PATH and splits its arguments at spaces.
  return { kind: 'server', node: join(prefix, 'bin/node'), entry: join(prefix, 'share/code-server/out/node/entry.js') };
}

/** VSCODE_EXECUTABLE names a desktop build, and CODE_SERVER_VERSION asks for that code-server. */
export async function findVsCode(): Promise<Installation> {
  const { VSCODE_EXECUTABLE, CODE_SERVER_VERSION } = process.env;
  if (CODE_SERVER_VERSION) return codeServer(CODE_SERVER_VERSION);
  const executable = VSCODE_EXECUTABLE ?? usersDesktop();
  if (executable) return { kind: 'desktop', executable };
  if (process.platform !== 'win32' && which.sync('micromamba', { nothrow: true }))
    return codeServer(DEFAULT_CODE_SERVER);
  // On macOS the library gives the program's old name. The version that knows the new one needs Node 22.
  const downloaded = await downloadAndUnzipVSCode({ cachePath: CACHE });
  return { kind: 'desktop', executable: existsSync(downloaded) ? downloaded : downloaded.replace(/Electron$/, 'Code') };
}
