import { LRUCache } from 'lru-cache';
import { isBlockFormat } from '../../asset/texture';
import { bytesOf } from '../../io/rpc/arrays';
import type { Tile, TilePixels } from './messages';

/** The tiles that a page holds of a file that keeps changing, by their hash. */
export class SentTiles {
  private readonly tiles = new LRUCache<string, TilePixels>({
    maxSize: 48 << 20,
    sizeCalculation: ({ data }) => data.byteLength,
  });

  /** Only the rows that the page lacks, where it is known what the page has. */
  trim(hash: string, pixels: TilePixels, knownHash = ''): Tile {
    const { width, height, format, data } = pixels;
    const known = this.tiles.get(knownHash);
    this.tiles.delete(knownHash);
    if (format === 'mask' || isBlockFormat(format)) return { hash, pixels };
    this.tiles.set(hash, pixels);
    if (known?.format !== format || known.maxValue !== pixels.maxValue) return { hash, pixels };
    const rows = (from: TilePixels['data'], start: number, end: number): TilePixels['data'] =>
      from.subarray(4 * width * start, 4 * width * end);
    const isKept = (y: number): boolean =>
      Buffer.compare(bytesOf(rows(data, y, y + 1)), bytesOf(rows(known.data, y, y + 1))) === 0;
    let [first, end] = [0, height];
    while (first < end - 1 && isKept(first)) first++;
    while (end > first + 1 && isKept(end - 1)) end--;
    return { hash, firstRow: first, pixels: { ...pixels, height: end - first, data: rows(data, first, end) } };
  }
}
