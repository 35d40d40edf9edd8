import { useEffect, useRef, useState } from 'preact/hooks';
import { clamp } from '../../src/asset/numbers';
import type { ByteRange, HexSelection, RecordRow } from '../../src/viewers/inspect/messages';
import { callShell, useShellEvent } from '../shell/host';
import { useSavedState } from '../shell/savedState';
import { call } from './calls';
import type { HexActions } from './keys';
import { rangeOf, type Selection, selectionOf } from './selection';
import { fetchChain, useChain } from './useChain';
import type { Viewport } from './useViewport';

export interface Cursor extends Pick<HexActions, 'move' | 'selectAll'> {
  selection: Selection;
  selected: ByteRange;
  chain: RecordRow[];
  /** What the host wanted shown at the start has been. */
  isSettled: boolean;
  /** Selects for the user: the tree and the picture follow. */
  choose(selection: Selection): void;
  jumpTo(target: HexSelection): void;
  /** The record at the cursor or, where that is selected, its parent. */
  selectRecord(): Promise<void>;
  stepRecord(isBackwards: boolean): Promise<void>;
}

/** The selection, and all the ways in which it moves. */
export function useCursor(size: number, version: number, viewport: Viewport): Cursor {
  const [saved, setSelection] = useSavedState<Selection>('selection', { anchor: 0, cursor: 0 });
  const chosen = useRef<Selection>(undefined);
  const chain = useChain(saved, version, chosen);
  const inFile = (offset: number): number => clamp(offset, 0, size - 1);
  const selection = { ...saved, anchor: inFile(saved.anchor), cursor: inFile(saved.cursor) };
  const selected = rangeOf(selection);

  // The rows must have their size before a selection can be brought into sight.
  const [waiting, setWaiting] = useState<HexSelection | null>();
  const take = (): void =>
    void callShell('takeRequest', undefined).then((taken) =>
      setWaiting((before) => (taken as HexSelection | null) ?? before ?? null),
    );
  useEffect(take, []);
  useShellEvent('requestWaiting', take);
  useEffect(() => {
    if (!waiting || version === 0 || viewport.height === 0) return;
    setWaiting(null);
    setSelection(selectionOf(waiting));
    viewport.reveal(clamp(waiting.offset, 0, size - 1), true);
  }, [waiting, version, viewport, size, setSelection]);

  const choose = (next: Selection, isJump = false): void => {
    chosen.current = { ...next, anchor: inFile(next.anchor), cursor: inFile(next.cursor) };
    setSelection(chosen.current);
    viewport.reveal(chosen.current.cursor, isJump);
  };
  const jumpTo = (target: HexSelection): void => choose(selectionOf(target), true);

  return {
    selection,
    selected,
    chain,
    isSettled: waiting === null,
    choose,
    jumpTo,
    move(key, { extendsSelection, isFar }) {
      const { rowLength, visibleRows, top } = viewport;
      const column = selection.cursor % rowLength;
      const steps: Partial<Record<string, number>> = {
        ArrowLeft: -1,
        ArrowRight: 1,
        ArrowUp: -rowLength,
        ArrowDown: rowLength,
        PageUp: -rowLength * visibleRows,
        PageDown: rowLength * visibleRows,
        Home: isFar ? -size : -column,
        End: isFar ? size : rowLength - 1 - column,
      };
      const step = steps[key] ?? 0;
      const cursor = selection.cursor + step;
      choose({ anchor: extendsSelection ? selection.anchor : cursor, cursor });
      const isInSight =
        clamp(selection.cursor, top * rowLength, (top + visibleRows) * rowLength - 1) === selection.cursor;
      if (key.startsWith('Page') && isInSight) viewport.scrollTo(top + step / rowLength);
    },
    selectAll: () => setSelection({ anchor: size - 1, cursor: 0 }),
    async selectRecord() {
      const row = (await fetchChain(selection)).findLast(({ path }) => path !== selection.path);
      if (row) jumpTo(row);
    },
    async stepRecord(isBackwards) {
      const records = await fetchChain(selection);
      const row = records.at(-1);
      if (!row) return;
      const offset = isBackwards ? row.offset - 1 : row.offset + Math.max(1, row.size);
      if (offset !== inFile(offset)) return;
      // The record that lies there, at no greater depth than this one.
      const next = (await call('chainAt', offset)).slice(0, records.length).at(-1);
      if (next) jumpTo(next);
    },
  };
}
