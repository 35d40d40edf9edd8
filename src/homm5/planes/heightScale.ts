import { heightRange, type Terrain } from '../../asset/terrain';

const MAX_HEIGHT_PIXEL = 65_535;

/** A pixel of height.png stands for the height (pixel − zero) ÷ stepsPerUnit. */
export interface HeightScale {
  stepsPerUnit: number;
  zero: number;
}

/** World units left free above the highest point, for the user to build in. */
const HEADROOM = 16;

/**
 * The finest scale that holds the terrain. Steps are a power of two, so whole heights, 0 and 2 among them, are exact.
 * Black is height 0, the sea bed, unless the terrain goes below it.
 */
export function chooseHeightScale(terrain: Pick<Terrain, 'heights'>): HeightScale {
  const [min, max] = heightRange(terrain);
  const [depth, highest] = [Math.max(0, Math.ceil(-min)), Math.max(2, max)];
  const stepsPerUnit = 2 ** Math.floor(Math.log2(MAX_HEIGHT_PIXEL / (depth + highest + HEADROOM)));
  return { stepsPerUnit, zero: depth * stepsPerUnit };
}

export function heightToPixel(height: number, { stepsPerUnit, zero }: HeightScale): number {
  return Math.max(0, Math.min(MAX_HEIGHT_PIXEL, Math.round(height * stepsPerUnit + zero))) || 0;
}

export function pixelToHeight(pixel: number, { stepsPerUnit, zero }: HeightScale): number {
  return (pixel - zero) / stepsPerUnit;
}
