import { LRUCache } from 'lru-cache';
import { countOf } from '../../asset/description';
import { AssetError } from '../../asset/diagnostics';
import { payloadOffset, type RecordChildren, type RecordNode } from '../../asset/records';
import type { RecordRow } from './messages';

/** In a longer list that is not an array, children are named by position: their tags would take too long to count. */
const MAX_TAGGED_CHILDREN = 65_536;
const TAGS_IN_MESSAGE = 12;

/** A record that knows its place in the tree. */
export interface TreeRecord {
  node: RecordNode;
  row: RecordRow;
  parent?: TreeRecord;
}

/** Which children have each tag, and each child's place among those. */
interface TagIndex {
  indices: Map<string, number[]>;
  nths: number[];
}

/** "1[2]" is the third of the siblings with tag 1, "1" is all of them, and "[7]" the eighth child whatever its tag. */
interface PathStep {
  tag: string;
  nth?: number;
}

const stepText = ({ tag, nth }: PathStep): string => (nth === undefined ? tag : `${tag}[${nth}]`);

function parseStep(text: string): PathStep {
  const match = /^([^[\]]*)(?:\[(\d+)\])?$/.exec(text);
  if (!match) throw new AssetError(`“${text}” is not a step of a record path. Write one such as /1/1/4/1[2].`);
  return { tag: match[1], nth: match[2] ? Number(match[2]) : undefined };
}

function place(node: RecordNode, path: string, trail: number[], parent?: TreeRecord): TreeRecord {
  const { children, ...facts } = node;
  const region = node.region ?? parent?.row.region;
  return { node, parent, row: { ...facts, path, trail, childCount: children?.count ?? 0, region } };
}

async function indexTags(children: RecordChildren): Promise<TagIndex> {
  const indices = new Map<string, number[]>();
  const { count, tagAt } = children;
  const tags = tagAt
    ? Array.from({ length: count }, (_, index) => tagAt(index))
    : (await children.slice(0, count)).map(({ tag }) => tag);
  const nths = tags.map((tag, index) => {
    const same = indices.get(tag) ?? [];
    indices.set(tag, same);
    return same.push(index) - 1;
  });
  return { indices, nths };
}

function stepIn(tags: TagIndex | undefined, tag: string, index: number): PathStep {
  if (!tags) return { tag: '', nth: index };
  return { tag, nth: tags.indices.get(tag)?.length === 1 ? undefined : tags.nths[index] };
}

/** The index of the child that holds the byte at `offset`, which lies in the record's payload. */
export async function indexAt(record: RecordNode, children: RecordChildren, offset: number): Promise<number> {
  let [low, high] = [0, children.count - 1];
  const first = payloadOffset(record);
  // The first probe assumes children of one size, so an array needs no other.
  let probe = Math.floor((offset - first) / ((record.offset + record.size - first) / children.count));
  while (low < high) {
    const child = (await children.slice(probe, probe + 1)).at(0);
    if (!child || offset < child.offset) high = probe - 1;
    else if (offset >= child.offset + child.size) low = probe + 1;
    else return probe;
    probe = Math.floor((low + high) / 2);
  }
  return low;
}

/** The record after its ancestors, without the root. */
export function chainOf({ row, parent }: TreeRecord): RecordRow[] {
  return parent ? [...chainOf(parent), row] : [];
}

/** Finds records by position, offset and path, reading only those that lie on the way. */
export class RecordTree {
  readonly root: TreeRecord;
  /** A format may make a record anew for each slice, and with it forget what it had learnt of its children. */
  private readonly visited = new LRUCache<string, TreeRecord>({ max: 512 });
  private readonly tagIndices = new WeakMap<RecordChildren, Promise<TagIndex>>();

  constructor(root: RecordNode) {
    this.root = place(root, '', []);
  }

  async children(parent: TreeRecord, start: number, end: number): Promise<TreeRecord[]> {
    const { children } = parent.node;
    if (!children || start >= children.count) return [];
    const tags = await this.tagIndexOf(children);
    return (await children.slice(start, Math.min(end, children.count))).map((node, row) => {
      const index = start + row;
      const step = children.indexed ? { tag: String(index) } : stepIn(tags, node.tag, index);
      return place(node, `${parent.row.path}/${stepText(step)}`, [...parent.row.trail, index], parent);
    });
  }

  async child(parent: TreeRecord, index: number): Promise<TreeRecord | undefined> {
    const key = [...parent.row.trail, index].join();
    const child = this.visited.get(key) ?? (await this.children(parent, index, index + 1)).at(0);
    if (child?.node.children) this.visited.set(key, child);
    return child;
  }

  async follow(trail: readonly number[]): Promise<TreeRecord | undefined> {
    let record: TreeRecord | undefined = this.root;
    for (const index of trail) record &&= await this.child(record, index);
    return record;
  }

  /** The innermost record that holds all `size` bytes from `offset` on. */
  async at(offset: number, size = 1): Promise<TreeRecord> {
    for (let record = this.root; ;) {
      const { node } = record;
      if (!node.children || offset < payloadOffset(node) || offset >= node.offset + node.size) return record;
      const child = await this.child(record, await indexAt(node, node.children, offset));
      if (!child || offset + size > child.node.offset + child.node.size) return record;
      record = child;
    }
  }

  /** Every record that the path names, in file order. Throws an AssetError that says where it leads nowhere. */
  async named(path: string): Promise<TreeRecord[]> {
    let records = [this.root];
    for (const step of path.trim().split('/').filter(Boolean).map(parseStep)) {
      const found: TreeRecord[] = [];
      for (const record of records) {
        for (const index of await this.indicesOf(record.node.children, step)) {
          const child = await this.child(record, index);
          if (child) found.push(child);
        }
      }
      if (found.length === 0) throw await this.missing(records[0], step);
      records = found;
    }
    return records;
  }

  private async indicesOf(children: RecordChildren | undefined, { tag, nth }: PathStep): Promise<number[]> {
    if (!children) return [];
    if (tag === '') return [nth ?? 0];
    const tags = await this.tagIndexOf(children);
    const same = tags?.indices.get(tag) ?? (children.indexed && /^\d+$/.test(tag) ? [Number(tag)] : []);
    return nth === undefined ? same : same.slice(nth, nth + 1);
  }

  private tagIndexOf(children: RecordChildren): Promise<TagIndex> | undefined {
    if (children.indexed || children.count > MAX_TAGGED_CHILDREN) return undefined;
    const index = this.tagIndices.get(children) ?? indexTags(children);
    this.tagIndices.set(children, index);
    return index;
  }

  private async missing({ node: { children }, row }: TreeRecord, step: PathStep): Promise<AssetError> {
    const tags = [...((children && (await this.tagIndexOf(children)))?.indices ?? [])].map(([tag, { length }]) =>
      length > 1 ? `${tag}[0] to ${tag}[${length - 1}]` : tag,
    );
    const listed = [...tags.slice(0, TAGS_IN_MESSAGE), ...(tags.length > TAGS_IN_MESSAGE ? ['…'] : [])].join(', ');
    const counted = `${countOf(row.childCount, 'record')}${row.childCount > 0 ? `, [0] to [${row.childCount - 1}]` : ''}`;
    return new AssetError(
      `There is no record ${row.path}/${stepText(step)}. ${row.path || 'The file'} holds ${listed || counted}.`,
    );
  }
}
