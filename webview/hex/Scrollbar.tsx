import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { clamp } from '../../src/asset/numbers';

const MIN_THUMB_PIXELS = 24;

interface ScrollbarProps {
  /** In rows. */
  top: number;
  maxTop: number;
  visibleRows: number;
  /** Of the track, in pixels. */
  height: number;
  onScroll: (top: number) => void;
}

/** The browser's own cannot serve: it scrolls at most 33 million pixels, which is 27 MB of rows. */
export function Scrollbar({ top, maxTop, visibleRows, height, onScroll }: ScrollbarProps): VNode | null {
  const grip = useRef(0);
  if (maxTop <= 0) return null;
  const thumb = Math.max(MIN_THUMB_PIXELS, (height * visibleRows) / (maxTop + visibleRows));
  const travel = Math.max(1, height - thumb);
  const thumbTop = (top / maxTop) * travel;
  const yOf = (event: PointerEvent): number =>
    event.clientY - (event.currentTarget as Element).getBoundingClientRect().top;
  const drag = (event: PointerEvent): void =>
    onScroll(Math.round(clamp((yOf(event) - grip.current) / travel, 0, 1) * maxTop));
  return (
    <div
      class="scrollbar"
      role="scrollbar"
      aria-label="Position in the file"
      aria-controls="bytes"
      aria-valuenow={Math.round((100 * top) / maxTop)}
      onPointerDown={(event) => {
        const inThumb = yOf(event) - thumbTop;
        const isOnThumb = inThumb >= 0 && inThumb <= thumb;
        grip.current = isOnThumb ? inThumb : thumb / 2;
        event.currentTarget.setPointerCapture(event.pointerId);
        if (!isOnThumb) drag(event);
      }}
      onPointerMove={(event) => event.currentTarget.hasPointerCapture(event.pointerId) && drag(event)}
    >
      <div class="thumb" style={{ top: `${thumbTop}px`, height: `${thumb}px` }} />
    </div>
  );
}
