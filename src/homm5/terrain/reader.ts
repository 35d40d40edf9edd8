import { countOf, type Description } from '../../asset/description';
import type { FormatInput, FormatReader } from '../../asset/format';
import { dataView, readRange } from '../../io/byteSource';
import { BODY_OFFSET, headerAt, headersIn } from '../container/header';
import { readContainerFile } from '../container/read';
import { resolveTiles } from '../xdb/tiles';
import { parseTerrain, TAGS } from './parse';

/** The sizes and the layer count all lie within this many bytes of the start. */
const PEEKED_BYTES = 64;

async function peek({ source }: FormatInput): Promise<Description> {
  const head = await readRange(source, 0, PEEKED_BYTES);
  const inside = (offset: number): number => headerAt(head, offset)?.start ?? head.length;
  const numbers = (start: number): { tag: number; value: number; end: number }[] =>
    [...headersIn(head, start, head.length)]
      .filter((field) => field.end - field.start === 4)
      .map(({ tag, start, end }) => ({ tag, end, value: dataView(head).getUint32(start, true) }));
  const [x, y] = numbers(inside(inside(BODY_OFFSET)));
  if (x?.tag !== TAGS.tilesX || y?.tag !== TAGS.tilesY) return { kind: 'terrain', summary: '', facts: [], data: {} };
  const layerCount = head[y.end] === TAGS.layers ? numbers(inside(y.end)).at(0)?.value : undefined;
  const size = `${x.value} × ${y.value} tiles`;
  return {
    kind: 'terrain',
    summary: layerCount === undefined ? size : `${size} · ${countOf(layerCount, 'layer')}`,
    facts: [{ label: 'Size', value: size }],
    data: { tilesX: x.value, tilesY: y.value },
  };
}

export const reader: FormatReader = {
  async decode(input) {
    const terrain = parseTerrain(await readContainerFile(input.source), input.path, input.diagnostics);
    await resolveTiles(terrain, input);
    return terrain;
  },
  peek,
  picture: async (...parameters) => (await import('./topView')).terrainPicture(...parameters),
  async records(input) {
    const [{ containerRecords }, { terrainTable }] = await Promise.all([
      import('../container/recordTree'),
      import('./records'),
    ]);
    return containerRecords(input, terrainTable);
  },
  async locate({ source }, pick) {
    return (await import('./records')).locateCell(await readContainerFile(source), pick);
  },
};
