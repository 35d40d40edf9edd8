import { payloadOffset, type RecordMark, type RecordNode } from '../../asset/records';
import { type ByteRange, type ByteRole, type ByteStyle, packStyle, TONES } from './messages';
import { indexAt, type RecordTree, type TreeRecord } from './recordTree';

const ROLE_OF_MARK: Record<RecordMark, ByteRole> = {
  unknown: 'unknown',
  padding: 'padding',
  trailing: 'unknown',
  guess: 'guess',
  fault: 'fault',
};

/** How the hex view colours each byte of a range. It visits only the records that overlap it. */
export async function byteStyles(tree: RecordTree, range: ByteRange): Promise<Uint8Array> {
  const styles = new Uint8Array(Math.max(0, Math.min(range.size, tree.root.node.size - range.offset)));
  const rangeEnd = range.offset + styles.length;
  const fill = (from: number, to: number, style: ByteStyle): void => {
    styles.fill(packStyle(style), Math.max(0, from - range.offset), Math.max(0, to - range.offset));
  };

  /** @param record Given for the records that outlast the range, which the tree then remembers for the next one. */
  const paint = async (node: RecordNode, inherited: ByteStyle, record?: TreeRecord): Promise<void> => {
    const { offset, size, tagSize = 0, mark, children } = node;
    const style = mark ? { ...inherited, role: ROLE_OF_MARK[mark] } : inherited;
    const payload = payloadOffset(node);
    fill(offset, offset + tagSize, { ...style, role: 'tag' });
    fill(offset + tagSize, payload, { ...style, role: 'length' });
    const [from, to] = [Math.max(payload, range.offset), Math.min(offset + size, rangeEnd)];
    if (!children || from >= to) return fill(payload, offset + size, style);

    const first = from === payload ? 0 : await indexAt(node, children, from);
    const last = to === offset + size ? children.count - 1 : await indexAt(node, children, to - 1);
    for (const [row, child] of (await children.slice(first, last + 1)).entries()) {
      const index = first + row;
      const isCut = child.offset < from || child.offset + child.size > to;
      const known = record && isCut && child.children ? await tree.child(record, index) : undefined;
      // Elements of one byte need no telling apart, and would only make stripes.
      const childStyle = children.indexed
        ? { ...style, isShaded: child.size === 1 ? style.isShaded : index % 2 === 1 }
        : { ...style, tone: (style.tone + index) % TONES };
      await paint(known?.node ?? child, childStyle, known);
    }
  };

  await paint(tree.root.node, { role: 'payload', tone: 0, isShaded: false }, tree.root);
  return styles;
}
