import { formatCount } from '../../asset/description';
import type { Diagnostic, Severity } from '../../asset/diagnostics';

const LISTED_PER_KIND = 10;
const QUOTED_CHARACTERS = 80;

export function quoted(text: string): string {
  return `“${text.length > QUOTED_CHARACTERS ? `${text.slice(0, QUOTED_CHARACTERS)}…` : text}”`;
}

/** Lists the first few faults of each kind and counts the rest. */
export class FaultLog {
  private readonly kinds = new Map<string, { listed: Diagnostic[]; more: number }>();

  /** @param message A function, because a file may have millions of faults that are never put into words. */
  add(kind: string, severity: Severity, line: number, message: () => string, file?: string): void {
    let faults = this.kinds.get(kind);
    if (!faults) this.kinds.set(kind, (faults = { listed: [], more: 0 }));
    if (faults.listed.length === LISTED_PER_KIND) faults.more++;
    else faults.listed.push({ severity, message: message(), line, ...(file === undefined ? {} : { file }) });
  }

  /** Errors first, then by line. */
  diagnostics(): Diagnostic[] {
    const all = [...this.kinds.values()].flatMap(({ listed, more }) =>
      listed.map((fault, index) =>
        more > 0 && index === listed.length - 1
          ? { ...fault, message: `${fault.message} Later faults of this kind: ${formatCount(more)}.` }
          : fault,
      ),
    );
    const rank = ({ severity }: Diagnostic): number => (severity === 'error' ? 0 : 1);
    return all.sort((a, b) => rank(a) - rank(b) || (a.line ?? 0) - (b.line ?? 0));
  }
}
