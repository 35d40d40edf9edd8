import { packedDraft, RecordDraft, u32Draft } from '../../src/homm5/container/writer';

/** A counted array, as geometry files hold them. */
export function arrayDraft(tag: number, count: number, elements: ArrayBufferView): RecordDraft {
  return new RecordDraft(tag, [u32Draft(1, count), ...packedDraft(2, elements)]);
}
