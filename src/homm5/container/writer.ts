// The one writer of the container. A draft is a tree whose records stay bytes until somebody looks inside them, so
// whatever is not edited is written as it was read.
import type { Grid } from '../terrain/terrain';
import { dataView } from '../../io/byteSource';
import { headersIn } from './header';

const MAX_SHORT_PAYLOAD = 127;

export class RecordDraft {
  private records: RecordDraft[];
  /** What follows `records`: a leaf's whole payload, or bytes that form no record. */
  private bytes: Uint8Array;
  private isOpen: boolean;

  constructor(
    readonly tag: number,
    content: ArrayBufferView | RecordDraft[],
    /** The file had four length bytes where one would do. */
    private readonly keepsLongLength = false,
  ) {
    this.isOpen = Array.isArray(content);
    this.records = Array.isArray(content) ? content : [];
    this.bytes = Array.isArray(content)
      ? new Uint8Array()
      : new Uint8Array(content.buffer, content.byteOffset, content.byteLength);
  }

  /** Reads the payload as records. Edit the array in place. */
  get children(): RecordDraft[] {
    if (this.isOpen) return this.records;
    const { bytes } = this;
    const headers = [...headersIn(bytes, 0, bytes.length)];
    this.records = headers.map(
      ({ tag, start, end, lengthSize }) =>
        new RecordDraft(tag, bytes.subarray(start, end), lengthSize === 4 && end - start <= MAX_SHORT_PAYLOAD),
    );
    this.bytes = bytes.subarray(headers.at(-1)?.end ?? 0);
    this.isOpen = true;
    return this.records;
  }

  /** The first child with this tag, which is added if there is none. */
  child(tag: number): RecordDraft {
    const found = this.children.find((child) => child.tag === tag);
    return found ?? this.put(new RecordDraft(tag, []));
  }

  /** Replaces the first child with the same tag, or else goes in front of the first with a higher one. */
  put(record: RecordDraft): RecordDraft {
    const { children } = this;
    const same = children.findIndex(({ tag }) => tag === record.tag);
    if (same >= 0)
      return (children[same] = new RecordDraft(record.tag, record.content, children[same].keepsLongLength));
    const higher = children.findIndex(({ tag }) => tag > record.tag);
    children.splice(higher < 0 ? children.length : higher, 0, record);
    return record;
  }

  /** The payload, with every length inside it corrected. That of a file's draft is the file. */
  serialise(): Uint8Array<ArrayBuffer> {
    const target = new Uint8Array(this.payloadSize());
    this.writePayload(target, 0);
    return target;
  }

  private get content(): Uint8Array | RecordDraft[] {
    return this.isOpen && this.bytes.length === 0 ? this.records : this.serialise();
  }

  private lengthSize(payloadSize: number): number {
    return this.keepsLongLength || payloadSize > MAX_SHORT_PAYLOAD ? 4 : 1;
  }

  private payloadSize(): number {
    return this.records.reduce((sum, child) => {
      const size = child.payloadSize();
      return sum + 1 + child.lengthSize(size) + size;
    }, this.bytes.length);
  }

  private writePayload(target: Uint8Array, start: number): number {
    let at = start;
    for (const child of this.records) {
      const size = child.payloadSize();
      const lengthSize = child.lengthSize(size);
      target[at] = child.tag;
      if (lengthSize === 1) target[at + 1] = size * 2;
      else dataView(target).setUint32(at + 1, size * 2 + 1, true);
      at = child.writePayload(target, at + 1 + lengthSize);
    }
    target.set(this.bytes, at);
    return at + this.bytes.length;
  }
}

/** An existing file, to edit. Its body is `.child(1)`. */
export function fileDraft(bytes: Uint8Array): RecordDraft {
  return new RecordDraft(0, bytes);
}

/** A new file with these children of /1. */
export function newFileDraft(body: RecordDraft[]): RecordDraft {
  const closing = [0, 2, 5].map((tag) => new RecordDraft(tag, []));
  return new RecordDraft(0, [u32Draft(4, 4), new RecordDraft(1, body), ...closing]);
}

export function u32Draft(tag: number, value: number): RecordDraft {
  return new RecordDraft(tag, Uint32Array.of(value));
}

/** A file has no record for an empty array's elements. */
export function packedDraft(tag: number, elements: ArrayBufferView): RecordDraft[] {
  return elements.byteLength > 0 ? [new RecordDraft(tag, elements)] : [];
}

/** @param items Each item's children. */
export function listDraft(tag: number, items: RecordDraft[][]): RecordDraft {
  return new RecordDraft(tag, [u32Draft(2, items.length), ...items.map((item) => new RecordDraft(1, item))]);
}

export function gridDraft(tag: number, { width, height, cells }: Grid<ArrayBufferView>): RecordDraft {
  return new RecordDraft(tag, [u32Draft(1, width), u32Draft(2, height), ...packedDraft(3, cells)]);
}
