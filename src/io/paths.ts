import { resolve as resolveNatively } from 'node:path';
import { normalize } from 'pathe';

/** pathe's own `resolve` drops the `//` of a Windows share, which would turn `//server/art` into a local folder. */
export function resolve(...steps: string[]): string {
  return normalize(resolveNatively(...steps.map((step) => step.replaceAll('\\', '/'))));
}
