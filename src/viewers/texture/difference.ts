// As in cooking, `skipHidden` counts no colour error where the reference is fully transparent.
import { isRowWritten } from '../../asset/texture';
import type { MipDamage } from './messages';
import { compareImages } from '../../texture/metrics';
import { Plane } from './plane';

function byteDifference(a: Uint8Array, b: Uint8Array, skipHidden: boolean): Uint8Array {
  const difference = new Uint8Array(a.length);
  for (let at = 0; at < a.length; at += 4) {
    difference[at + 3] = Math.abs(a[at + 3] - b[at + 3]);
    if (skipHidden && b[at + 3] === 0) continue;
    difference[at] = Math.abs(a[at] - b[at]);
    difference[at + 1] = Math.abs(a[at + 1] - b[at + 1]);
    difference[at + 2] = Math.abs(a[at + 2] - b[at + 2]);
  }
  return difference;
}

function wholeDifference(picture: Plane, reference: Plane, skipHidden: boolean): Plane {
  const a = picture.decoded();
  const b = reference.stretched(a.surface);
  const { width, height, data: first } = a.surface;
  const second = b.surface.data;
  const format = { ...a.format, linear: true };
  if (first instanceof Uint8Array && second instanceof Uint8Array) {
    return new Plane(format, { width, height, data: byteDifference(first, second, skipHidden) });
  }
  const data = new Float32Array(first.length);
  const [firstMax, secondMax] = [a.format.maxValue, b.format.maxValue];
  for (let at = 0; at < data.length; at++) data[at] = Math.abs(first[at] / firstMax - second[at] / secondMax);
  return new Plane({ ...format, pixelFormat: 'rgba32f', maxValue: 1 }, { width, height, data });
}

/** Taken at full size and only then halved: the errors of a block cancel out in a halved picture. */
export function differenceOf(picture: Plane, reference: Plane, skipHidden: boolean): Plane {
  const difference = wholeDifference(picture, reference, skipHidden);
  const { width, height, data } = difference.surface;
  for (let y = 0; y < height; y++) {
    const isInBoth = [picture, reference].every(({ format }) =>
      isRowWritten(format, Math.floor(((y + 0.5) * format.height) / height)),
    );
    if (!isInBoth) data.fill(0, y * width * 4, (y + 1) * width * 4);
  }
  return difference;
}

export function damageOf(picture: Plane, reference: Plane, skipHidden: boolean): MipDamage {
  const { psnr, worstBlock } = compareImages(reference.rgba8(), picture.rgba8(), { skipHidden });
  return Number.isFinite(psnr) ? { psnr, worstBlock } : { psnr: null };
}
