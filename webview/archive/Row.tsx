import type { VNode } from 'preact';
import { formatBytes, formatCount, formatTime } from '../../src/asset/description';
import type { ArchiveRow, RowKind } from '../../src/viewers/archive/messages';
import { Icon } from '../shell/controls';
import type { IconName } from '../shell/icons';
import { isOpenable, openRow } from './openRow';

const INDENT_PIXELS = 12;

const KIND_ICONS: Partial<Record<RowKind, IconName>> = { map: 'map', model: 'symbol-method', refused: 'warning' };
/** By format id. The formats that are not listed are pictures. */
const FORMAT_ICONS: Partial<Record<string, IconName>> = {
  'homm5-terrain': 'map',
  'homm5-geometry': 'symbol-method',
  obj: 'symbol-method',
  hmesh: 'symbol-method',
  'homm5-container': 'file-binary',
  granny2: 'file-binary',
  xdb: 'file-code',
  zip: 'file-zip',
};

function iconOf({ kind, format, isExpanded }: ArchiveRow): IconName {
  if (isExpanded !== undefined) return isExpanded ? 'chevron-down' : 'chevron-right';
  return KIND_ICONS[kind] ?? (format === undefined ? 'file' : (FORMAT_ICONS[format] ?? 'file-media'));
}

export function Row({ row, onToggle }: { row: ArchiveRow; onToggle: () => void }): VNode {
  const { kind, depth, label, detail, member, count, size, modifiedMs, isExpanded } = row;
  const folds = isExpanded !== undefined;
  return (
    <div
      class={`member ${kind}`}
      style={{ paddingLeft: `${depth * INDENT_PIXELS}px` }}
      title={member}
      data-expanded={isExpanded}
      onClick={({ detail: clickCount }) => folds && clickCount === 1 && onToggle()}
      onDblClick={(event) => folds && event.stopPropagation()}
    >
      <Icon name={iconOf(row)} />
      <span class="grow">
        <span class="name">{label}</span>
        {detail && kind !== 'refused' && <span class="detail">{detail}</span>}
        {count !== undefined && <span class="detail">{formatCount(count)}</span>}
      </span>
      {isOpenable(row) && (
        <button class="link open" tabIndex={-1} onClick={() => openRow(row)}>
          Open
        </button>
      )}
      {size !== undefined && <span class="size">{formatBytes(size)}</span>}
      {modifiedMs !== undefined && <span class="time">{formatTime(modifiedMs)}</span>}
    </div>
  );
}
