import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { formatCount } from '../../src/asset/description';
import type { ModelPart } from '../../src/asset/model';
import { Icon, SearchBox, ToolButton } from '../shell/controls';
import { useSavedState } from '../shell/savedState';
import { VirtualList } from '../shell/VirtualList';
import { isIsolated, type PartRows, type OutlineRow } from './outline';
import type { PartControls } from './useParts';

const MIN_SEARCHED_ROWS = 12;

function RowIcon({ kind, material }: OutlineRow): VNode {
  if (kind !== 'material') return <Icon name={kind === 'object' ? 'symbol-method' : 'layers'} />;
  if (material?.maps.diffuse) return <Icon name={material.maps.diffuse.path ? 'file-media' : 'warning'} />;
  return <span class="swatch" style={{ background: material && `color(srgb ${material.diffuse.join(' ')})` }} />;
}

interface OutlineListProps {
  outline: PartRows;
  parts: readonly ModelPart[];
  controls: PartControls;
  onFrame: (row: OutlineRow) => void;
}

export function OutlineList({ outline, parts, controls, onFrame }: OutlineListProps): VNode {
  const [tab, setTab] = useSavedState<'objects' | 'materials'>('outline', 'objects');
  const [search, setSearch] = useState('');
  const isSearchable = outline[tab].length >= MIN_SEARCHED_ROWS;
  const needle = isSearchable ? search.toLowerCase() : '';
  const rows = useMemo(
    () => outline[tab].filter(({ label }) => label.toLowerCase().includes(needle)),
    [outline, tab, needle],
  );
  const selected = controls.selection ? rows.indexOf(controls.selection) : -1;

  const renderRow = (index: number): VNode => {
    const row = rows[index];
    const isHidden = controls.isHidden(row);
    const isUndrawn = row.parts.every((part) => parts[part].undrawn);
    const count = row.parts.reduce((sum, part) => sum + parts[part].count, 0);
    return (
      <span class={`outline-row${row.isNested ? ' nested' : ''}${isHidden ? ' hidden' : ''}`}>
        <RowIcon {...row} />
        <span class="grow" title={isUndrawn ? `${row.label}: the game does not draw it` : row.label}>
          {row.label}
          {isUndrawn && <i class="muted"> undrawn</i>}
        </span>
        <span class="count muted">{formatCount(count)}</span>
        <span
          class="row-actions"
          onClick={(event) => event.stopPropagation()}
          onDblClick={(event) => event.stopPropagation()}
        >
          <ToolButton label="Frame" icon="screen-full" shortcut="F" onClick={() => onFrame(row)} />
          <ToolButton
            label="Isolate"
            icon="target"
            shortcut="I"
            pressed={isIsolated(controls.rules, row.key)}
            onClick={() => controls.isolate(row)}
          />
          <ToolButton
            label={isHidden ? 'Show' : 'Hide'}
            icon={isHidden ? 'eye-closed' : 'eye'}
            shortcut="H"
            onClick={() => controls.toggle(row)}
          />
        </span>
      </span>
    );
  };
  return (
    <div class="outline">
      <div class="outline-tabs">
        <ToolButton
          label="Objects and groups"
          text="Objects"
          pressed={tab === 'objects'}
          onClick={() => setTab('objects')}
        />
        <ToolButton
          label="Materials"
          text="Materials"
          pressed={tab === 'materials'}
          onClick={() => setTab('materials')}
        />
        <span class="grow" />
        <ToolButton
          label="Show all"
          icon="eye"
          shortcut="A"
          disabled={controls.rules.length === 0}
          onClick={controls.showAll}
        />
      </div>
      {isSearchable && <SearchBox label="Filter" value={search} onChange={setSearch} />}
      <VirtualList
        label="Outline"
        count={rows.length}
        row={renderRow}
        selected={selected < 0 ? undefined : selected}
        onSelect={(index) => controls.select(rows[index])}
        onActivate={(index) => onFrame(rows[index])}
      />
    </div>
  );
}
