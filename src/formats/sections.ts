import { AssetError } from '../asset/diagnostics';
import { fileRecord, markedBytes, type RecordNode } from '../asset/records';
import type { ByteSource } from '../io/byteSource';
import { readWhole } from './dependencies';

/** The records at the top of a file's tree, which a parser adds as it passes each, one after the other. */
export class Sections {
  readonly records: RecordNode[] = [];
  end = 0;

  /** @param source Given only when the tree is wanted: records read their rows from it later. */
  constructor(readonly source?: ByteSource) {}

  /** Up to `end`. `make` may give it children. */
  add(
    facts: Omit<RecordNode, 'offset' | 'size'>,
    end: number,
    make?: (leaf: RecordNode, source: ByteSource) => RecordNode,
  ): void {
    const leaf = { ...facts, offset: this.end, size: end - this.end };
    if (this.source) this.records.push(make?.(leaf, this.source) ?? leaf);
    this.end = end;
  }
}

/** The tree of a format whose parser is the only one to know where its sections end. */
export async function sectionTree(
  label: string,
  source: ByteSource,
  parse: (bytes: Uint8Array, sections: Sections) => unknown,
): Promise<RecordNode> {
  const bytes = await readWhole(source);
  const sections = new Sections(source);
  try {
    parse(bytes, sections);
  } catch (error) {
    if (!(error instanceof AssetError)) throw error;
    sections.records.push(markedBytes('fault', sections.end, bytes.length - sections.end, error.message));
  }
  return fileRecord(label, bytes.length, sections.records);
}
