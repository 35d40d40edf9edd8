import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { RgbaImage } from '../../../src/asset/texture';
import { type LayerLook, PATTERNS } from '../../../src/homm5/ground/look';
import { DETAIL_SIDE, detailPixels } from '../scene/detail';

export const PREVIEW_SIDE = 64;

/** A corner of a tile's square texture, or else its colour with the pattern that the ground gives it. */
export function tilePreview({ color, pattern, liquid }: LayerLook, texture?: RgbaImage): RgbaImage {
  const { patterns } = detailPixels();
  const patternChannel = PATTERNS.indexOf(pattern);
  const channelAt = (x: number, y: number, channel: number): number => {
    if (!texture) return color[channel] * (127 + (liquid ? 128 : patterns[(y * DETAIL_SIDE + x) * 4 + patternChannel]));
    const step = texture.width / PREVIEW_SIDE / 2;
    return texture.data[(Math.floor(y * step) * texture.width + Math.floor(x * step)) * 4 + channel];
  };
  const data = new Uint8Array(PREVIEW_SIDE * PREVIEW_SIDE * 4);
  for (let at = 0; at < data.length; at++) {
    const pixel = at >> 2;
    data[at] =
      at % 4 === 3 ? 255 : Math.min(255, channelAt(pixel % PREVIEW_SIDE, Math.floor(pixel / PREVIEW_SIDE), at % 4));
  }
  return { width: PREVIEW_SIDE, height: PREVIEW_SIDE, data };
}

export function Picture({ image: { width, height, data } }: { image: RgbaImage }): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const pixels = new ImageData(new Uint8ClampedArray(data), width, height);
    canvas.current?.getContext('2d', { willReadFrequently: true })?.putImageData(pixels, 0, 0);
  }, [width, height, data]);
  return <canvas class="preview" ref={canvas} width={width} height={height} />;
}
