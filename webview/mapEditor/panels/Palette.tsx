import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { formatCount } from '../../../src/asset/description';
import type { RgbaImage } from '../../../src/asset/texture';
import { Icon, SearchBox } from '../../shell/controls';
import { useSavedState } from '../../shell/savedState';
import { Picture } from '../../terrain/panels/Picture';
import { Fold } from './Fold';

export interface Entry<Value> {
  name: string;
  category: string;
  /** Tells it from the others, and is searched too. */
  key: string;
  value: Value;
  picture: () => Promise<RgbaImage | null>;
}

/** With more entries than this in sight, categories start folded. */
const FEW_ENTRIES = 120;

const pictures = new WeakMap<object, RgbaImage | null>();
/** One picture at a time, so that an edit never waits on the worker behind a screenful of them. */
let latestPicture: Promise<unknown> = Promise.resolve();

function Cell<Value>({
  entry,
  isChosen,
  onChoose,
}: {
  entry: Entry<Value>;
  isChosen: boolean;
  onChoose: () => void;
}): VNode {
  const [image, setImage] = useState(pictures.get(entry));
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    let isInSight = false;
    const fetch = async (): Promise<void> => {
      if (isInSight && !pictures.has(entry)) pictures.set(entry, await entry.picture().catch(() => null));
      setImage(pictures.get(entry));
    };
    const observer = new IntersectionObserver((sightings) => {
      isInSight = sightings.at(-1)!.isIntersecting;
      if (isInSight) latestPicture = latestPicture.then(fetch);
    });
    observer.observe(button.current!);
    return () => {
      isInSight = false;
      observer.disconnect();
    };
  }, [entry]);
  useLayoutEffect(() => void (isChosen && button.current?.scrollIntoView({ block: 'nearest' })), [isChosen]);
  return (
    <button
      ref={button}
      class="tool cell"
      title={`${entry.name}\n${entry.key}`}
      aria-pressed={isChosen}
      onClick={onChoose}
    >
      {image ? <Picture image={image} /> : <span class="preview">{image === null && <Icon name="location" />}</span>}
      <span class="name">{entry.name}</span>
    </button>
  );
}

interface PaletteProps<Value> {
  /** In the plural. */
  noun: string;
  /** Absent while they are looked for. */
  entries?: Entry<Value>[];
  chosen?: string;
  onChoose: (value: Value) => void;
}

export function Palette<Value>({ noun, entries, chosen, onChoose }: PaletteProps<Value>): VNode {
  const [query, setQuery] = useSavedState(`${noun}Query`, '');
  const groups = useMemo(() => {
    const words = query.toLowerCase().split(/\s+/);
    const matches = (entries ?? []).filter(({ name, category, key }) =>
      words.every((word) => `${name} ${category} ${key}`.toLowerCase().includes(word)),
    );
    const { compare } = new Intl.Collator(undefined, { numeric: true });
    matches.sort((a, b) => compare(a.category, b.category) || compare(a.name, b.name));
    return [...Map.groupBy(matches, ({ category }) => category)];
  }, [entries, query]);
  const count = groups.reduce((sum, [, members]) => sum + members.length, 0);
  const whyEmpty = entries?.length
    ? 'Nothing matches.'
    : `No ${noun} were found. Most are in the game’s own archives: run Helio: Choose Game Folder.`;
  return (
    <div class="palette">
      <SearchBox label={`Search ${noun}`} value={query} onChange={setQuery} />
      <div class="sections">
        {count === 0 && <p class="note muted">{entries ? whyEmpty : `Looking for ${noun}…`}</p>}
        {groups.map(([category, members]) => (
          <Fold
            key={category}
            title={category}
            detail={formatCount(members.length)}
            isOpen={count <= FEW_ENTRIES || members.some(({ key }) => key === chosen)}
          >
            {() => (
              <div class="cells">
                {members.map((entry) => (
                  <Cell
                    key={entry.key}
                    entry={entry}
                    isChosen={entry.key === chosen}
                    onChoose={() => onChoose(entry.value)}
                  />
                ))}
              </div>
            )}
          </Fold>
        ))}
      </div>
    </div>
  );
}
