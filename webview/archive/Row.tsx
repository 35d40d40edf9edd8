import type { VNode } from 'preact';
import { formatBytes, formatCount } from '../../src/asset/description';
import { formatTime } from '../../src/asset/time';
import type { ArchiveRow, RowKind } from '../../src/protocol/archive';
import { Icon } from '../shell/controls';
import type { IconName } from '../shell/icons';
import { isOpenable, openRow } from './calls';

const INDENT_PIXELS = 12;

const KIND_ICONS: Partial<Record<RowKind, IconName>> = { map: 'map', model: 'symbol-method', refused: 'warning' };
const NAME_ICONS: [RegExp, IconName][] = [
  [/\.(dds|tga|png|jpe?g|bmp)$/i, 'file-media'],
  [/\.(xdb|xml|lua)$/i, 'file-code'],
  [/\.(txt|cfg|md)$/i, 'file-text'],
  [/\.(h5[mucp]|pak|zip)$/i, 'file-zip'],
  [/terrain\.bin$/i, 'map'],
  [/\/geometries\/[^/.]+$/i, 'symbol-method'],
];

function iconOf({ kind, member = '', isExpanded }: ArchiveRow): IconName {
  if (isExpanded !== undefined) return isExpanded ? 'chevron-down' : 'chevron-right';
  return KIND_ICONS[kind] ?? NAME_ICONS.find(([pattern]) => pattern.test(member))?.[1] ?? 'file-binary';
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
