import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'pathe';
import { onTestFinished } from 'vitest';
import { ROOT } from '../../scripts/project';

export function writeFiles(folder: string, files: Record<string, string | Uint8Array>) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

/** A new folder with these files in it, which is removed when the test ends. */
export function tempFolder(files: Record<string, string | Uint8Array> = {}) {
  const folder = join(realpathSync(mkdtempSync(join(tmpdir(), 'helio-test-'))));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  writeFiles(folder, files);
  return folder;
}

/** Runs the built command line. */
export function helio(args: string[], options: { cwd?: string; env?: NodeJS.ProcessEnv } = {}) {
  const { status, signal, stdout, stderr } = spawnSync(process.execPath, [join(ROOT, 'dist/cli.js'), ...args], {
    cwd: options.cwd,
    env: { ...process.env, HOMM5_DATA: '', ...options.env },
    encoding: 'utf8',
    maxBuffer: 1 << 28,
  });
  return { status, stdout, stderr, ...(signal && { signal }) };
}
