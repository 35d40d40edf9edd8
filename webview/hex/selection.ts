import type { ByteRange, HexSelection } from '../../src/viewers/inspect/messages';

/** The bytes from `anchor` to `cursor`, both included, in either order. */
export interface Selection {
  anchor: number;
  cursor: number;
  /** The record that was chosen, where one was. Otherwise it is the innermost one at the cursor. */
  path?: string;
}

export function rangeOf({ anchor, cursor }: Selection): ByteRange {
  return { offset: Math.min(anchor, cursor), size: Math.abs(anchor - cursor) + 1 };
}

/** The cursor goes to the first byte, which is the one that the value inspector reads from. */
export function selectionOf({ offset, size, path }: HexSelection): Selection {
  return { anchor: offset + Math.max(0, size - 1), cursor: offset, path };
}
