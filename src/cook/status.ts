// What is said of an asset's cooked form. Plain data and words, light enough for the host's main thread.
import type { Role } from '../texture/settings';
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
  /** Its last cook in the editor failed, and nothing that it reads has changed since. */
  failed: 'Failed',
  excluded: 'Excluded in helio.json',
  /** A large file is still being hashed. Ask again. */
  checking: 'Checking',
} as const;

/** The `format` of an output that another command made: see imports.ts. */
export const IMPORTED = 'imported';

export type State = keyof typeof STATE_LABELS;

export interface CookState {
  state: State;
  /** A clause in plain text, such as "the source changed". Empty where the state says it all. */
  reason: string;
  /** Absent for an output whose source is gone or unknown. */
  source?: string;
  /** The name of an image that is embedded in the source. */
  part?: string;
  /** Where the output is or would be. */
  output?: string;
  /** The remaining fields are from the `.meta`, and describe the output as it was last cooked. */
  options?: Partial<CookOptions>;
  role?: Role;
  /** A clause, such as "it is a material's normal map". */
  roleReason?: string;
  format?: string;
  sourceBytes?: number;
  outputBytes?: number;
  /** Of mip 0, in dB. Null when nothing was lost, and absent unless the format is lossy. */
  psnr?: number | null;
  /** The same for its worst channel, alpha included. */
  channelPsnr?: number | null;
  /** A normal map's mean error, in degrees. */
  angle?: number;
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
export function pathOf({ source, part, output, format }: CookState): string {
  // One source may have many embedded images, and may be imported to many places.
  return (part === undefined && format !== IMPORTED ? source : undefined) ?? output ?? '';
}

/** The reason of each failed cook, by the path of its asset. Only the editor remembers them. */
export type Failures = Record<string, string | undefined>;

export function withFailure<Asset extends CookState>(asset: Asset, failures: Failures): Asset {
  const reason = asset.state === 'uncooked' || asset.state === 'stale' ? failures[pathOf(asset)] : undefined;
  return reason === undefined ? asset : { ...asset, state: 'failed', reason };
}

/** The source's path, or the embedded image's. */
export function inputOf({ source, part }: { source: string; part?: string }): string {
  return part === undefined ? source : `${source}/${part}`;
}
