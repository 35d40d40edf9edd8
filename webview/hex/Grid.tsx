import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { clamp } from '../../src/asset/numbers';
import type { ByteRange } from '../../src/viewers/inspect/messages';
import type { PageStore } from './pageStore';
import { Row } from './Row';
import { Scrollbar } from './Scrollbar';
import { rangeOf, type Selection } from './selection';
import type { Viewport } from './useViewport';

const AUTOSCROLL_MS = 40;
/** As in VS Code's editor, Alt makes the wheel this much faster. */
const FAST_WHEEL = 5;

interface GridProps {
  size: number;
  store: PageStore;
  viewport: Viewport;
  selection: Selection;
  record?: ByteRange;
  onSelect: (selection: Selection) => void;
  onSelectRecord: () => void;
}

interface Drag {
  anchor: number;
  /** The digits or the characters: a drag stays in the one where it began. */
  pane: DOMRect;
  x: number;
  y: number;
}

/** The rows in sight, with the mouse and the wheel. */
export function Grid({ size, store, viewport, selection, record, onSelect, onSelectRecord }: GridProps): VNode {
  const { box, ruler, top, rowLength, rowHeight, visibleRows, offsetDigits } = viewport;
  const [drag, setDrag] = useState<Drag>();
  const wheeled = useRef(0);

  const offsetAt = ({ pane, x, y }: Omit<Drag, 'anchor'>): number => {
    const column = clamp(Math.floor(((x - pane.left) / pane.width) * rowLength), 0, rowLength - 1);
    const row = top + Math.floor((y - (box.current?.getBoundingClientRect().top ?? 0)) / rowHeight);
    return clamp(row * rowLength + column, 0, size - 1);
  };
  const extend = (to: Drag): void => {
    const cursor = offsetAt(to);
    if (cursor !== selection.cursor || to.anchor !== selection.anchor) onSelect({ anchor: to.anchor, cursor });
  };
  const onPointerDown = (event: PointerEvent): void => {
    const pane = (event.target as Element).closest('.digits, .glyphs')?.getBoundingClientRect();
    if (!pane || event.button !== 0) return;
    const point = { pane, x: event.clientX, y: event.clientY };
    const cursor = offsetAt(point);
    const anchor = event.shiftKey ? selection.anchor : cursor;
    box.current?.setPointerCapture(event.pointerId);
    setDrag({ ...point, anchor });
    onSelect({ anchor, cursor });
  };
  const onPointerMove = ({ clientX: x, clientY: y }: PointerEvent): void => {
    if (!drag) return;
    setDrag({ ...drag, x, y });
    extend({ ...drag, x, y });
  };
  // Each step scrolls the cursor into sight, so a pointer that is held past an edge leads to the next.
  useEffect(() => {
    const bounds = drag && box.current?.getBoundingClientRect();
    if (!drag || !bounds || (drag.y >= bounds.top && drag.y <= bounds.bottom)) return undefined;
    const timer = setTimeout(() => extend(drag), AUTOSCROLL_MS);
    return () => clearTimeout(timer);
  });
  const onWheel = ({ deltaY, altKey, shiftKey }: WheelEvent): void => {
    if (shiftKey) return;
    wheeled.current += (deltaY * (altKey ? FAST_WHEEL : 1)) / rowHeight;
    const rows = Math.trunc(wheeled.current);
    wheeled.current -= rows;
    if (rows !== 0) viewport.scrollTo(top + rows);
  };

  const selected = rangeOf(selection);
  const slots = visibleRows + 1;
  const rows = Array.from({ length: clamp(Math.ceil(size / rowLength) - top, 0, slots) }, (_, row) => top + row);
  return (
    <div class="hex-grid" style={{ '--row-length': rowLength, '--offset-digits': offsetDigits }} onWheel={onWheel}>
      <div class="hex-row columns" aria-hidden="true">
        <span class="offset" />
        <span class="digits">
          {Array.from({ length: rowLength }, (_, column) => (
            <span class={column === selection.cursor % rowLength ? 'active' : undefined}>
              {column.toString(16).toUpperCase().padStart(2, '0')}
            </span>
          ))}
        </span>
      </div>
      <div
        id="bytes"
        ref={box}
        role="application"
        aria-label="Bytes. The arrow keys move the cursor, and the line below reads it out."
        tabIndex={0}
        onPointerDown={onPointerDown}
        onPointerMove={onPointerMove}
        onLostPointerCapture={() => setDrag(undefined)}
        onDblClick={onSelectRecord}
      >
        <span class="ruler" ref={ruler} aria-hidden="true">
          0
        </span>
        {rows.map((row) => (
          // A ring of keys: a short scroll keeps the rows that stay, and a jump refills them all in place.
          <Row
            key={row % slots}
            offset={row * rowLength}
            length={Math.min(rowLength, size - row * rowLength)}
            offsetDigits={offsetDigits}
            page={store.pageAt(row * rowLength)}
            selected={selected}
            record={record}
            cursor={selection.cursor}
          />
        ))}
      </div>
      <Scrollbar {...viewport} onScroll={viewport.scrollTo} />
    </div>
  );
}
