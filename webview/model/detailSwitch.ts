import type { BufferGeometry, Material, Mesh, Object3D } from 'three';
import type { Stage } from '../scene/stage';

/** The longest that the GPU should be busy at a stretch: the whole window waits for it. */
const SLICE_MS = 120;
/** A multiple of six, so that it cuts through no line or triangle. */
const FEWEST_INDICES = 240_000;
const MAX_GROWTH = 4;
const SETTLE_MS = 250;
const POLL_MS = 4;

type Drawable = Mesh<BufferGeometry, Material>;

/** Resolves once the GPU has done all that it was given, without blocking the page meanwhile. */
async function gpuIdle(gl: WebGL2RenderingContext): Promise<void> {
  const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
  gl.flush();
  while (fence && gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.UNSIGNALED)
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  gl.deleteSync(fence);
}

function indexCount({ geometry }: Drawable): number {
  return geometry.index ? geometry.drawRange.count : geometry.attributes.position.count;
}

/**
 * Where the full mesh is slow to draw, each change draws the coarse one. Once all is still, the full one is drawn a
 * slice at a time behind a copy of that picture, so that the next change never waits for more than one slice.
 */
export class DetailSwitch {
  /** How many indices the GPU draws in SLICE_MS. */
  private budget = FEWEST_INDICES;
  private refinement = new AbortController();
  private timer?: number;
  private readonly cover = Object.assign(document.createElement('canvas'), { className: 'refining' });
  private readonly stopListening: () => void;

  constructor(
    private readonly stage: Stage,
    private readonly full: Object3D,
    private readonly coarse: Object3D,
  ) {
    this.stopListening = stage.on('frame', () => this.choose());
  }

  /** Resolves once the full mesh is on screen, or a change has cut that short. */
  async drawFull(): Promise<void> {
    await this.stage.requestFrame();
    if (this.coarse.visible) await this.refine();
  }

  dispose(): void {
    this.cancel();
    this.stopListening();
  }

  private cancel(): void {
    clearTimeout(this.timer);
    this.refinement.abort();
    this.cover.remove();
  }

  private choose(): void {
    this.cancel();
    this.full.visible =
      (this.full.children as Drawable[]).reduce((sum, pass) => sum + indexCount(pass), 0) <= this.budget;
    this.coarse.visible = !this.full.visible;
    if (this.coarse.visible) this.timer = window.setTimeout(() => void this.refine(), SETTLE_MS);
  }

  private async refine(): Promise<void> {
    const { cover, stage } = this;
    const { canvas, gl, renderer, scene } = stage;
    this.cancel();
    const { signal } = (this.refinement = new AbortController());
    await gpuIdle(gl);
    if (signal.aborted) return;
    Object.assign(cover, { width: canvas.width, height: canvas.height }).getContext('2d')?.drawImage(canvas, 0, 0);
    canvas.after(cover);
    renderer.clear();

    const passes = scene.children.flatMap((group) => (group === this.coarse ? [] : group.children)) as Drawable[];
    passes.sort(
      (a, b) => Number(a.material.transparent) - Number(b.material.transparent) || a.renderOrder - b.renderOrder,
    );
    let [drawn, startedAt] = [0, performance.now()];
    for (const pass of passes) {
      for (let offset = 0, total = indexCount(pass); offset < total;) {
        const count = Math.min(this.budget, total - offset);
        this.drawSlice(pass, offset, count);
        offset += count;
        if ((drawn += count) < this.budget) continue;
        await gpuIdle(gl);
        if (signal.aborted) return;
        const affordable = Math.min((drawn * SLICE_MS) / (performance.now() - startedAt), this.budget * MAX_GROWTH);
        this.budget = Math.max(1, Math.round(affordable / FEWEST_INDICES)) * FEWEST_INDICES;
        [drawn, startedAt] = [0, performance.now()];
      }
    }
    await gpuIdle(gl);
    if (!signal.aborted) cover.remove();
  }

  private drawSlice(pass: Drawable, offset: number, count: number): void {
    const { renderer, orbit } = this.stage;
    const whole = { ...pass.geometry.drawRange };
    pass.geometry.setDrawRange(whole.start + offset, count);
    renderer.autoClear = false;
    renderer.render(pass, orbit.camera);
    renderer.autoClear = true;
    pass.geometry.setDrawRange(whole.start, whole.count);
  }
}
