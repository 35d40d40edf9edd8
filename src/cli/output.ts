import { type Diagnostic, positionText } from '../asset/diagnostics';
import { isInside, resolve, routeTo } from '../io/paths';

export const EXIT_FAILED = 1;
export const EXIT_USAGE = 2;

/** Text from a file must not move the cursor or retitle the terminal, so its control characters are spelt out. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`);
}

/** Relative to the working folder, where the file is inside it. */
export function shortPath(path: string): string {
  const here = resolve();
  return isInside(here, path) ? routeTo(here, path) : path;
}

/** Waits while a pipe is full. False once its reader has gone, as `head` does. */
export function printRaw(content: string | Uint8Array): Promise<boolean> {
  return new Promise((done) => process.stdout.write(content, (error) => done(!error)));
}

/** Results, to standard output. */
export async function printLines(lines: readonly string[]): Promise<void> {
  if (lines.length > 0) await printRaw(`${lines.map(printable).join('\n')}\n`);
}

export async function printJson(value: unknown): Promise<void> {
  await printRaw(`${JSON.stringify(value)}\n`);
}

/** Messages and progress, to standard error. */
export function printMessage(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

/** As compilers print them, so that terminals and CI link to the line. An error also sets the exit status. */
export function printDiagnostics(path: string | undefined, diagnostics: readonly Diagnostic[]): void {
  for (const diagnostic of diagnostics) {
    const { file = path, line, column, offset, severity, message } = diagnostic;
    const name = file === undefined ? 'helio' : shortPath(file);
    const place =
      line !== undefined
        ? `:${line}${column ? `:${column}` : ''}`
        : offset !== undefined
          ? `: ${positionText(diagnostic)}`
          : '';
    printMessage(`${name}${place}: ${severity}: ${message}`);
    if (severity === 'error') process.exitCode = EXIT_FAILED;
  }
}
