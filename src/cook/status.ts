// What is said of an asset's cooked form. Plain data and words, light enough for the host's main thread.
import type { CookOptions } from './importer';

export const STATE_LABELS = {
  fresh: 'Up to date',
  stale: 'Stale',
  uncooked: 'Not cooked',
  /** The output differs from what was written. */
  edited: 'Edited',
  /** There is an output, but no .meta that it is ours. */
  foreign: 'Foreign output',
  orphan: 'Orphaned',
  /** The output belongs to another source, helio.json has an error, or a file cannot or may not be read. */
  blocked: 'Cannot be cooked',
  /** A large file is still being hashed. Ask again. */
  checking: 'Checking',
} as const;

export type State = keyof typeof STATE_LABELS;

export interface CookState {
  state: State;
  /** A clause in plain text, such as "the source changed". Empty where the state says it all. */
  reason: string;
  /** Absent for an output whose source is gone or unknown. */
  source?: string;
  /** Where the output is or would be. */
  output?: string;
  /** The remaining fields are from the `.meta`, and describe the output as it was last cooked. */
  options?: Partial<CookOptions>;
  format?: string;
  sourceBytes?: number;
  outputBytes?: number;
  /** Of mip 0, in dB. Null when nothing was lost, and absent unless the format is lossy. */
  psnr?: number | null;
  /** In mip 0, the top left pixel of the block with the largest error. */
  worstBlock?: { x: number; y: number };
}

/** "Stale: the source changed". */
export function stateText({ state, reason }: CookState): string {
  return reason ? `${STATE_LABELS[state]}: ${reason}` : STATE_LABELS[state];
}

export function psnrText(psnr: number | null): string {
  return psnr === null ? 'lossless' : `${psnr.toFixed(2)} dB`;
}

/** The file to name an asset by. */
export function pathOf({ source, output }: CookState): string {
  return source ?? output ?? '';
}
