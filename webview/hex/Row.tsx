import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { clamp } from '../../src/asset/numbers';
import { type ByteRange, unpackStyle } from '../../src/viewers/inspect/messages';
import { type BytePage, PAGE_BYTES } from './pageStore';

const DIGITS = Array.from({ length: 256 }, (_, byte) => byte.toString(16).toUpperCase().padStart(2, '0'));
const GLYPHS = Array.from({ length: 256 }, (_, byte) =>
  byte >= 0x20 && byte < 0x7f ? String.fromCharCode(byte) : '·',
);
const CLASSES = Array.from({ length: 64 }, (_, style) => {
  const { role, tone, isShaded } = unpackStyle(style);
  return `${role} tone-${tone}${isShaded ? ' shaded' : ''}`;
});

interface RowProps {
  offset: number;
  /** Fewer in the file's last row. */
  length: number;
  offsetDigits: number;
  page: BytePage;
  selected: ByteRange;
  /** The record at the cursor. */
  record?: ByteRange;
  cursor: number;
}

/** The columns of a range in this row. Rows outside it all get the same, so that they are not drawn again. */
function columnsOf(range: ByteRange | undefined, offset: number, length: number): [number, number] {
  const [from, to] = range
    ? [range.offset, range.offset + range.size].map((at) => clamp(at - offset, 0, length))
    : [0, 0];
  return from < to ? [from, to] : [0, 0];
}

export function Row({ offset, length, offsetDigits, page, selected, record, cursor }: RowProps): VNode {
  const { bytes, styles } = page;
  const [selectedFrom, selectedTo] = columnsOf(selected, offset, length);
  const [recordFrom, recordTo] = columnsOf(record, offset, length);
  const cursorColumn = cursor >= offset && cursor < offset + length ? cursor - offset : -1;
  return useMemo(() => {
    const digits: VNode[] = [];
    const glyphs: VNode[] = [];
    for (let column = 0; column < length; column++) {
      const at = (offset % PAGE_BYTES) + column;
      const byte = bytes?.at(at);
      const style = styles?.at(at);
      const isSelected = column >= selectedFrom && column < selectedTo;
      const classes =
        (style === undefined ? '' : CLASSES[style]) +
        (byte === 0 ? ' zero' : '') +
        (column >= recordFrom && column < recordTo ? ' current' : '') +
        (isSelected ? ' selected' : '') +
        (column === cursorColumn ? ' cursor' : '');
      digits.push(<span class={classes}>{byte === undefined ? '' : DIGITS[byte]}</span>);
      glyphs.push(<span class={classes}>{byte === undefined ? '' : GLYPHS[byte]}</span>);
    }
    return (
      <div class="hex-row" data-offset={offset}>
        <span class={cursorColumn < 0 ? 'offset' : 'offset active'}>
          {offset.toString(16).toUpperCase().padStart(offsetDigits, '0')}
        </span>
        <span class="digits">{digits}</span>
        <span class="glyphs">{glyphs}</span>
      </div>
    );
  }, [offset, length, offsetDigits, bytes, styles, selectedFrom, selectedTo, recordFrom, recordTo, cursorColumn]);
}
