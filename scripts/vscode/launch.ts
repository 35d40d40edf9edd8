// Starts either kind of VS Code with a profile of its own, so that the user's settings and extensions stay untouched.
import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { resolveCliPathFromVSCodeExecutablePath } from '@vscode/test-electron';
import { join } from 'pathe';
import type { Installation } from './find';

export interface Profile {
  /** The folder that holds all of it. */
  home: string;
  settings: Record<string, unknown>;
  /** Packages to install. */
  extensions: string[];
  /** For code-server. Without one, anybody on this machine can connect. */
  password?: string;
  env?: Record<string, string>;
}

const IS_WINDOWS = process.platform === 'win32';

function environment(installation: Installation, { home, env }: Profile): NodeJS.ProcessEnv {
  // These would move the port, or hand the folder to a VS Code that is already running.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(PORT|PASSWORD|HASHED_PASSWORD|CODE_SERVER_.*|VSCODE_.*|ELECTRON_.*|NODE_OPTIONS)$/.test(name),
  );
  const contained =
    installation.kind === 'server'
      ? { EXTENSIONS_GALLERY: '{}', XDG_DATA_HOME: home, XDG_RUNTIME_DIR: home, TMPDIR: home }
      : {};
  return { ...Object.fromEntries(inherited), ...contained, ...env };
}

function profileArguments(installation: Installation, { home }: Profile): string[] {
  const folders = [
    '--user-data-dir',
    join(home, 'data'),
    '--extensions-dir',
    join(home, 'extensions'),
    '--disable-telemetry',
  ];
  return installation.kind === 'desktop'
    ? folders
    : [installation.entry, '--config', join(home, 'config.yaml'), '--disable-update-check', ...folders];
}

export function prepareProfile(installation: Installation, profile: Profile): void {
  const { home, settings, password, extensions } = profile;
  mkdirSync(join(home, 'data/User'), { recursive: true });
  writeFileSync(join(home, 'data/User/settings.json'), JSON.stringify(settings));
  writeFileSync(join(home, 'config.yaml'), password ? `auth: password\npassword: "${password}"\n` : 'auth: none\n', {
    mode: 0o600,
  });
  const program =
    installation.kind === 'desktop'
      ? resolveCliPathFromVSCodeExecutablePath(installation.executable)
      : installation.node;
  const parameters = [
    ...profileArguments(installation, profile),
    ...extensions.flatMap((path) => ['--install-extension', path]),
    '--force',
  ];
  // On Windows the launcher is a batch file, which only a shell runs.
  const quote = (text: string) => (IS_WINDOWS ? `"${text}"` : text);
  execFileSync(quote(program), parameters.map(quote), { env: environment(installation, profile), shell: IS_WINDOWS });
}

/** In a process group of its own, which `endProcess` ends as a whole. */
export function startProcess(program: string, parameters: string[], env = process.env): ChildProcess {
  const child = spawn(program, parameters, { env, detached: !IS_WINDOWS, stdio: ['ignore', 'pipe', 'pipe'] });
  child.stdout.resume();
  child.stderr.resume();
  const end = () => endProcess(child);
  process.once('exit', end);
  return child.once('exit', () => process.off('exit', end));
}

export function endProcess(child: ChildProcess): void {
  if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
  try {
    if (IS_WINDOWS) execFileSync('taskkill', ['/pid', String(child.pid), '/t', '/f']);
    else process.kill(-child.pid, 'SIGKILL');
  } catch {
    // It had ended already.
  }
}

/** The first capture of `pattern` in what the process prints. */
export function printedBy(child: ChildProcess, pattern: RegExp): Promise<string> {
  return new Promise((resolve, reject) => {
    let output = '';
    const read = (chunk: Buffer) => {
      output += chunk.toString();
      const match = pattern.exec(output);
      if (!match) return;
      child.stdout?.off('data', read);
      child.stderr?.off('data', read);
      resolve(match[1]);
    };
    child.stdout?.on('data', read);
    child.stderr?.on('data', read);
    child.on('error', reject);
    child.on('exit', () => reject(new Error(`${child.spawnfile} ended early:\n${output}`)));
  });
}

export function startVsCode(installation: Installation, profile: Profile, parameters: string[]): ChildProcess {
  const isDesktop = installation.kind === 'desktop';
  const own = isDesktop
    ? ['--disable-updates', ...sandboxArguments()]
    : ['--bind-addr', '127.0.0.1:0', '--disable-proxy'];
  const program = isDesktop ? installation.executable : installation.node;
  return startProcess(
    program,
    [...profileArguments(installation, profile), ...own, ...parameters],
    environment(installation, profile),
  );
}

export async function serverAddress(server: ChildProcess, folder?: string): Promise<string> {
  const url = new URL(await printedBy(server, /listening on (http:\/\/127\.0\.0\.1:\d+\/)/));
  url.searchParams.set(...(folder ? (['folder', folder] as const) : (['ew', 'true'] as const)));
  return url.href;
}

/** Chromium refuses to start as root with its sandbox on. */
export function sandboxArguments(): string[] {
  return process.getuid?.() === 0 ? ['--no-sandbox'] : [];
}
