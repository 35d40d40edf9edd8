export type Severity = 'error' | 'warning' | 'info';

/** A line (from 1) in a text format, or a byte offset in a binary one. */
export interface Position {
  /** Set when the place is in another file than the one that was opened, such as its MTL. */
  file?: string;
  line?: number;
  /** From 1. */
  column?: number;
  offset?: number;
}

export interface Diagnostic extends Position {
  severity: Severity;
  /** Plain text: what was expected, what was found and, where there is one, the cure. */
  message: string;
  /** What is missing may be in the game's own archives, so the viewer offers to choose the game folder. */
  needsGameData?: boolean;
  /** The file is missing, empty or ends early, as it does while a program writes it. Viewers raise no alarm. */
  unfinished?: boolean;
}

/** A fault in the user's file or request, as opposed to a bug of ours. */
export class AssetError extends Error {
  override readonly name = 'AssetError';

  constructor(
    message: string,
    readonly details: Omit<Diagnostic, 'severity' | 'message'> = {},
  ) {
    super(message);
  }
}

const SYSTEM_CAUSES: Record<string, string | undefined> = {
  ENOTDIR: 'The file does not exist: part of its path is not a folder.',
  EISDIR: 'This is a folder, not a file.',
  ENODEV: 'This is a device or a pipe, not a file.',
  EACCES: 'Permission was denied.',
  EPERM: 'Permission was denied.',
  EBUSY: 'Another program has locked the file.',
  ENOSPC: 'The disk is full.',
  EROFS: 'The file system is read-only.',
};

/** Marks a message that no check of ours produced. Tests on bad input fail when they see it. */
export const UNEXPECTED = 'Unexpected failure';

/** It must not be taken for damage in the file. */
export function isOutOfMemory(error: unknown): boolean {
  const { code = '', message = '' } = Object(error) as { code?: string; message?: string };
  return (
    /^(ENOMEM|ERR_MEMORY_ALLOCATION_FAILED|ERR_WORKER_OUT_OF_MEMORY)$/.test(code) ||
    (error instanceof RangeError && /allocat|memory/i.test(message))
  );
}

export function toDiagnostic(error: unknown): Diagnostic {
  if (error instanceof AssetError) return { ...error.details, severity: 'error', message: error.message };
  const { code, message } = Object(error) as { code?: string; message?: string };
  if (code === 'ENOENT') return { severity: 'error', message: 'The file does not exist.', unfinished: true };
  if (isOutOfMemory(error))
    return { severity: 'error', message: 'There is not enough memory. Close other programs, or use a smaller file.' };
  const cause = code === undefined ? undefined : SYSTEM_CAUSES[code];
  return { severity: 'error', message: cause ?? `${UNEXPECTED}: ${message ?? String(error)}` };
}

export function hasErrors(diagnostics: readonly Diagnostic[]): boolean {
  return diagnostics.some(({ severity }) => severity === 'error');
}

/** "line 12", "byte 4096 (0x1000)" or nothing. */
export function positionText({ line, offset }: Position): string | undefined {
  if (line !== undefined) return `line ${line}`;
  return offset === undefined ? undefined : `byte ${offset} (0x${offset.toString(16).toUpperCase()})`;
}
