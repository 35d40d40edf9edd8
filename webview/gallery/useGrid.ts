import type { RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { loadState, saveState } from '../shell/savedState';

/** In CSS pixels. A cell grows to fill its row. */
const MIN_CELL_WIDTH = 144;
export const CELL_HEIGHT = 182;

export interface Grid {
  box: RefObject<HTMLDivElement | null>;
  columns: number;
  /** The cells in sight, and a row beyond. */
  first: number;
  end: number;
  pageCells: number;
  measure(): void;
  /** Keeps the place for when the page is shown again. */
  savePlace(): void;
  reveal(index: number): void;
}

/** Which of `count` cells are in sight in a scrolling box. */
export function useGrid(count: number): Grid {
  const box = useRef<HTMLDivElement>(null);
  const [{ firstRow, endRow, width, height }, setView] = useState({ firstRow: 0, endRow: 0, width: 0, height: 0 });
  const savedTop = useRef(loadState<number>('top'));
  const [measure] = useState(() => (): void => {
    const { scrollTop = 0, clientWidth = 0, clientHeight = 0 } = box.current ?? {};
    const row = Math.floor(scrollTop / CELL_HEIGHT);
    const view = {
      firstRow: row,
      endRow: row + Math.ceil(clientHeight / CELL_HEIGHT) + 2,
      width: clientWidth,
      height: clientHeight,
    };
    // Within a row, a scroll costs the page nothing.
    setView((before) => (JSON.stringify(before) === JSON.stringify(view) ? before : view));
  });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(measure);
    if (box.current) observer.observe(box.current);
    return () => observer.disconnect();
  }, [measure]);
  // The box can be scrolled to where it was only once it has its height.
  const hasCells = count > 0 && width > 0;
  useLayoutEffect(() => {
    if (!hasCells || savedTop.current === undefined) return;
    box.current?.scrollTo({ top: savedTop.current });
    savedTop.current = undefined;
    measure();
  }, [hasCells, measure]);

  const columns = Math.max(1, Math.floor(width / MIN_CELL_WIDTH));
  return {
    box,
    columns,
    first: Math.min(count, firstRow * columns),
    end: Math.min(count, endRow * columns),
    pageCells: Math.max(1, Math.floor(height / CELL_HEIGHT)) * columns,
    measure,
    savePlace: () => saveState('top', box.current?.scrollTop),
    reveal(index) {
      const start = Math.floor(index / columns) * CELL_HEIGHT;
      box.current?.scrollTo({ top: Math.min(start, Math.max(box.current.scrollTop, start + CELL_HEIGHT - height)) });
    },
  };
}
