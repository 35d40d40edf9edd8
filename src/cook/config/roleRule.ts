import { applyEdits, modify } from 'jsonc-parser';
import { AssetError } from '../../asset/diagnostics';
import { parseConfig } from './projects';

/** The text of a helio.json, with a last rule that gives one file a role. Comments and layout are kept. */
export function withRoleRule(text: string, file: string, route: string, role: string): string {
  const { value, diagnostics } = parseConfig(text, file);
  if (!value) throw new AssetError(diagnostics[0].message, diagnostics[0]);
  // A backslash is a separator in our globs, so a character with a meaning there cannot be escaped.
  const match = `./${route.replace(/[*?[\]{}()!+@|^$\\]/g, '?')}`;
  const rules = value.rules ?? [];
  const formattingOptions = { insertSpaces: !/^\t/m.test(text), tabSize: /^ +/m.exec(text)?.[0].length ?? 2 };
  const edits =
    rules.at(-1)?.match === match
      ? modify(text, ['rules', rules.length - 1, 'role'], role, { formattingOptions })
      : modify(text, ['rules', rules.length], { match, role }, { formattingOptions, isArrayInsertion: true });
  return applyEdits(text, edits);
}
