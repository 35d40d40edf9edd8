// Where the picture lies on the canvas. Lengths are in device pixels.
import type { Rect } from '../../src/asset/links';
import { clamp } from '../../src/asset/numbers';
import { type Layer, levelSize, type Point, type Scene, type Size } from '../../src/viewers/texture/messages';
import { mainLayer, type Options } from './options';

/** In units of the picture, so that it frames the same part of every mip, and of a render at a new resolution. */
export interface Camera {
  /** What is at the centre of the view. The picture spans 0 to 1. */
  x: number;
  y: number;
  /** How wide the picture is drawn. */
  width: number;
}

/** A part of the canvas that shows one layer. */
interface Pane {
  layer: Layer;
  clip: Rect;
  /** Where across the canvas the camera's point lies. */
  centreX: number;
}

/** One drawn copy of a face. */
export interface Placement extends Rect, Pane {
  face: number;
  /** Its place in units of the picture. */
  cell: Point;
}

/** Everything that a frame is drawn from. */
export interface View {
  scene: Scene;
  options: Options;
  canvas: Size;
  /** Of the shown mip. */
  size: Size;
  placements: Placement[];
}

export interface Texel extends Point {
  face: number;
}

/** From this zoom on, no pixel of the screen blends two of the picture. */
export const CRISP_ZOOM = 8;
const FIT_MARGIN = 12;
const MAX_FITTED_TEXEL = 128;
const MAX_TEXEL = 512;
const MIN_PICTURE = 16;
/** Column and row of +X, -X, +Y, -Y, +Z and -Z, in which their edges meet. */
const CROSS = [[2, 1], [0, 1], [1, 0], [1, 2], [1, 1], [3, 1]]; // prettier-ignore

/** The faces to draw, each at a place in units of the picture. */
function cellsOf({ face, isTiled, showsCross }: Options): Texel[] {
  if (showsCross) return CROSS.map(([x, y], each) => ({ face: each, x: x - 1, y: y - 1 }));
  const steps = isTiled ? [0, -1, 1] : [0];
  return steps.flatMap((y) => steps.map((x) => ({ face, x, y })));
}

/** The picture's comes first. A split cuts one view in two, and side by side each half has all of it. */
function panesOf(options: Options, canvas: Size): Pane[] {
  const { mode, split } = options;
  const pane = (layer: Layer, x: number, width: number): Pane => ({
    layer,
    clip: { x, y: 0, width, height: canvas.height },
    centreX: mode === 'beside' ? x + width / 2 : canvas.width / 2,
  });
  if (mode !== 'split' && mode !== 'beside') return [pane(mainLayer(options), 0, canvas.width)];
  const edge = Math.round(canvas.width * (mode === 'split' ? split : 0.5));
  return [pane('picture', edge, canvas.width - edge), pane('reference', 0, edge)];
}

/** A tiny picture is enlarged by a whole factor, which keeps its pixels even. Any other fills the view. */
export function fittedCamera({ picture }: Scene, options: Options, canvas: Size): Camera {
  const [columns, rows] = options.showsCross ? [4, 3] : options.isTiled ? [3, 3] : [1, 1];
  const margins = 2 * FIT_MARGIN * devicePixelRatio;
  const room = canvas.width / (options.mode === 'beside' ? 2 : 1);
  const scale = Math.min(
    Math.max(MIN_PICTURE, room - margins) / (columns * picture.width),
    Math.max(MIN_PICTURE, canvas.height - margins) / (rows * picture.height),
    MAX_FITTED_TEXEL * devicePixelRatio,
  );
  return {
    x: options.showsCross ? 1 : 0.5,
    y: 0.5,
    width: picture.width * (scale < CRISP_ZOOM ? scale : Math.floor(scale)),
  };
}

/** Keeps the zoom within bounds, and some of the picture at the centre of the view. */
export function limitedCamera({ x, y, width }: Camera, { picture }: Scene, options: Options): Camera {
  const cells = cellsOf(options);
  const within = (value: number, starts: number[]): number =>
    clamp(value, Math.min(...starts), Math.max(...starts) + 1);
  const smallest = picture.width * Math.min(1, MIN_PICTURE / Math.max(picture.width, picture.height));
  return {
    x: within(
      x,
      cells.map((cell) => cell.x),
    ),
    y: within(
      y,
      cells.map((cell) => cell.y),
    ),
    width: clamp(width, smallest, picture.width * MAX_TEXEL * devicePixelRatio),
  };
}

export function viewOf(scene: Scene, options: Options, camera: Camera, canvas: Size): View {
  const { width } = camera;
  const height = (width * scene.picture.height) / scene.picture.width;
  // On a whole pixel, so that a whole zoom factor gives every texel the same size.
  const top = Math.round(canvas.height / 2 - camera.y * height);
  const placements = panesOf(options, canvas).flatMap((pane) => {
    const left = Math.round(pane.centreX - camera.x * width);
    return cellsOf(options).map(({ face, x, y }) => ({
      ...pane,
      face,
      cell: { x, y },
      x: left + x * width,
      y: top + y * height,
      width,
      height,
    }));
  });
  return { scene, options, canvas, size: levelSize(scene.picture, options.mip), placements };
}

/** Where `rect`, in the texels of a surface of `size`, lies on the canvas. */
export function onCanvas(placement: Rect, size: Size, rect: Rect): Rect {
  const [scaleX, scaleY] = [placement.width / size.width, placement.height / size.height];
  return {
    x: placement.x + rect.x * scaleX,
    y: placement.y + rect.y * scaleY,
    width: rect.width * scaleX,
    height: rect.height * scaleY,
  };
}

/** The texels of a surface of `size` that reach into `area` of the canvas. Its sides are 0 or less when none do. */
export function texelsWithin(placement: Rect, size: Size, area: Rect): Rect {
  const along = (start: 'x' | 'y', side: 'width' | 'height'): [number, number] => {
    const scale = size[side] / placement[side];
    const first = Math.max(0, Math.floor((area[start] - placement[start]) * scale));
    return [first, Math.min(size[side], Math.ceil((area[start] + area[side] - placement[start]) * scale)) - first];
  };
  const [[x, width], [y, height]] = [along('x', 'width'), along('y', 'height')];
  return { x, y, width, height };
}

/** Those of the pane that holds this place across the canvas. */
export function placementsAt({ placements }: View, x: number): Placement[] {
  return placements.filter(({ clip }) => x >= clip.x && x < clip.x + clip.width);
}

export function texelAt(view: View, point: Point): Texel | undefined {
  const { size } = view;
  for (const placement of placementsAt(view, point.x)) {
    const x = Math.floor(((point.x - placement.x) / placement.width) * size.width);
    const y = Math.floor(((point.y - placement.y) / placement.height) * size.height);
    if (x >= 0 && y >= 0 && x < size.width && y < size.height) return { face: placement.face, x, y };
  }
  return undefined;
}
