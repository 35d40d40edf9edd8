import type { VNode } from 'preact';
import { type AssetKind, formatBytes, formatCount, formatTime } from '../../src/asset/description';
import type { ArchiveRow, RowKind } from '../../src/viewers/archive/messages';
import { Icon } from '../shell/controls';
import type { IconName } from '../shell/icons';
import { isOpenable, openRow } from './calls';

const INDENT_PIXELS = 12;

const KIND_ICONS: Partial<Record<RowKind, IconName>> = { map: 'map', model: 'symbol-method', refused: 'warning' };
const ASSET_ICONS: Partial<Record<AssetKind, IconName>> = {
  texture: 'file-media',
  mesh: 'symbol-method',
  terrain: 'map',
  document: 'file-code',
  archive: 'file-zip',
};

function iconOf({ kind, assetKind, isExpanded }: ArchiveRow): IconName {
  if (isExpanded !== undefined) return isExpanded ? 'chevron-down' : 'chevron-right';
  return KIND_ICONS[kind] ?? (assetKind ? (ASSET_ICONS[assetKind] ?? 'file-binary') : 'file');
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
