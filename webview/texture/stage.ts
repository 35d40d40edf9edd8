import type { Rect } from '../../src/asset/links';
import {
  levelSize,
  type Point,
  type Scene,
  type Size,
  type Sketch,
  type SketchRequest,
} from '../../src/viewers/texture/messages';
import { createGl, frameScheduler } from '../shell/gl';
import { loadState, saveState } from '../shell/savedState';
import { onThemeChange } from '../shell/theme';
import { type Camera, fittedCamera, limitedCamera, onCanvas, placementsAt, texelAt, type View, viewOf } from './layout';
import { fitOptions, type Options } from './options';
import { Overlay, type SurfaceRegion } from './overlay';
import { TileRenderer } from './renderer';
import { type Pass, planPasses, tileKey } from './tilePlan';
import { TileStore } from './tileStore';
import { type TexelValues, ValueCache } from './values';

export interface StageEvents {
  /** The camera, the cursor or the values under it have changed. */
  onChange(): void;
  onFailure(error: unknown): void;
}

const isCovered = (pass: Pass, tiles: TileStore): boolean => pass.sharp.every(({ key }) => tiles.get(key));

/** Tells whether there is enough to draw from. Until then the last frame is left standing, rather than a blank one. */
function wantTiles(view: View, passes: Pass[], tiles: TileStore): boolean {
  const coarse = passes.flatMap((pass) => (isCovered(pass, tiles) ? [] : pass.coarse));
  tiles.want(view.scene.version, [...coarse, ...passes.flatMap((pass) => pass.sharp)]);
  return coarse.every(({ key }) => tiles.get(key));
}

/** The picture: its canvases, its camera, and the frames, which are drawn only when something changes. */
export class Stage {
  readonly hasWebgl: boolean;
  /** The last scene whose tiles all arrived. Statistics wait for it, so that they do not hold the picture up. */
  settledVersion?: number;
  private readonly values = new ValueCache(() => this.changed());
  private readonly overlay: Overlay;
  private readonly redraw = frameScheduler(() => this.draw());
  private gpu?: { renderer: TileRenderer; tiles: TileStore };
  private scene?: Scene;
  private highlight?: SurfaceRegion;
  private cursor?: Point;
  /** Null fits the picture to the view. */
  private chosenCamera = loadState<Camera | null>('camera') ?? null;
  private waiting: { isEnough: 'coarse' | 'sharp'; resolve(): void }[] = [];

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly overlayCanvas: HTMLCanvasElement,
    public options: Options,
    private readonly events: StageEvents,
  ) {
    const gl = createGl(canvas, { antialias: false, depth: false });
    this.hasWebgl = gl !== null;
    this.overlay = new Overlay(overlayCanvas, this.values);
    if (!gl) return;
    const startGpu = (): void => {
      const renderer = new TileRenderer(gl);
      this.gpu = { renderer, tiles: new TileStore(renderer, () => void this.redraw(), events.onFailure) };
      void this.redraw();
    };
    startGpu();
    canvas.addEventListener('webglcontextrestored', startGpu);
    canvas.addEventListener('webglcontextlost', () => {
      this.gpu?.tiles.cancel();
      this.gpu = undefined;
      void this.redraw();
    });
    new ResizeObserver(() => this.changed()).observe(canvas, { box: 'device-pixel-content-box' });
    onThemeChange(() => void this.redraw());
  }

  get view(): View | undefined {
    const { scene } = this;
    return scene && viewOf(scene, fitOptions(this.options, scene), this.cameraFor(scene), this.size);
  }

  /** What the first picture is drawn from. */
  get sketchRequest(): SketchRequest | undefined {
    const { face, mip } = this.options;
    return this.gpu && { face, mip, gpuFormats: this.gpu.renderer.blockFormats };
  }

  /** Null while the picture is fitted. */
  get camera(): Camera | null {
    return this.chosenCamera;
  }

  set camera(camera: Camera | null) {
    this.chosenCamera = camera;
    saveState('camera', camera);
    this.changed();
  }

  /** Device pixels for each texel of the first mip. */
  get zoom(): number {
    return this.scene ? this.cameraFor(this.scene).width / this.scene.picture.width : 1;
  }

  /** The texel under the cursor, or else the picked one. */
  get probe(): (Point & { face: number; values?: TexelValues }) | undefined {
    const { view, cursor } = this;
    if (!view) return undefined;
    const { pick, face } = view.options;
    const texel = (cursor && texelAt(view, cursor)) ?? (pick && { ...pick, face });
    return texel ? { ...texel, values: this.values.at(view, texel) } : undefined;
  }

  /** Resolves once the scene is drawn in that much detail. */
  show({ sketch, ...scene }: Scene & { sketch?: Sketch }, isEnough: 'coarse' | 'sharp'): Promise<void> {
    this.scene = scene;
    const drawn = new Promise<void>((resolve) => this.waiting.push({ isEnough, resolve }));
    this.events.onChange();
    if (sketch) {
      const { address } = sketch;
      this.gpu?.tiles.add(tileKey(levelSize(scene.picture, address.mip), address), sketch, scene.version);
      void this.redraw();
    } else {
      // The tiles are asked for now, rather than a frame later.
      this.draw('unless busy');
    }
    return drawn;
  }

  setOptions(options: Options): void {
    this.options = options;
    this.changed();
  }

  setHighlight(highlight?: SurfaceRegion): void {
    this.highlight = highlight;
    void this.redraw();
  }

  setCursor(cursor?: Point): void {
    this.cursor = cursor;
    this.events.onChange();
  }

  pan(x: number, y: number): void {
    this.moveCamera((camera, { height }) => ({ ...camera, x: camera.x - x / camera.width, y: camera.y - y / height }));
  }

  /** What is at `anchor` on the canvas stays there. */
  zoomTo(zoom: number, anchor?: Point): void {
    const { view } = this;
    const pane = view && anchor && placementsAt(view, anchor.x).at(0);
    const [x, y] = pane ? [anchor.x - pane.centreX, anchor.y - pane.clip.height / 2] : [0, 0];
    this.moveCamera((camera, placed, scene) => {
      const next = limitedCamera({ ...camera, width: zoom * scene.picture.width }, scene, this.options);
      const closing = 1 - camera.width / next.width;
      return { ...next, x: camera.x + (x / placed.width) * closing, y: camera.y + (y / placed.height) * closing };
    });
  }

  /** Centres texels of the shown face and mip if they are out of sight, or always when given their size on screen. */
  reveal(texels: Rect, texelSide?: number): void {
    const { view } = this;
    const placement = view?.placements.find(({ face }) => face === view.options.face);
    if (!view || !placement) return;
    const { x, y, width, height } = onCanvas(placement, view.size, texels);
    const clip = view.options.mode === 'beside' ? placement.clip : { x: 0, ...view.canvas };
    const isInSight = x + width > clip.x && y + height > 0 && x < clip.x + clip.width && y < clip.height;
    if (isInSight && texelSide === undefined) return;
    this.moveCamera((camera) => ({
      x: placement.cell.x + (texels.x + texels.width / 2) / view.size.width,
      y: placement.cell.y + (texels.y + texels.height / 2) / view.size.height,
      width: texelSide === undefined ? camera.width : texelSide * devicePixelRatio * view.size.width,
    }));
  }

  private get size(): Size {
    const side = (cssPixels: number): number => Math.max(1, Math.round(cssPixels * devicePixelRatio));
    const { width, height } = this.canvas.getBoundingClientRect();
    return { width: side(width), height: side(height) };
  }

  private cameraFor(scene: Scene): Camera {
    const options = fitOptions(this.options, scene);
    return this.chosenCamera
      ? limitedCamera(this.chosenCamera, scene, options)
      : fittedCamera(scene, options, this.size);
  }

  private moveCamera(move: (camera: Camera, placed: Size, scene: Scene) => Camera): void {
    const { view } = this;
    if (view) this.camera = move(this.cameraFor(view.scene), view.placements[0], view.scene);
  }

  private changed(): void {
    void this.redraw();
    this.events.onChange();
  }

  /** Painting the last version's tiles once more would only make the window's next frame, the wanted one, wait. */
  private draw(when: 'always' | 'unless busy' = 'always'): void {
    const { view, gpu } = this;
    if (!view) return;
    const passes = planPasses(view);
    const canPaint = gpu !== undefined && wantTiles(view, passes, gpu.tiles);
    const isBusy = gpu?.tiles.isBusy ?? false;
    const isDrawn = canPaint && (when === 'always' || !isBusy);
    if (isDrawn) this.paint(view, passes, gpu.renderer, gpu.tiles);
    const isMet = ({ isEnough }: (typeof this.waiting)[number]): boolean =>
      !isBusy || (isDrawn && isEnough === 'coarse');
    for (const waiter of this.waiting.filter(isMet)) waiter.resolve();
    this.waiting = this.waiting.filter((waiter) => !isMet(waiter));
    this.canvas.ariaBusy = String(isBusy || !isDrawn);
    if (isBusy || this.settledVersion === view.scene.version) return;
    this.settledVersion = view.scene.version;
    this.events.onChange();
  }

  private paint(view: View, passes: Pass[], renderer: TileRenderer, tiles: TileStore): void {
    for (const canvas of [this.canvas, this.overlayCanvas]) {
      if (canvas.width !== view.canvas.width || canvas.height !== view.canvas.height)
        Object.assign(canvas, view.canvas);
    }
    renderer.begin(view);
    for (const pass of passes) {
      const { layer, clip, sharp, standIns } = pass;
      for (const { key, rect } of isCovered(pass, tiles) ? sharp : [...standIns(), ...sharp]) {
        const tile = tiles.get(key);
        if (tile) renderer.draw(view, layer, tile, rect, clip);
      }
    }
    this.overlay.draw(view, this.highlight);
  }
}
