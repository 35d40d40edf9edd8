import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { type Fact, formatBytes, formatCount, formatTime } from '../../src/asset/description';
import { type Diagnostic, toDiagnostic } from '../../src/asset/diagnostics';
import { factsOf, type Report } from '../../src/asset/report';
import type { ArchiveHostCalls, ArchiveRow, MemberPreview } from '../../src/viewers/archive/messages';
import { Icon, ToolButton } from '../shell/controls';
import { FactList, Section } from '../shell/panel';
import { call, isOpenable, openRow } from './calls';

/** A held arrow key passes many rows, none of which is worth decoding. */
const SETTLE_MS = 80;
const DIAGNOSTICS_SHOWN = 2;

type Preview = Partial<MemberPreview> & { failure?: Diagnostic };

function usePreview(member: string | undefined, version: unknown): Preview | undefined {
  const [answer, setAnswer] = useState<{ member: string; preview: Preview }>();
  useEffect(() => {
    if (member === undefined) return undefined;
    const stop = new AbortController();
    const timer = setTimeout(() => {
      call('preview', member, { signal: stop.signal }).then(
        (preview) => setAnswer({ member, preview }),
        (error: unknown) => stop.signal.aborted || setAnswer({ member, preview: { failure: toDiagnostic(error) } }),
      );
    }, SETTLE_MS);
    return () => {
      clearTimeout(timer);
      stop.abort();
    };
  }, [member, version]);
  return answer?.member === member ? answer?.preview : undefined;
}

function rowFacts({ size, count, modifiedMs }: ArchiveRow, report?: Report): Fact[] {
  const sizeFacts = size === undefined ? [] : [{ label: 'File size', value: formatBytes(size) }];
  return [
    ...(report ? factsOf(report) : sizeFacts),
    ...(count === undefined ? [] : [{ label: 'Files', value: formatCount(count) }]),
    ...(modifiedMs === undefined ? [] : [{ label: 'Modified', value: formatTime(modifiedMs) }]),
  ];
}

function Selected({ row, member, archive }: { row: ArchiveRow; member: string; archive: Report }): VNode {
  const canOpen = isOpenable(row);
  const preview = usePreview(canOpen ? member : undefined, archive);
  const run = (command: ArchiveHostCalls['runOnMember']['params']['command']) => (): void =>
    void call('runOnMember', { member, command });
  // A file in no format of ours has nothing wrong with it.
  const found = preview?.report?.format ? preview.report.diagnostics.slice(0, DIAGNOSTICS_SHOWN) : [];
  const diagnostics = preview?.failure ? [preview.failure] : found;
  return (
    <Section title={row.kind === 'folder' ? 'Folder' : 'Selected'}>
      <div class="member-actions">
        {canOpen && (
          <>
            <button class="button" onClick={() => openRow(row)}>
              Open
            </button>
            <ToolButton
              label="Open to the side"
              icon="split-horizontal"
              shortcut="S"
              onClick={() => openRow(row, true)}
            />
            <ToolButton label="Show hex dump" icon="file-binary" onClick={run('showHexDump')} />
            <ToolButton label="Show which copy wins" icon="versions" onClick={run('showCopies')} />
          </>
        )}
        <ToolButton label="Extract" icon="desktop-download" onClick={run('extract')} />
        <ToolButton label="Copy path" icon="copy" shortcut="C" onClick={() => void call('copyText', member)} />
      </div>
      {preview?.picture && <img class="member-picture" src={preview.picture} alt={`Preview of ${row.label}`} />}
      {preview?.excerpt && <pre class="member-excerpt">{preview.excerpt}</pre>}
      <FactList facts={rowFacts(row, preview?.report)} />
      {diagnostics.map(({ severity, message }) => (
        <p key={message} class="member-problem message">
          <Icon name={severity} /> {message}
        </p>
      ))}
    </Section>
  );
}

export function MemberPanel({ row, archive }: { row?: ArchiveRow; archive: Report }): VNode {
  if (row?.member && row.kind !== 'refused') return <Selected row={row} member={row.member} archive={archive} />;
  return <p class="note muted">Select a file to preview it here. A double click opens it.</p>;
}
