// What is drawn over the picture: frames, grids, values and markers.
import type { Rect, Region } from '../../src/asset/links';
import { faceName, isBlockFormat, isRowWritten } from '../../src/asset/texture';
import { type Layer, MAX_LISTED_BAD_PIXELS } from '../../src/viewers/texture/messages';
import { themeColor } from '../shell/theme';
import { onCanvas, type Placement, type Texel, texelsWithin, type View } from './layout';
import { type ChannelText, differenceTexts, isLightColour, shownColour, storedTexts, type ValueCache } from './values';

export type SurfaceRegion = Extract<Region, { kind: 'surface' }>;

/** In CSS pixels, for a texel or a block. */
const MIN_GRID_CELL = 8;
const MIN_PIXEL_GRID_CELL = 24;
const MIN_MARKER = 11;
const MIN_PRINTED_TEXEL = { bytes: 44, deep: 60 };

/** What text lies on. Where that is unknown, the text gets an outline. */
type Backdrop = 'dark' | 'light' | 'unknown';

const TEXT_COLOURS: Partial<Record<string, [onDark: string, onLight: string]>> = {
  R: ['#ffd6d2', '#4a0000'],
  G: ['#d2ffd2', '#003000'],
  B: ['#d6e8ff', '#000860'],
};
const RING_RADIUS = 6;

export class Overlay {
  private readonly pen: CanvasRenderingContext2D;

  constructor(
    canvas: HTMLCanvasElement,
    private readonly values: ValueCache,
  ) {
    this.pen = canvas.getContext('2d') as CanvasRenderingContext2D;
  }

  draw(view: View, highlight?: SurfaceRegion): void {
    const { pen } = this;
    const { options, canvas, size, scene } = view;
    pen.clearRect(0, 0, canvas.width, canvas.height);
    for (const placement of view.placements) {
      const { clip } = placement;
      const inSight = texelsWithin(placement, size, clip);
      if (inSight.width <= 0 || inSight.height <= 0) continue;
      pen.save();
      pen.beginPath();
      pen.rect(clip.x, clip.y, clip.width, clip.height);
      pen.clip();
      const texel = placement.width / size.width / devicePixelRatio;
      if (!options.isTiled && !options.showsCross) this.frame(placement, themeColor('contrastBorder', '#80808060'), 1);
      if (texel >= MIN_PIXEL_GRID_CELL) this.grid(view, placement, inSight, 1, '#80808040');
      if (options.showsGrid && texel * 4 >= MIN_GRID_CELL) this.grid(view, placement, inSight, 4, '#00e5ffa0');
      const printedFrom = MIN_PRINTED_TEXEL[scene.picture.maxValue === 255 ? 'bytes' : 'deep'];
      if (options.showsValues && texel >= printedFrom) this.printValues(view, placement, inSight);
      if (options.showsCross) this.label(faceName(scene.picture, placement.face), placement);
      this.ringBadPixels(view, placement);
      this.markRowsWritten(view, placement);
      this.markSelections(view, placement, highlight);
      pen.restore();
    }
  }

  /** Just outside `rect`, and `width` CSS pixels thick. */
  private frame(rect: Rect, colour: string, width: number): void {
    const { pen } = this;
    const thickness = Math.round(width * devicePixelRatio);
    const [x, y] = [Math.round(rect.x), Math.round(rect.y)];
    pen.strokeStyle = colour;
    pen.lineWidth = thickness;
    pen.strokeRect(
      x - thickness / 2,
      y - thickness / 2,
      Math.round(rect.x + rect.width) - x + thickness,
      Math.round(rect.y + rect.height) - y + thickness,
    );
  }

  private grid({ size }: View, placement: Placement, inSight: Rect, step: number, colour: string): void {
    const { pen } = this;
    const area = onCanvas(placement, size, inSight);
    const lineAt = (x: number, y: number): Rect => onCanvas(placement, size, { x, y, width: 0, height: 0 });
    const firstLine = (start: number): number => Math.max(1, Math.ceil(start / step)) * step;
    pen.fillStyle = colour;
    for (let x = firstLine(inSight.x); x < inSight.x + inSight.width; x += step) {
      pen.fillRect(Math.round(lineAt(x, 0).x), area.y, 1, area.height);
    }
    for (let y = firstLine(inSight.y); y < inSight.y + inSight.height; y += step) {
      pen.fillRect(area.x, Math.round(lineAt(0, y).y), area.width, 1);
    }
  }

  private textsAt(view: View, texel: Texel, layer: Layer): { texts: ChannelText[]; backdrop: Backdrop } {
    const { scene } = view;
    const showsReference = layer === 'reference';
    const values = showsReference || isRowWritten(scene.picture, texel.y) ? this.values.at(view, texel) : undefined;
    if (values && layer === 'difference') return { texts: differenceTexts(values, scene), backdrop: 'unknown' };
    const [stored, format] = showsReference ? [values?.reference, scene.reference] : [values?.picture, scene.picture];
    if (!stored || !format) return { texts: [], backdrop: 'unknown' };
    const colour = shownColour(view, stored, format);
    const backdrop = colour[3] < 255 ? 'unknown' : isLightColour(colour) ? 'light' : 'dark';
    return { texts: storedTexts(stored, format, 4), backdrop };
  }

  private printValues(view: View, placement: Placement, inSight: Rect): void {
    const { size, options } = view;
    const side = placement.width / size.width;
    const fontSize = Math.min(side / (view.scene.picture.maxValue === 255 ? 4.8 : 6.5), 16 * devicePixelRatio);
    const { clip, face, layer } = placement;
    const reach = Math.min(side * 0.425, fontSize * 3);
    this.setFont(fontSize, 'center', themeColor('editor-font-family', 'monospace'));
    for (let y = inSight.y; y < inSight.y + inSight.height; y++) {
      for (let x = inSight.x; x < inSight.x + inSight.width; x++) {
        const centre = onCanvas(placement, size, { x: x + 0.5, y: y + 0.5, width: 0, height: 0 });
        // Half of a number would run into the other pane's.
        if (centre.x - reach < clip.x || centre.x + reach > clip.x + clip.width) continue;
        const { texts, backdrop } = this.textsAt(view, { face, x, y }, layer);
        texts
          .filter(({ index }) => options.channel === null || index === options.channel)
          .forEach(({ name, text }, line, lines) => {
            const lineY = centre.y + (line - (lines.length - 1) / 2) * fontSize * 1.1;
            this.print(text, centre.x, lineY, backdrop, name, 2 * reach);
          });
      }
    }
  }

  private label(text: string, { x, y }: Rect): void {
    this.setFont(12 * devicePixelRatio, 'left', themeColor('font-family', 'sans-serif'));
    this.print(text, x + 5 * devicePixelRatio, y + 12 * devicePixelRatio);
  }

  private setFont(size: number, textAlign: CanvasTextAlign, family: string): void {
    const outline = { lineWidth: size / 4, lineJoin: 'round', strokeStyle: '#000000d0' };
    Object.assign(this.pen, { font: `${size}px ${family}`, textAlign, textBaseline: 'middle', ...outline });
  }

  private print(
    text: string,
    x: number,
    y: number,
    backdrop: Backdrop = 'unknown',
    channel = '',
    maxWidth?: number,
  ): void {
    this.pen.fillStyle = (TEXT_COLOURS[channel] ?? ['#ffffff', '#000000'])[backdrop === 'light' ? 1 : 0];
    if (backdrop === 'unknown') this.pen.strokeText(text, x, y, maxWidth);
    this.pen.fillText(text, x, y, maxWidth);
  }

  /** A lone marked pixel is too small to notice. */
  private ringBadPixels({ scene, size, options }: View, placement: Placement): void {
    const { pen } = this;
    const radius = RING_RADIUS * devicePixelRatio;
    if (!options.marksFaults || options.mode !== 'off' || placement.width / size.width > radius) return;
    pen.beginPath();
    const { badPixels = [] } = scene.picture;
    for (const pixel of badPixels.length < MAX_LISTED_BAD_PIXELS ? badPixels : badPixels.slice(0, 1)) {
      const { x, y } = onCanvas(placement, size, { x: pixel.x + 0.5, y: pixel.y + 0.5, width: 0, height: 0 });
      pen.moveTo(x + radius, y);
      pen.arc(x, y, radius, 0, 2 * Math.PI);
    }
    Object.assign(pen, { strokeStyle: '#ff00ff', lineWidth: 2 * devicePixelRatio }).stroke();
  }

  private markRowsWritten({ scene, size }: View, placement: Placement): void {
    const rows = scene.picture.finishedRows;
    if (!rows || placement.layer === 'reference') return;
    const edge = onCanvas(placement, size, { x: 0, y: rows.first || rows.count, width: size.width, height: 0 });
    this.pen.fillStyle = themeColor('progressBar-background');
    this.pen.fillRect(edge.x, Math.round(edge.y), edge.width, Math.ceil(devicePixelRatio));
  }

  private markSelections({ options, size, scene }: View, placement: Placement, highlight?: SurfaceRegion): void {
    const mark = (texels: Rect, colour: string): void => {
      const { x, y, width, height } = onCanvas(placement, size, texels);
      const [extraX, extraY] = [width, height].map((side) => Math.max(0, MIN_MARKER * devicePixelRatio - side));
      const isSpeck = extraX > 0 && extraY > 0;
      const rect = isSpeck
        ? { x: x - extraX / 2, y: y - extraY / 2, width: width + extraX, height: height + extraY }
        : { x, y, width, height };
      this.frame(rect, '#000000', 3);
      this.frame(rect, colour, 2);
    };
    if (highlight?.face === placement.face && highlight.mip === options.mip) {
      mark(highlight.rect ?? { x: 0, y: 0, ...size }, '#ffcc00');
    }
    const { pick } = options;
    if (!pick || options.face !== placement.face) return;
    if (isBlockFormat(scene.picture.pixelFormat)) {
      const [x, y] = [pick.x & ~3, pick.y & ~3];
      mark({ x, y, width: Math.min(4, size.width - x), height: Math.min(4, size.height - y) }, '#00e5ff');
    }
    mark({ ...pick, width: 1, height: 1 }, '#ffffff');
  }
}
