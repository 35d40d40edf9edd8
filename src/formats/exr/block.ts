import { formatCount } from '../../asset/description';
import { AssetError } from '../../asset/diagnostics';
import type { Channel, Part } from './header';

const MAX_BLOCK_LINES = 1 << 20;
const MAX_BLOCK_BYTES = 1 << 29;

/** A channel's samples in one chunk. Chroma may have fewer than there are pixels. */
export interface Plane {
  channel: Channel;
  columns: number;
  rows: number;
}

/** How a chunk's samples lie once they are unpacked. */
export interface Block {
  width: number;
  height: number;
  planes: Plane[];
  /** `y` counts from the chunk's first row. */
  lines: { plane: Plane; y: number; offset: number }[];
  size: number;
}

/** `top` is the chunk's first row in the picture. */
export function blockOf({ channels, start }: Part, width: number, height: number, top: number): Block {
  const pixelBytes = channels.reduce((sum, { sampleBytes }) => sum + sampleBytes, 0);
  if (height * channels.length > MAX_BLOCK_LINES || width * height * pixelBytes > MAX_BLOCK_BYTES) {
    const limits = `512 MiB, and ${formatCount(MAX_BLOCK_LINES)} rows over all its channels`;
    throw new AssetError(`A chunk of an EXR may have ${limits}. Save it as scanlines with ZIP.`, { offset: start });
  }
  const planes = channels.map((channel) => ({ channel, columns: Math.ceil(width / channel.xSampling), rows: 0 }));
  const lines: Block['lines'] = [];
  let size = 0;
  for (let y = 0; y < height; y++) {
    for (const plane of planes) {
      if ((top + y) % plane.channel.ySampling !== 0) continue;
      lines.push({ plane, y, offset: size });
      plane.rows++;
      size += plane.columns * plane.channel.sampleBytes;
    }
  }
  return { width, height, planes, lines, size };
}
