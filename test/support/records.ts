import { UNEXPECTED } from '../../src/asset/diagnostics';
import { payloadOffset, type RecordNode } from '../../src/asset/records';
import { openRecords } from '../../src/viewers/inspect/openRecords';
import { memorySource } from '../../src/io/byteSource';
import { memoryFiles, testContext } from './assets';

/** Of a longer list, the first, middle and last pages are checked. */
const WHOLE_LIST = 20_000;
const WHOLE_ARRAY = 16;

function demand(holds: boolean, where: string, fault: () => string) {
  if (!holds) throw new Error(`Record ${where || '/'}: ${fault()}`);
}

async function checkRecord(record: RecordNode, where: string, seen: RecordNode[]) {
  const { offset, size, children, value } = record;
  const end = offset + size;
  seen.push(record);
  demand(Number.isSafeInteger(offset) && Number.isSafeInteger(size), where, () => `${offset} + ${size} is not whole`);
  demand(payloadOffset(record) <= end, where, () => 'its tag and length are longer than it is');
  demand(!value?.includes(UNEXPECTED), where, () => value!);
  if (!children) return;

  const { count, indexed } = children;
  demand(count > 0 || payloadOffset(record) === end, where, () => 'it has a payload, and an empty list of children');
  const middle = Math.floor(count / 2);
  const isWhole = count <= (indexed ? WHOLE_ARRAY : WHOLE_LIST);
  const pages = isWhole ? [[0, count]] : [0, middle, count - 4].map((start) => [start, start + 4]);
  for (const [start, stop] of pages) {
    const page = await children.slice(start, stop);
    demand(page.length === stop - start, where, () => `children ${start} to ${stop} are ${page.length} records`);
    if (page.length === 0) continue;
    // Asked for apart, so that a slice which depends on where it starts is found out.
    const before = start > 0 ? (await children.slice(start - 1, start))[0] : undefined;
    let at = before ? before.offset + before.size : payloadOffset(record);
    for (const [row, child] of page.entries()) {
      const path = `${where}/${child.tag}`;
      demand(child.offset === at, path, () => `child ${start + row} starts at ${child.offset}, not ${at}`);
      demand(/^[^/[\]]+$/.test(child.tag), path, () => 'its tag cannot be a step of a path');
      demand((children.tagAt?.(start + row) ?? child.tag) === child.tag, path, () => 'tagAt gives another tag');
      at += child.size;
      await checkRecord(child, path, seen);
    }
    demand(stop < count ? at <= end : at === end, where, () => `its children end at ${at}, and it at ${end}`);
  }
}

/** Throws unless the tree covers `size` bytes exactly, with no gap or overlap. Gives the records that it visited. */
export async function checkCover(root: RecordNode, size: number) {
  demand(root.offset === 0 && root.size === size, '', () => `it covers ${root.offset} + ${root.size} of ${size} bytes`);
  const seen: RecordNode[] = [];
  await checkRecord(root, '', seen);
  return seen;
}

/** The same for the records of `bytes` as the file `name`, which may be damaged in any way. */
export async function checkRecords(name: string, bytes: Uint8Array) {
  const path = `/memory/${name.replace(/^\//, '')}`;
  const context = testContext({ files: memoryFiles({ [path]: bytes }) });
  const { root, diagnostics } = await openRecords(path, memorySource(bytes), context);
  const unexpected = diagnostics.find(({ message }) => message.startsWith(UNEXPECTED));
  if (unexpected) throw new Error(unexpected.message);
  return checkCover(root, bytes.length);
}
