import { convertIndexedToRgb, decode } from 'fast-png';
import type { Locator } from 'playwright-core';

/** What is on screen in an element. */
export async function screenPixels(element: Locator) {
  const png = decode(await element.screenshot({ scale: 'css', caret: 'initial' }));
  const { width, height } = png;
  const data = png.palette ? convertIndexedToRgb(png) : png.data;
  const channels = data.length / (width * height);
  const rgb = (index: number) => [data[index * channels], data[index * channels + 1], data[index * channels + 2]];
  return {
    width,
    height,
    /** x and y run from 0 to 1. */
    at: (x: number, y: number) =>
      rgb(Math.min(height - 1, Math.floor(y * height)) * width + Math.min(width - 1, Math.floor(x * width))),
    /** The share of pixels, from 0 to 1, that pass the test. */
    share(test: (r: number, g: number, b: number) => boolean) {
      let count = 0;
      for (let at = 0; at < data.length; at += channels) if (test(data[at], data[at + 1], data[at + 2])) count++;
      return count / (width * height);
    },
  };
}
