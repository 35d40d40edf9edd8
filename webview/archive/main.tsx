import './archive.css';
import type { VNode } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';
import { countOf } from '../../src/asset/description';
import type { ArchiveRow, RowQuery } from '../../src/viewers/archive/messages';
import { SearchBox, ToolButton } from '../shell/controls';
import type { KeyBinding } from '../shell/keys';
import { useSavedState } from '../shell/savedState';
import { startPage } from '../shell/start';
import type { ToolGroups } from '../shell/Toolbar';
import { useAsset } from '../shell/useAsset';
import { Viewer } from '../shell/Viewer';
import { VirtualList } from '../shell/VirtualList';
import { call, openRow } from './calls';
import { MemberPanel } from './MemberPanel';
import { Row } from './Row';
import { useRows } from './useRows';

const focus = (selector: '.list' | '[type=search]'): void => document.querySelector<HTMLElement>(selector)?.focus();

function Page(): VNode {
  const [search, setSearch] = useSavedState('search', '');
  const [expanded, setExpanded] = useSavedState<RowQuery['expanded']>('expanded', {});
  const { listing, rowAt, selected, select, refresh } = useRows(
    useMemo(() => ({ search, expanded }), [search, expanded]),
  );
  const asset = useAsset({ kinds: ['archive'], fetch: refresh });

  const total = listing?.total ?? 0;
  const row = selected === undefined ? undefined : rowAt(selected);
  useEffect(() => {
    if (asset.hasPicture && document.hasFocus() && document.activeElement === document.body) focus('.list');
  }, [asset.hasPicture]);

  const toggle = ({ key, isExpanded }: ArchiveRow): void => setExpanded({ ...expanded, [key]: !isExpanded });
  const activate = (target?: ArchiveRow): void => (target?.isExpanded === undefined ? openRow(target) : toggle(target));
  const searchFor = (text: string): void => {
    setSearch(text);
    // The first row is a section's title, and the one after it the best match.
    select(text.trim() === '' ? undefined : 1);
  };
  const resetFolding = (): void => {
    setExpanded({});
    select(undefined);
  };
  const onSearchKey = (event: KeyboardEvent): void => {
    if (event.key === 'Enter' && listing?.query.search === search) activate(row);
    if (event.key !== 'ArrowDown') return;
    event.preventDefault();
    select(selected ?? 0);
    focus('.list');
  };

  const keys: KeyBinding[] = [
    { keys: ['F', '/', 'Ctrl+F'], label: 'Search', run: () => focus('[type=search]') },
    { keys: ['Escape'], label: 'Clear the search', run: () => searchFor('') },
    { keys: ['ArrowUp', 'ArrowDown'], label: 'Select', run: () => focus('.list') },
    { keys: ['ArrowRight'], label: 'Expand', run: () => row?.isExpanded === false && toggle(row) },
    {
      keys: ['ArrowLeft'],
      label: 'Collapse, or go to the folder',
      run: () => (row?.isExpanded ? toggle(row) : select(row?.parent ?? selected)),
    },
    { keys: ['Enter', 'Double-click'], label: 'Open' },
    { keys: ['S'], label: 'Open to the side', run: () => openRow(row, true) },
    { keys: ['C'], label: 'Copy the path', run: () => row?.member && void call('copyText', row.member) },
  ];
  const toolbar: ToolGroups = [
    {
      name: 'search',
      grows: true,
      tools: (
        <SearchBox label="Search by words of the path" value={search} onChange={searchFor} onKeyDown={onSearchKey} />
      ),
    },
    {
      name: 'folding',
      priority: 1,
      tools: (
        <ToolButton
          label="Reset the folding"
          icon="collapse-all"
          disabled={Object.keys(expanded).length === 0}
          onClick={resetFolding}
        />
      ),
    },
    {
      name: 'archive',
      priority: 2,
      tools: (
        <>
          <ToolButton
            label="Gallery"
            icon="file-media"
            text="Gallery"
            onClick={() => void call('runOnArchive', 'showGallery')}
          />
          <ToolButton
            label="Extract…"
            icon="desktop-download"
            text="Extract…"
            onClick={() => void call('runOnArchive', 'extract')}
          />
        </>
      ),
    },
  ];
  const isSearch = Boolean(listing?.query.search.trim());
  return (
    <Viewer
      asset={asset}
      keys={keys}
      toolbar={toolbar}
      panel={asset.report?.description && <MemberPanel row={row} archive={asset.report} />}
      readout={
        <>
          <span class="grow">{row?.member}</span>
          {listing?.isIndexing && <span class="muted">Looking for models…</span>}
          <span role="status">{listing && isSearch && countOf(listing.matchCount, 'match', 'matches')}</span>
        </>
      }
    >
      <div class="fill members">
        {listing && total === 0 && (
          <p class="muted">{isSearch ? 'No path holds all of these words. Try fewer.' : 'This archive is empty.'}</p>
        )}
        <VirtualList
          label="Members"
          count={total}
          selected={selected}
          onSelect={select}
          onActivate={(index) => activate(rowAt(index))}
          row={(index) => {
            const shown = rowAt(index);
            return shown && <Row row={shown} onToggle={() => toggle(shown)} />;
          }}
        />
      </div>
    </Viewer>
  );
}

startPage(<Page />);
