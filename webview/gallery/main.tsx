import './gallery.css';
import type { VNode } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';
import { type AssetKind, countOf, formatCount, KIND_LABELS } from '../../src/asset/description';
import { clamp } from '../../src/asset/numbers';
import type { Card, GalleryItem } from '../../src/viewers/gallery/messages';
import { Icon, SearchBox, Select } from '../shell/controls';
import { settings } from '../shell/host';
import type { IconName } from '../shell/icons';
import type { KeyBinding } from '../shell/keys';
import { setPageState } from '../shell/pageState';
import { useSavedState } from '../shell/savedState';
import { startPage } from '../shell/start';
import { Viewer } from '../shell/Viewer';
import { call, useCards, useCookStates, useListing } from './useGallery';
import { CELL_HEIGHT, useGrid } from './useGrid';

const KIND_ICONS: Partial<Record<AssetKind, IconName>> = {
  texture: 'file-media',
  mesh: 'symbol-method',
  archive: 'file-zip',
};

const ORIGINS = [
  { value: '', label: 'All files' },
  { value: 'source', label: 'Sources' },
  { value: 'cooked', label: 'Cooked' },
];

interface CellProps {
  item: GalleryItem;
  card?: Card;
  detailsOf: (card: Card) => string[];
  isSelected: boolean;
  onSelect: () => void;
}

const open = ({ route }: GalleryItem, isBeside: boolean): void => void call('openItem', { route, isBeside });

/** About as many as fit in a cell's width. */
const LINE_LENGTH = 18;

/** A long name gets two lines. Only the first is cut short, since the end tells a texture from its siblings. */
function linesOf(name: string): string[] {
  if (name.length <= LINE_LENGTH) return [name];
  const earliest = name.length - LINE_LENGTH;
  const start = earliest + Math.max(0, name.slice(earliest).search(/[-_ .]/));
  return [name.slice(0, start), name.slice(start)];
}

function Cell({ item, card, detailsOf, isSelected, onSelect }: CellProps): VNode {
  const { route, kind } = item;
  const name = route.slice(route.lastIndexOf('/') + 1);
  const title = [route, ...(card ? detailsOf(card) : [])].join('\n');
  return (
    <div
      class="cell"
      role="option"
      aria-selected={isSelected}
      title={title}
      onClick={onSelect}
      onDblClick={({ altKey }) => open(item, altKey)}
    >
      <div class="thumbnail">
        {card?.picture ? (
          <img src={card.picture} alt="" class={kind} />
        ) : (
          card && <Icon name={KIND_ICONS[kind] ?? 'map'} />
        )}
        {card?.problem && <Icon name={card.problem.severity} />}
      </div>
      <span class="name">
        {linesOf(name).map((line, index) => (
          <span key={index}>{line}</span>
        ))}
      </span>
    </div>
  );
}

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
    run: () => open(items[selected], isBeside),
  });
  const keys = [
    mover('Move', { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }),
    mover('Move by a page', { PageUp: -pageCells, PageDown: pageCells }),
    mover('First, last', { Home: -items.length, End: items.length }),
    opener(['Double-click', 'Enter'], 'Open', false),
    opener(['Shift+Enter'], 'Open to the side', true),
    { keys: ['Ctrl+F'], label: 'Search' },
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
      toolbar={
        <>
          <SearchBox
            label="Search names and folders"
            value={search}
            onChange={setSearch}
            onKeyDown={({ key }) => {
              if (key !== 'Enter' && key !== 'ArrowDown') return;
              grid.box.current?.focus();
            }}
          />
          <Select
            label="Kind"
            value={kind}
            onChange={setKind}
            options={[
              { value: '', label: 'All kinds' },
              ...kinds.map((value) => ({ value, label: KIND_LABELS[value] })),
            ]}
          />
          {(origin !== '' || listing?.items.some(({ isCooked }) => isCooked)) && (
            <Select label="Sources or cooked files" value={origin} onChange={setOrigin} options={ORIGINS} />
          )}
          {listing?.stateLabels && (
            <Select
              label="Cook state"
              value={state}
              onChange={setState}
              options={[
                { value: '', label: 'Any state' },
                ...Object.entries(listing.stateLabels).flatMap(([value, label]) =>
                  value === 'checking' ? [] : { value, label },
                ),
              ]}
            />
          )}
        </>
      }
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
      <div class="gallery fill" ref={grid.box} role="listbox" aria-label="Assets" tabIndex={0} onScroll={grid.measure}>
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
