import type { ByteRange, RecordRow } from '../messages';
import type { RecordTree, TreeRecord } from '../recordTree';

/** Longer lists are elided, down to their first few children and their last, which is where a fault would be. */
const WHOLE_ARRAY = 8;
const WHOLE_LIST = 64;
const SHOWN_FIRST = 3;
const PAGE_ROWS = 1024;

export interface WalkOptions {
  /** Elide nothing. */
  all?: boolean;
  /** How many levels to show. */
  depth?: number;
}

/** Children that are left out. */
export interface Elision extends ByteRange {
  count: number;
}

export interface Visitor {
  /** With `isOpen`, its children follow and then `leave`. */
  enter(row: RecordRow, depth: number, isOpen: boolean): void | Promise<void>;
  elide(elision: Elision, depth: number): void | Promise<void>;
  leave?(): void;
}

/** Visits a record's descendants in file order, a page at a time. What it visits and elides covers the payload. */
async function walkChildren(
  tree: RecordTree,
  parent: TreeRecord,
  depth: number,
  options: WalkOptions,
  visitor: Visitor,
): Promise<void> {
  const { childCount } = parent.row;
  const isArray = parent.node.children?.indexed ?? false;
  const isElided = !options.all && childCount > (isArray ? WHOLE_ARRAY : WHOLE_LIST);
  // A sample of each row of each grid of each layer would drown the outline.
  const childOptions = isArray && !options.all && options.depth === undefined ? { depth: depth + 1 } : options;
  const shown = isElided ? SHOWN_FIRST : childCount;
  let end = 0;
  for (let start = 0; start < shown; start += PAGE_ROWS) {
    for (const child of await tree.children(parent, start, Math.min(shown, start + PAGE_ROWS))) {
      await walkRecord(tree, child, depth, childOptions, visitor);
      end = child.row.offset + child.row.size;
    }
  }
  const last = isElided ? await tree.child(parent, childCount - 1) : undefined;
  if (!last) return;
  await visitor.elide({ count: childCount - shown - 1, offset: end, size: last.row.offset - end }, depth);
  await walkRecord(tree, last, depth, childOptions, visitor);
}

async function walkRecord(
  tree: RecordTree,
  record: TreeRecord,
  depth: number,
  options: WalkOptions,
  visitor: Visitor,
): Promise<void> {
  const isOpen = record.row.childCount > 0 && depth + 1 < (options.depth ?? Infinity);
  await visitor.enter(record.row, depth, isOpen);
  if (!isOpen) return;
  await walkChildren(tree, record, depth + 1, options, visitor);
  visitor.leave?.();
}

/** Visits a record and what is in it. The root stands for the file, so only what is in it is visited. */
export function walk(tree: RecordTree, record: TreeRecord, options: WalkOptions, visitor: Visitor): Promise<void> {
  return (record.parent ? walkRecord : walkChildren)(tree, record, 0, options, visitor);
}
