import { countOf, formatNumber } from '../../asset/description';
import type { Diagnostic } from '../../asset/diagnostics';
import { isFloatFormat, type RgbaImage, type Texture } from '../../asset/texture';
import { fitWithin } from '../../texture/pixels';
import { extentOf } from './extent';
import { planesOf } from './plane';
import { plainTone, shadedImage, signedTone } from './tone';

/** A surface as a picture, brightened by `exposure` stops. Floats get the sRGB curve. It warns of what is clipped. */
export function exposedImage(
  texture: Texture,
  { face = 0, mip = 0, exposure = 0 }: { face?: number; mip?: number; exposure?: number },
  diagnostics: Diagnostic[],
): RgbaImage {
  const plane = planesOf(texture)[face][mip].decoded();
  const { data } = plane.surface;
  const isFloat = data instanceof Float32Array;
  if (!isFloat && exposure === 0) return plane.rgba8();
  const { maxValue } = plane.format;
  const tone = plainTone(isFloat, exposure);
  const white = tone.high * maxValue;
  let [bright, negative, brightest] = [0, 0, 0];
  for (let at = 0; at < data.length; at += 4) {
    const most = Math.max(data[at], data[at + 1], data[at + 2]);
    if (most > white) bright++;
    if (most > brightest && most < Infinity) brightest = most;
    if (Math.min(data[at], data[at + 1], data[at + 2]) < 0) negative++;
  }
  const warn = (message: string): void => void diagnostics.push({ severity: 'warning', message });
  if (bright > 0) {
    const stops = isFloat ? Math.floor(-10 * Math.log2(brightest)) / 10 : 0;
    const cure =
      brightest > white
        ? ` The brightest value is ${formatNumber(brightest, 4)}, which an exposure of ${stops} keeps.`
        : '';
    warn(`Clipped ${countOf(bright, 'pixel')} to white.${cure}`);
  }
  if (negative > 0) warn(`Clipped ${countOf(negative, 'pixel')} with a negative value to 0.`);
  return shadedImage(plane.surface, maxValue, tone);
}

/** A small picture of the first face, as the viewer first shows it. */
export function thumbnailImage(texture: Texture, side: number): RgbaImage {
  const isFloat = isFloatFormat(texture.pixelFormat);
  if (!isFloat && !texture.isNormalMap) return fitWithin(texture, side);
  const whole = planesOf(texture)[0][0].decoded();
  const extent = isFloat ? extentOf(whole) : undefined;
  const tone =
    extent?.look === 'signed'
      ? signedTone(extent)
      : extent?.look === 'data'
        ? { ...extent, gamma: 1 }
        : plainTone(isFloat);
  const halvings = Math.max(0, Math.floor(Math.log2(Math.max(texture.width, texture.height) / side)));
  const image = shadedImage(whole.level(halvings).surface, texture.maxValue, tone);
  return fitWithin(
    { ...texture, width: image.width, height: image.height, pixelFormat: 'rgba8', maxValue: 255, surfaces: [[image]] },
    side,
  );
}
