// As in cooking, `skipHidden` counts no colour error where the reference is fully transparent.
import { isRowWritten } from '../../asset/texture';
import { Plane } from './plane';

/** Taken at full size and only then halved: the errors of a block cancel out in a halved picture. */
export function differenceOf(picture: Plane, reference: Plane, skipHidden: boolean): Plane {
  const [a, b] = [picture.decoded(), reference.stretched(picture.surface)];
  const { width, height, data: first } = a.surface;
  const second = b.surface.data;
  const isBytes = first instanceof Uint8Array && a.format.maxValue === b.format.maxValue;
  const [firstMax, secondMax] = isBytes ? [1, 1] : [a.format.maxValue, b.format.maxValue];
  const data = new (isBytes ? Uint8Array : Float32Array)(first.length);
  for (let y = 0; y < height; y++) {
    if (![a, b].every(({ format }) => isRowWritten(format, Math.floor(((y + 0.5) * format.height) / height)))) continue;
    for (let at = y * width * 4, end = at + width * 4; at < end; at++) {
      const isHidden = skipHidden && second[at | 3] === 0 && (at & 3) !== 3;
      if (!isHidden) data[at] = Math.abs(first[at] / firstMax - second[at] / secondMax);
    }
  }
  const depth = isBytes ? {} : ({ pixelFormat: 'rgba32f', maxValue: 1 } as const);
  return new Plane({ ...a.format, ...depth, linear: true }, { width, height, data });
}
