export type PartChannels = 'rgb' | 'rgba' | 'r' | 'g' | 'b' | 'a' | 'gba' | 'rba' | 'rga';

/**
 * Every block format comes down to one or two parts, each a palette and an index per texel. Colours are packed, with
 * zero in the other part's channels, so a texel is the bitwise or of its entries. One Part is reused for all blocks.
 */
export class Part {
  channels: PartChannels = 'rgb';
  mode = '';
  endpointCount = 0;
  paletteSize = 0;
  /** Of BC6H and BC7 blocks with two or three subsets, each of which has two endpoints and its share of the palette. */
  partition: number | undefined;
  readonly endpoints = new Int32Array(6);
  readonly palette = new Int32Array(24);
  /** BC6H's palette instead: red, green and blue of each entry. */
  readonly floats = new Float32Array(48);
  /** In rows, top to bottom. */
  readonly indices = new Uint8Array(16);
  /** The same bytes, a row to a number. */
  readonly rows = new Int32Array(this.indices.buffer);

  declare(channels: PartChannels, mode: string, endpointCount: number, paletteSize: number): void {
    this.channels = channels;
    this.mode = mode;
    this.endpointCount = endpointCount;
    this.paletteSize = paletteSize;
    this.partition = undefined;
  }
}

/** Reads the block at `at`, and gives the number of parts that it filled. */
export type Unpack = (view: DataView, at: number, first: Part, second: Part) => 1 | 2;
