// What a viewer shows in place of its picture, or over it.
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import { type Diagnostic, positionText } from '../../src/asset/diagnostics';
import { KIND_LABELS } from '../../src/asset/description';
import { factsOf, type Report } from '../../src/asset/report';
import type { FileAction } from '../../src/viewers/messages';
import { Icon, ToolButton } from './controls';
import { FactList } from './panel';
import { callShell, settings } from './host';
import type { IconName } from './icons';

const ACTION_LABELS: Record<FileAction, string> = {
  openAsText: 'Open as Text',
  showHexDump: 'Show Hex Dump',
  chooseGameFolder: 'Choose Game Folder…',
};

function ActionButton({ action, kind }: { action: FileAction; kind: 'button' | 'link' }): VNode {
  return (
    <button class={kind} onClick={() => void callShell('runAction', action)}>
      {ACTION_LABELS[action]}
    </button>
  );
}

function DiagnosticText({ diagnostic }: { diagnostic: Diagnostic }): VNode {
  const { file, line, column, offset, message, needsGameData } = diagnostic;
  const fileName = file?.split('/').at(-1);
  const place = [fileName !== settings.fileName && fileName, positionText(diagnostic)].filter(Boolean).join(', ');
  // The file that refers to a missing one often has the same name, so naming it would seem to offer the missing one.
  const target = needsGameData ? 'the first reference' : place;
  return (
    <span class="message">
      {message}{' '}
      {positionText(diagnostic) && (
        <button
          class="link"
          title={`${file ?? settings.fileName}, ${positionText(diagnostic)}`}
          onClick={() => void callShell('goTo', { file, line, column, offset })}
        >
          Go to {target}
        </button>
      )}
    </span>
  );
}

function Card({ icon, title, children }: { icon: IconName; title: string; children: ComponentChildren }): VNode {
  return (
    <div class="card" role={icon === 'error' ? 'alert' : undefined}>
      <h1>
        <Icon name={icon} />
        {title}
      </h1>
      {children}
      <p class="buttons">
        <ActionButton action="openAsText" kind="button" />
        <ActionButton action="showHexDump" kind="button" />
      </p>
    </div>
  );
}

export function FailureCard({ failure }: { failure: Diagnostic }): VNode {
  return (
    <Card icon="error" title={`${settings.fileName} cannot be shown`}>
      <p>
        <DiagnosticText diagnostic={failure} />
      </p>
      {failure.needsGameData && <ActionButton action="chooseGameFolder" kind="button" />}
    </Card>
  );
}

/** For a file that we recognise but do not draw. */
export function FactsCard({ report }: { report: Report }): VNode {
  return (
    <Card icon="info" title={report.description ? KIND_LABELS[report.description.kind] : settings.fileName}>
      <p>{report.description?.summary}. There is no picture for this kind of file.</p>
      <FactList facts={factsOf(report)} />
    </Card>
  );
}

export function NoWebglCard({ report }: { report: Report }): VNode {
  const [picture, setPicture] = useState<string>();
  useEffect(() => {
    let url: string | undefined;
    void callShell('thumbnail', undefined).then((png) => {
      url = png ? URL.createObjectURL(new Blob([png.slice()], { type: 'image/png' })) : undefined;
      setPicture(url);
    });
    return () => void (url && URL.revokeObjectURL(url));
  }, [report]);
  return (
    <Card icon="info" title="This window has no WebGL2">
      <p>
        The picture below is a still. For the full viewer, turn on hardware acceleration or update the graphics driver.
      </p>
      {picture && <img src={picture} alt={`Preview of ${settings.fileName}`} />}
      <FactList facts={factsOf(report)} />
    </Card>
  );
}

interface BannerProps {
  diagnostics: readonly Diagnostic[];
  /** The picture behind it is of an earlier version of the file. */
  isStale: boolean;
}

/** Lies over the picture rather than pushing it, and fades in late, so that a file in mid-write causes no flash. */
export function Banner({ diagnostics, isStale }: BannerProps): VNode | null {
  const [isExpanded, setExpanded] = useState(false);
  const [dismissed, setDismissed] = useState<string>();
  const identity = JSON.stringify([isStale, ...diagnostics.map(({ message }) => message)]);
  // A fault that went and came back is news.
  useLayoutEffect(() => setDismissed(undefined), [identity]);
  if (diagnostics.length === 0 || identity === dismissed) return null;
  const isError = diagnostics.some(({ severity }) => severity === 'error');
  return (
    <div class={`banner ${isError ? 'error' : 'warning'}`} role="status">
      <ul>
        {diagnostics.slice(0, isExpanded ? undefined : 1).map((diagnostic, index) => (
          <li key={index}>
            <Icon name={diagnostic.severity} />
            <DiagnosticText diagnostic={diagnostic} />
          </li>
        ))}
      </ul>
      <span class="banner-actions">
        {isStale && <span class="muted">Showing the last good version.</span>}
        {diagnostics.length > 1 && (
          <button class="link" aria-expanded={isExpanded} onClick={() => setExpanded(!isExpanded)}>
            {isExpanded ? 'Fewer' : `${diagnostics.length - 1} more`}
          </button>
        )}
        {diagnostics.some(({ needsGameData }) => needsGameData) && (
          <ActionButton action="chooseGameFolder" kind="link" />
        )}
        {isError && <ActionButton action="openAsText" kind="link" />}
        {isError && <ActionButton action="showHexDump" kind="link" />}
      </span>
      <ToolButton label="Dismiss" icon="close" onClick={() => setDismissed(identity)} />
    </div>
  );
}
