import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { formatCount } from '../../src/asset/description';
import { Icon, SearchBox, ToolButton } from '../shell/controls';
import { useSavedState } from '../shell/savedState';
import { VirtualList } from '../shell/VirtualList';
import type { LoadedModel } from './loadModel';
import { isIsolated, type OutlineRow, type PartRows } from './outline';
import { TexturePicture } from './TexturePicture';
import type { PartControls } from './useParts';

const MIN_SEARCHED_ROWS = 12;
const TABS = { objects: 'Objects', materials: 'Materials', bones: 'Bones' };
/** Deeper rows are not set further in, so that their names stay in sight. */
const MAX_INDENT = 12;

type Tab = keyof typeof TABS;

function RowIcon({ row: { kind, material }, model }: { row: OutlineRow; model: LoadedModel }): VNode | null {
  if (kind === 'bone') return null;
  if (kind !== 'material') return <Icon name={kind === 'object' ? 'symbol-method' : 'layers'} />;
  const map = material?.maps.diffuse;
  if (map) return <TexturePicture model={model} path={map.path} />;
  return <span class="swatch" style={{ background: material && `color(srgb ${material.diffuse.join(' ')})` }} />;
}

/** The rows that are not inside a folded one. */
function unfolded(rows: readonly OutlineRow[], folded: readonly string[]): OutlineRow[] {
  let limit = Infinity;
  return rows.filter(({ key, depth }) => {
    if (depth > limit) return false;
    limit = folded.includes(key) ? depth : Infinity;
    return true;
  });
}

interface OutlineListProps {
  outline: PartRows;
  model: LoadedModel;
  controls: PartControls;
  onFrame: (row: OutlineRow) => void;
}

function PartActions({
  row,
  model,
  controls,
  onFrame,
}: Omit<OutlineListProps, 'outline'> & { row: OutlineRow }): VNode {
  const isHidden = controls.isHidden(row);
  return (
    <>
      <span class="count muted">
        {formatCount(row.parts.reduce((sum, part) => sum + model.mesh.parts[part].count, 0))}
      </span>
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
    </>
  );
}

export function OutlineList({ outline, ...props }: OutlineListProps): VNode {
  const { model, controls, onFrame } = props;
  const [chosenTab, setTab] = useSavedState<Tab>('outline', 'objects');
  const [search, setSearch] = useState('');
  const [folded, setFolded] = useState<string[]>([]);
  const tabs = (Object.keys(TABS) as Tab[]).filter((name) => (name === 'bones' ? model.skeleton : !model.bonesOnly));
  // A bone may be picked in the picture.
  const tab = controls.selection?.kind === 'bone' ? 'bones' : tabs.includes(chosenTab) ? chosenTab : tabs[0];
  const all = outline[tab];
  const isSearchable = all.length >= MIN_SEARCHED_ROWS;
  const needle = isSearchable ? search.toLowerCase() : '';
  const rows = useMemo(
    () => (needle ? all.filter(({ label }) => label.toLowerCase().includes(needle)) : unfolded(all, folded)),
    [all, needle, folded],
  );
  const parents = useMemo(() => new Set(all.filter(({ depth }, index) => all[index + 1]?.depth > depth)), [all]);
  const selected = controls.selection ? rows.indexOf(controls.selection) : -1;

  const renderRow = (index: number): VNode => {
    const row = rows[index];
    const isPart = row.kind !== 'bone';
    const isUndrawn = isPart && row.parts.every((part) => model.mesh.parts[part].undrawn);
    const isFolded = folded.includes(row.key);
    const fold = (event: Event): void => {
      event.stopPropagation();
      setFolded(isFolded ? folded.filter((key) => key !== row.key) : [...folded, row.key]);
    };
    return (
      <span
        class={`outline-row${isPart && controls.isHidden(row) ? ' hidden' : ''}`}
        style={{ '--depth': needle ? 0 : Math.min(row.depth, MAX_INDENT) }}
      >
        {parents.size > 0 && (
          <button class="fold" aria-label={isFolded ? 'Unfold' : 'Fold'} hidden={!parents.has(row)} onClick={fold}>
            <Icon name={isFolded ? 'chevron-right' : 'chevron-down'} />
          </button>
        )}
        <RowIcon row={row} model={model} />
        <span class="grow" title={isUndrawn ? `${row.label}: the game does not draw it` : row.label}>
          {row.label}
          {isUndrawn && <i class="muted"> undrawn</i>}
        </span>
        {isPart && <PartActions {...props} row={row} />}
      </span>
    );
  };
  const show = (name: Tab): void => {
    if (controls.selection?.kind === 'bone' && name !== 'bones') controls.select(undefined);
    setTab(name);
  };
  return (
    <div class="outline" style={{ '--rows': all.length + (isSearchable ? 1.3 : 0) }}>
      <div class="outline-tabs">
        {tabs.map((name) => (
          <ToolButton
            key={name}
            label={name === 'objects' ? 'Objects and groups' : TABS[name]}
            text={TABS[name]}
            pressed={tab === name}
            onClick={() => show(name)}
          />
        ))}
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
