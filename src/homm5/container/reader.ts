import type { RecognisedFile } from '../../asset/asset';
import { type FormatInput, type FormatReader, HEAD_BYTES } from '../../asset/format';
import { readRange } from '../../io/byteSource';
import { containerKind } from './header';
import { readBody, readContainerFile } from './read';
import { containerRecords } from './recordTree';

async function recognise({ source }: FormatInput): Promise<RecognisedFile> {
  return containerKind(await readRange(source, 0, HEAD_BYTES)) === 'ai-geometry'
    ? { kind: 'ai-geometry', summary: 'A coarse hull, which the game does not draw', facts: [], data: {} }
    : { kind: 'container', summary: 'Heroes V records of an unknown kind', facts: [], data: {} };
}

export const reader: FormatReader = {
  async decode(input) {
    readBody(await readContainerFile(input.source), input.diagnostics);
    return recognise(input);
  },
  peek: recognise,
  records: (input) => containerRecords(input, () => ({})),
};
