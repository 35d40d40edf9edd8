import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { formatCount } from '../../../src/asset/description';
import type { Floor } from '../../../src/homm5/terrain/terrain';
import type { MapContent } from '../../../src/homm5/viewer/messages';
import { Icon, SearchBox } from '../../shell/controls';
import { useSavedState } from '../../shell/savedState';
import { VirtualList } from '../../shell/VirtualList';
import { CATEGORIES, hrefOf, kindOf } from '../objectKinds';
import { Swatch } from './Legend';

type Heading = (typeof CATEGORIES)[number] & { count: number; isOpen: boolean };
/** A number is an object's index. */
type Row = Heading | number;

const OTHER_FLOOR: Record<Floor, string> = { surface: 'above · ', underground: 'below · ' };

interface ObjectListProps {
  content: MapContent;
  floor: Floor;
  selected?: number;
  onSelect: (index: number) => void;
}

export function ObjectList({ content, floor, selected, onSelect }: ObjectListProps): VNode {
  const [query, setQuery] = useSavedState('objectQuery', '');
  const [open, setOpen] = useState<string[]>([]);
  const [heading, setHeading] = useState<string>();
  const root = useRef<HTMLDivElement>(null);
  const entries = useMemo(() => {
    const all = content.objects.flatMap((object, index) => {
      if (!object) return [];
      const { category } = kindOf(object, content);
      const text = [object.name, object.type, category, hrefOf(object, content)].join(' ').toLowerCase();
      return { index, category, text };
    });
    return all.toSorted((a, b) => (a.text < b.text ? -1 : a.text > b.text ? 1 : 0));
  }, [content]);

  const selectedCategory = selected === undefined ? undefined : kindOf(content.objects[selected]!, content).category;
  useLayoutEffect(() => {
    setHeading(undefined);
    if (selectedCategory)
      setOpen((before) => (before.includes(selectedCategory) ? before : [...before, selectedCategory]));
  }, [selected, selectedCategory]);

  const rows = useMemo(() => {
    const words = query.toLowerCase().split(/\s+/).filter(Boolean);
    const matches = entries.filter(({ text }) => words.every((word) => text.includes(word)));
    return CATEGORIES.flatMap((kind): Row[] => {
      const members = matches.filter(({ category }) => category === kind.category).map(({ index }) => index);
      const isOpen = words.length > 0 || open.includes(kind.category);
      return members.length === 0 ? [] : [{ ...kind, count: members.length, isOpen }, ...(isOpen ? members : [])];
    });
  }, [entries, query, open]);

  const toggle = ({ category }: Heading): void =>
    setOpen(open.includes(category) ? open.filter((other) => other !== category) : [...open, category]);
  const choose = (row: Row, onHeading: (heading: Heading) => void): void => {
    if (typeof row !== 'number') return onHeading(row);
    setHeading(undefined);
    onSelect(row);
  };
  const moveCursor = (row: Row): void => choose(row, ({ category }) => setHeading(category));
  const enterResults = (event: KeyboardEvent): void => {
    if (event.isComposing || rows.length === 0) return;
    const firstMatch = query.trim() ? rows.find((row) => typeof row === 'number') : undefined;
    if (event.key === 'Enter' && firstMatch !== undefined) moveCursor(firstMatch);
    if (event.key !== 'ArrowDown') return;
    event.preventDefault();
    root.current?.querySelector<HTMLElement>('[role=listbox]')?.focus();
    moveCursor(firstMatch ?? rows[0]);
  };
  const render = (row: Row): VNode => {
    if (typeof row !== 'number') {
      return (
        <span class="heading" onClick={() => toggle(row)}>
          <Icon name={row.isOpen ? 'chevron-down' : 'chevron-right'} />
          <Swatch color={row.color} />
          <span class="grow">{row.category}</span>
          <span class="muted">{formatCount(row.count)}</span>
        </span>
      );
    }
    const object = content.objects[row]!;
    const [x, y] = object.position.map(Math.round);
    return (
      <>
        <span class="grow member">{object.name}</span>
        <span class="muted">{`${object.floor === floor ? '' : OTHER_FLOOR[object.floor]}${x}, ${y}`}</span>
      </>
    );
  };
  const cursor = rows.findIndex((row) =>
    typeof row === 'number' ? !heading && row === selected : row.category === heading,
  );
  return (
    <div class="objects" ref={root} style={{ '--rows': rows.length }}>
      <SearchBox label="Search objects" value={query} onChange={setQuery} onKeyDown={enterResults} />
      {rows.length === 0 ? (
        <p class="note muted">{query ? 'No object matches.' : 'The descriptor places no objects.'}</p>
      ) : (
        <VirtualList
          label="Objects"
          count={rows.length}
          row={(index) => render(rows[index])}
          selected={cursor < 0 ? undefined : cursor}
          onSelect={(index) => moveCursor(rows[index])}
          onActivate={(index) => choose(rows[index], toggle)}
        />
      )}
    </div>
  );
}
