import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { clamp } from '../../src/asset/numbers';

const ROW_HEIGHT = 22;
const SPARE_ROWS = 8;

interface VirtualListProps {
  label: string;
  count: number;
  row: (index: number) => ComponentChildren;
  /** Kept in sight. The arrow keys move it. */
  selected?: number;
  onSelect: (index: number) => void;
  /** A double click, or Enter. */
  onActivate?: (index: number) => void;
}

/** A list in VS Code's look that renders only the rows in sight. It fills its flex parent. */
export function VirtualList({ label, count, row, selected, onSelect, onActivate }: VirtualListProps): VNode {
  const box = useRef<HTMLDivElement>(null);
  const [view, setView] = useState({ top: 0, height: 0 });
  const measure = (): void => setView({ top: box.current?.scrollTop ?? 0, height: box.current?.clientHeight ?? 0 });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(measure);
    if (box.current) observer.observe(box.current);
    measure();
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    const list = box.current;
    if (!list || selected === undefined) return;
    const top = selected * ROW_HEIGHT;
    list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + ROW_HEIGHT - list.clientHeight));
  }, [selected]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const page = Math.floor(view.height / ROW_HEIGHT);
    const steps: Partial<Record<string, number>> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: page,
      PageUp: -page,
      Home: -count,
      End: count,
    };
    const step = steps[event.key];
    if (step !== undefined && count > 0) onSelect(clamp((selected ?? -1) + step, 0, count - 1));
    else if (event.key === 'Enter' && selected !== undefined) onActivate?.(selected);
    else return;
    event.preventDefault();
  };

  const first = Math.max(0, Math.floor(view.top / ROW_HEIGHT) - SPARE_ROWS);
  const end = Math.min(count, Math.ceil((view.top + view.height) / ROW_HEIGHT) + SPARE_ROWS);
  return (
    <div class="list" ref={box} role="listbox" aria-label={label} tabIndex={0} onScroll={measure} onKeyDown={onKeyDown}>
      <div style={{ height: `${count * ROW_HEIGHT}px`, paddingTop: `${Math.min(first, count) * ROW_HEIGHT}px` }}>
        {Array.from({ length: Math.max(0, end - first) }, (_, offset) => first + offset).map((index) => (
          <div
            key={index}
            class="row"
            role="option"
            aria-selected={index === selected}
            onClick={() => onSelect(index)}
            onDblClick={() => onActivate?.(index)}
          >
            {row(index)}
          </div>
        ))}
      </div>
    </div>
  );
}
