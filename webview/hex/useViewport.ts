import type { RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { clamp } from '../../src/asset/numbers';
import { useSavedState } from '../shell/savedState';

export const ROW_LENGTHS = [4, 8, 12, 16, 24, 32];
/** Tried in turn when the user has chosen none. */
const FITTING_LENGTHS = [32, 16, 8, 4];

/** In character widths, as hex.css has them: each byte's digits and glyph, and the gaps and scrollbar of a row. */
const BYTE_WIDTH = 2.5 + 1;
const ROW_EXTRA_WIDTH = 5;

/** Which rows are in sight. */
export interface Viewport {
  /** The box that the rows fill, and one character in their font. */
  box: RefObject<HTMLDivElement | null>;
  ruler: RefObject<HTMLSpanElement | null>;
  height: number;
  rowHeight: number;
  rowLength: number;
  offsetDigits: number;
  /** Whole rows. */
  visibleRows: number;
  top: number;
  maxTop: number;
  scrollTo(top: number): void;
  /** Scrolls as little as shows this byte or, for a jump, so that there are rows above it too. */
  reveal(offset: number, isJump?: boolean): void;
}

/** @param chosenLength Bytes in a row, or 0 for as many as fit. */
export function useViewport(size: number, chosenLength: number): Viewport {
  const box = useRef<HTMLDivElement>(null);
  const ruler = useRef<HTMLSpanElement>(null);
  const [room, setRoom] = useState({ columns: 0, height: 0, rowHeight: 1 });
  // An offset rather than a row, so that the place is kept when the rows change their length.
  const [topOffset, setTopOffset] = useSavedState('top', 0);
  useLayoutEffect(() => {
    const [rows, character] = [box.current, ruler.current];
    if (!rows || !character) return undefined;
    const measure = (): void => {
      const { width, height } = character.getBoundingClientRect();
      if (height > 0) setRoom({ columns: rows.offsetWidth / width, height: rows.clientHeight, rowHeight: height });
    };
    const observer = new ResizeObserver(measure);
    observer.observe(rows);
    observer.observe(character);
    measure();
    return () => observer.disconnect();
  }, []);

  const { columns, height, rowHeight } = room;
  const offsetDigits = Math.max(4, Math.max(0, size - 1).toString(16).length);
  const fits = (length: number): boolean => offsetDigits + length * BYTE_WIDTH + ROW_EXTRA_WIDTH <= columns;
  const rowLength = chosenLength || (FITTING_LENGTHS.find(fits) ?? ROW_LENGTHS[0]);
  const visibleRows = Math.max(1, Math.floor(height / rowHeight));
  const maxTop = Math.max(0, Math.ceil(size / rowLength) - visibleRows);
  const top = Math.min(Math.floor(topOffset / rowLength), maxTop);
  const scrollTo = (row: number): void => setTopOffset(clamp(row, 0, maxTop) * rowLength);
  const reveal = (offset: number, isJump = false): void => {
    const row = Math.floor(offset / rowLength);
    if (row >= top && row < top + visibleRows) return;
    scrollTo(isJump ? row - Math.floor(visibleRows / 4) : clamp(top, row - visibleRows + 1, row));
  };
  return { box, ruler, height, rowHeight, rowLength, offsetDigits, visibleRows, top, maxTop, scrollTo, reveal };
}
