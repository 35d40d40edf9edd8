// What the commands do with a check's result, without loading the checks.
import { countOf } from '../../asset/description';
import type { Severity } from '../../asset/diagnostics';
import { routeBelow } from '../../io/paths';
import type { CheckResult } from './checkMod';

export function checkSummary({ files, documentCount, overrides, notes }: CheckResult): string {
  const findings = [...files.flatMap((file) => file.findings), ...notes.filter(({ severity }) => severity !== 'info')];
  const nouns: Record<Severity, string> = { error: 'error', warning: 'warning', info: 'info message' };
  const counts = Object.entries(nouns).flatMap(([severity, noun]) => {
    const { length } = findings.filter((finding) => finding.severity === severity);
    return length > 0 ? countOf(length, noun) : [];
  });
  const overridden = overrides.length > 0 ? ` The mod overrides ${countOf(overrides.length, 'file')} of the game.` : '';
  return `Checked ${countOf(documentCount, 'document')}: ${counts.join(', ') || 'no problems'}.${overridden}`;
}

/** The files or folders that changed, and the documents that refer to them or into them. */
export function pathsToRecheck({ files, roots }: CheckResult, changed: string[]): string[] {
  const keys = new Set(changed.flatMap((path) => roots.flatMap((root) => routeBelow(root, path)?.toLowerCase() ?? [])));
  const pattern = new RegExp(`\n(${[...keys].map((key) => key.replace(/[^\w/ ]/g, '\\$&')).join('|')})[\n/]`);
  const referrers = keys.size > 0 ? files.filter(({ targets }) => pattern.test(targets)) : [];
  return [...new Set([...changed, ...referrers.map(({ path }) => path)])];
}
