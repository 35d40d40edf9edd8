import './gallery.css';
import type { VNode } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';
import { countOf, formatCount, KIND_LABELS } from '../../src/asset/description';
import { clamp } from '../../src/asset/numbers';
import type { Card } from '../../src/viewers/gallery/messages';
import { optionsOf, SearchBox, Select } from '../shell/controls';
import { settings } from '../shell/host';
import type { KeyBinding } from '../shell/keys';
import { setPageState } from '../shell/pageState';
import { useSavedState } from '../shell/savedState';
import { startPage } from '../shell/start';
import type { ToolGroup, ToolGroups } from '../shell/Toolbar';
import { Viewer } from '../shell/Viewer';
import { Cell } from './Cell';
import { openItem, useCards, useCookStates, useListing } from './useGallery';
import { CELL_HEIGHT, useGrid } from './useGrid';

const ORIGINS = { '': 'All files', source: 'Sources', cooked: 'Cooked' };

function Page(): VNode {
  const { listing, failure } = useListing();
  const [search, setSearch] = useSavedState('search', '');
  const [kind, setKind] = useSavedState('kind', '');
  const [state, setState] = useSavedState('state', '');
  const [origin, setOrigin] = useSavedState('origin', '');
  const [chosen, choose] = useSavedState('chosen', '');
  const cook = useCookStates(listing, state !== '');
  const items = useMemo(() => {
    const words = search.toLowerCase().replaceAll('\\', '/').split(/\s+/);
    return (listing?.items ?? []).filter(
      (item) =>
        (kind === '' || item.kind === kind) &&
        (origin === '' || item.isCooked === (origin === 'cooked')) &&
        (state === '' || cook.states.get(item.route) === state) &&
        words.every((word) => item.route.toLowerCase().includes(word)),
    );
  }, [listing, search, kind, origin, state, cook]);
  const kinds = useMemo(() => [...new Set(listing?.items.map((item) => item.kind))], [listing]);
  const hasCooked = useMemo(() => listing?.items.some(({ isCooked }) => isCooked), [listing]);
  const selected = useMemo(() => items.findIndex(({ route }) => route === chosen), [items, chosen]);
  const grid = useGrid(items.length);
  const { columns, first, end, pageCells } = grid;
  const inSight = items.slice(first, end);
  const cardOf = useCards(
    listing,
    inSight.map(({ route }) => route),
  );
  useEffect(() => {
    if (failure ?? listing) setPageState(failure ? 'error' : 'ready');
  }, [listing, failure]);

  const move = (step: number): void => {
    if (items.length === 0) return;
    const index = clamp(selected < 0 && Math.abs(step) < items.length ? first : selected + step, 0, items.length - 1);
    choose(items[index].route);
    grid.reveal(index);
  };
  const mover = (label: string, steps: Record<string, number>): KeyBinding => ({
    keys: Object.keys(steps),
    label,
    run: (key) => move(steps[key]),
  });
  const opener = (keys: string[], label: string, isBeside: boolean): KeyBinding => ({
    keys,
    label,
    whyNot: selected < 0 && 'Select a file first.',
    run: () => openItem(items[selected], isBeside),
  });
  const keys = [
    mover('Move', { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }),
    mover('Move by a page', { PageUp: -pageCells, PageDown: pageCells }),
    mover('First, last', { Home: -items.length, End: items.length }),
    opener(['Double-click', 'Enter'], 'Open', false),
    opener(['Shift+Enter'], 'Open to the side', true),
    { keys: ['Ctrl+F'], label: 'Search' },
  ];

  const onSearchKey = ({ key }: KeyboardEvent): void => {
    if (key === 'Enter' || key === 'ArrowDown') grid.box.current?.focus();
  };
  const filter = (
    label: string,
    value: string,
    onChange: (value: string) => void,
    labels: Record<string, string>,
  ): ToolGroup => ({
    name: label,
    priority: 1,
    tools: <Select {...{ label, value, onChange }} options={optionsOf(labels)} />,
  });
  const kindLabels = Object.fromEntries(kinds.map((one) => [one, KIND_LABELS[one]]));
  const stateLabels = Object.entries(listing?.stateLabels ?? {}).filter(([value]) => value !== 'checking');
  const toolbar: ToolGroups = [
    {
      name: 'search',
      grows: true,
      tools: <SearchBox label="Search names and folders" value={search} onChange={setSearch} onKeyDown={onSearchKey} />,
    },
    { ...filter('Kind', kind, setKind, { '': 'All kinds', ...kindLabels }), priority: 2 },
    (origin !== '' || hasCooked) && filter('Sources or cooked files', origin, setOrigin, ORIGINS),
    stateLabels.length > 0 &&
      filter('Cook state', state, setState, { '': 'Any state', ...Object.fromEntries(stateLabels) }),
  ];

  const total = listing?.items.length ?? 0;
  const card = selected < 0 ? undefined : cardOf(chosen);
  const report = listing && { path: settings.fileName, size: 0, diagnostics: listing.warnings };
  const detailsOf = ({ summary, cookState, problem }: Card): string[] =>
    [summary, cookState && listing?.stateLabels?.[cookState], problem?.message].flatMap((text) => text || []);
  const progress = state === '' ? undefined : cook.progress;
  return (
    <Viewer
      asset={{ report, failure, hasPicture: listing !== undefined, progress }}
      keys={keys}
      toolbar={toolbar}
      readout={
        <>
          <span class="muted">
            {items.length < total && `${formatCount(items.length)} of `}
            {countOf(total, 'file')}
          </span>
          {selected >= 0 && <span>{chosen}</span>}
          <span class="muted grow">{card && detailsOf(card).join(' · ')}</span>
        </>
      }
    >
      <div
        class="gallery fill"
        ref={grid.box}
        role="listbox"
        aria-label="Assets"
        tabIndex={0}
        onScroll={grid.measure}
        onScrollEnd={grid.savePlace}
      >
        <div
          style={{
            height: `${Math.ceil(items.length / columns) * CELL_HEIGHT}px`,
            paddingTop: `${Math.floor(first / columns) * CELL_HEIGHT}px`,
            gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))`,
            gridAutoRows: `${CELL_HEIGHT}px`,
          }}
        >
          {inSight.map((item) => (
            <Cell
              key={item.route}
              item={item}
              card={cardOf(item.route)}
              detailsOf={detailsOf}
              isSelected={item.route === chosen}
              onSelect={() => choose(item.route)}
            />
          ))}
        </div>
      </div>
      {listing && items.length === 0 && progress === undefined && (
        <p class="loading muted">
          {total > 0 ? 'No file matches.' : `${settings.fileName} holds no textures, models or maps.`}
        </p>
      )}
    </Viewer>
  );
}

startPage(<Page />);
