// How far two pictures of one size are apart, on their stored values. The viewer and `helio diff` both come here.
import { compareImages } from '../../texture/metrics';
import type { Figures, Point } from './messages';
import type { Plane } from './plane';

/** Keeps the relative error of a black pixel finite. Renderers' papers use the same. */
const RELATIVE_FLOOR = 0.01;

export interface FigureOptions {
  /** Counts no colour error where the reference is fully transparent. */
  skipHidden?: boolean;
  /** 2 leaves blue out. */
  colourCount?: number;
  /** Also gives the angle between the two pictures' vectors. */
  isNormalMap?: boolean;
}

function meanAngle(picture: Plane, reference: Plane): number | undefined {
  const { channels } = picture.format;
  return compareImages(reference.rgba8(), picture.rgba8(), { channels, isNormalMap: true }).angle;
}

export function figuresOf(picture: Plane, reference: Plane, options: FigureOptions = {}): Figures {
  const { skipHidden, colourCount = 3, isNormalMap } = options;
  const [a, b] = [picture.decoded(), reference.decoded()];
  const { width, height, data: first } = a.surface;
  const second = b.surface.data;
  // Where both have one scale, whole numbers stay whole and their sums exact.
  const unit = a.format.maxValue === b.format.maxValue ? a.format.maxValue : 1;
  const [firstScale, secondScale] = [a.format.maxValue / unit, b.format.maxValue / unit];
  const blocks = new Float64Array(Math.ceil(width / 4));
  let [squares, relative, maxError, worstBlockError, notFiniteCount, usesAlpha] = [0, 0, 0, 0, 0, false];
  let worstPixel: Point | undefined;
  let worstBlock: Point | undefined;

  for (let y = 0; y < height; y++) {
    for (let x = 0, at = 4 * y * width; x < width; x++, at += 4) {
      const counted = skipHidden && second[at + 3] === 0 ? 0 : colourCount;
      usesAlpha ||= first[at + 3] !== a.format.maxValue || second[at + 3] !== b.format.maxValue;
      for (let channel = 0; channel < 4; channel++) {
        const value = first[at + channel] / firstScale;
        const wanted = second[at + channel] / secondScale;
        if (value === wanted || (channel >= counted && channel < 3)) continue;
        const error = Math.abs(value - wanted);
        if (!Number.isFinite(error)) {
          if (Object.is(value, wanted)) continue;
          if (notFiniteCount++ === 0) worstPixel = { x, y };
          continue;
        }
        blocks[x >> 2] += error * error;
        relative += error / (Math.abs(wanted) + RELATIVE_FLOOR * unit);
        if (error <= maxError) continue;
        maxError = error;
        if (notFiniteCount === 0) worstPixel = { x, y };
      }
    }
    if ((y & 3) < 3 && y < height - 1) continue;
    for (let column = 0; column < blocks.length; column++) {
      squares += blocks[column];
      if (blocks[column] > worstBlockError)
        [worstBlockError, worstBlock] = [blocks[column], { x: 4 * column, y: y & ~3 }];
    }
    blocks.fill(0);
  }

  const samples = width * height * (colourCount + Number(usesAlpha));
  return {
    identical: worstPixel === undefined,
    rmse: Math.sqrt(squares / samples) / unit,
    maxError: maxError / unit,
    relativeError: relative / samples,
    psnr: squares === 0 || first instanceof Float32Array ? null : 10 * Math.log10((unit ** 2 * samples) / squares),
    notFiniteCount,
    worstPixel,
    worstBlock,
    angle: isNormalMap ? meanAngle(a, b) : undefined,
  };
}
