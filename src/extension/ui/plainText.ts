import { basename } from 'pathe';
import { formatCount } from '../../asset/description';
import { type Diagnostic, positionText } from '../../asset/diagnostics';

const MAX_LISTED = 8;

/** Notifications turn `[label](target)` into a link, even a command link, so text from a file must not form one. */
export function notificationText(text: string): string {
  return text.replaceAll('](', ']\u200b(');
}

/** Quick picks and the status bar turn `$(name)` into an icon, so text from a file must not form one. */
export function labelText(text: string): string {
  return text.replaceAll('$(', '\\$(');
}

export function diagnosticText(diagnostic: Diagnostic): string {
  const place = [diagnostic.file && basename(diagnostic.file), positionText(diagnostic)].filter(Boolean).join(', ');
  return place ? `${place}: ${diagnostic.message}` : diagnostic.message;
}

/** The first few, one a line, for a dialog's detail. */
export function listText(lines: readonly string[]): string {
  const rest = lines.length - MAX_LISTED;
  return [...lines.slice(0, MAX_LISTED), ...(rest > 0 ? [`and ${formatCount(rest)} more`] : [])].join('\n');
}
