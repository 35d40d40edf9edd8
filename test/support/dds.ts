export interface DdsOptions {
  width: number;
  height: number;
  mipCount?: number;
  depth?: number;
  caps2?: number;
  /** Four letters, or the number of a Direct3D 9 format. */
  fourCc?: string | number;
  pixelFlags?: number;
  bitCount?: number;
  masks?: number[];
  /** Adds the DX10 header. */
  dxgi?: number;
  arraySize?: number;
}

/** A DDS header followed by `data`, whatever its length. */
export function ddsFile(options: DdsOptions, data: ArrayLike<number> = []) {
  const { width, height, mipCount = 0, depth = 0, caps2 = 0, bitCount = 0, masks = [], dxgi, arraySize = 1 } = options;
  const { fourCc = dxgi === undefined ? 0 : 'DX10', pixelFlags = fourCc ? 4 : 0x41 } = options;
  const code = (value: string | number) => (typeof value === 'string' ? Buffer.from(value).readUInt32LE() : value);
  const header = new Uint32Array(dxgi === undefined ? 32 : 37);
  header.set([code('DDS '), 124, 0x1007, height, width, 0, depth, mipCount]);
  header.set([32, pixelFlags, code(fourCc), bitCount, ...masks], 19);
  header.set([0x1000, caps2], 27);
  if (dxgi !== undefined) header.set([dxgi, 3, 0, arraySize], 32);
  return new Uint8Array(Buffer.concat([new Uint8Array(header.buffer), Uint8Array.from(data)]));
}
