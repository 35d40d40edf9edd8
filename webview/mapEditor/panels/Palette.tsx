import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { formatCount } from '../../../src/asset/description';
import { SearchBox } from '../../shell/controls';
import { useSavedState } from '../../shell/savedState';
import { Fold } from './Fold';
import { type Entry, PaletteCell } from './PaletteCell';

/** With more entries than this in sight, categories start folded. */
const FEW_ENTRIES = 120;
/** A larger group is divided by folder. */
const MAX_UNDIVIDED = 24;
/** A folder with fewer gets no fold of its own. */
const MIN_FOLDED = 3;

const { compare } = new Intl.Collator(undefined, { numeric: true });

interface PaletteProps<Value> {
  /** In the plural. */
  noun: string;
  /** Absent while they are looked for. */
  entries?: Entry<Value>[];
  chosen?: string;
  onChoose: (value: Value) => void;
}

interface GroupsProps<Value> extends Pick<PaletteProps<Value>, 'chosen' | 'onChoose'> {
  entries: Entry<Value>[];
  /** How many of their groups the entries share. */
  depth: number;
  startsOpen: boolean;
}

function Groups<Value>({ entries, depth, ...shared }: GroupsProps<Value>): VNode {
  const { chosen, onChoose, startsOpen } = shared;
  const isDivided = depth === 0 || entries.length > MAX_UNDIVIDED;
  const byName = Map.groupBy(entries, ({ groups }) => (isDivided ? groups.at(depth) : undefined));
  const folds = [...byName].filter(([name, members]) => name && (depth === 0 || members.length >= MIN_FOLDED));
  if (depth > 0 && folds.length === 1 && byName.size === 1)
    return <Groups entries={entries} depth={depth + 1} {...shared} />;
  const loose = entries.filter(({ groups }) => !folds.some(([name]) => name === groups.at(depth)));
  return (
    <div class="folders">
      {folds
        .sort(([a], [b]) => compare(a!, b!))
        .map(([name, members]) => (
          <Fold
            key={name}
            title={name!}
            detail={formatCount(members.length)}
            isOpen={startsOpen || members.some(({ key }) => key === chosen)}
          >
            {() => <Groups entries={members} depth={depth + 1} {...shared} />}
          </Fold>
        ))}
      {loose.length > 0 && (
        <div class="cells">
          {loose.map((entry) => (
            <PaletteCell
              key={entry.key}
              entry={entry}
              isChosen={entry.key === chosen}
              onChoose={() => onChoose(entry.value)}
            />
          ))}
        </div>
      )}
    </div>
  );
}

export function Palette<Value>({ noun, entries, ...choice }: PaletteProps<Value>): VNode {
  const [query, setQuery] = useSavedState(`${noun}Query`, '');
  const matches = useMemo(() => {
    const words = query.toLowerCase().split(/\s+/);
    return (entries ?? [])
      .filter(({ name, groups, key }) =>
        words.every((word) => [name, ...groups, key].join(' ').toLowerCase().includes(word)),
      )
      .sort((a, b) => compare(a.name, b.name));
  }, [entries, query]);
  const whyEmpty = entries?.length
    ? 'Nothing matches.'
    : `No ${noun} were found. Most are in the game’s own archives: run Helio: Choose Game Folder.`;
  return (
    <div class="palette">
      <SearchBox label={`Search ${noun}`} value={query} onChange={setQuery} />
      <div class="sections">
        {matches.length === 0 && <p class="note muted">{entries ? whyEmpty : `Looking for ${noun}…`}</p>}
        <Groups entries={matches} depth={0} startsOpen={matches.length <= FEW_ENTRIES} {...choice} />
      </div>
    </div>
  );
}
