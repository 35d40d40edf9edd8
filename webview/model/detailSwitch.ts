import {
  type BufferGeometry,
  type Material,
  Mesh,
  MeshBasicMaterial,
  NoBlending,
  type Object3D,
  OrthographicCamera,
  PlaneGeometry,
  WebGLRenderTarget,
} from 'three';
import type { Stage } from '../scene/stage';

/** The longest that the GPU should be busy at a stretch: the whole window waits for it. */
const SLICE_MS = 120;
/** A multiple of six, so that it cuts through no line or triangle. */
const FEWEST_INDICES = 240_000;
const MAX_GROWTH = 4;
/** Software rendering takes this much longer over tiny triangles on the canvas, which has four samples to a pixel. */
const MULTISAMPLING_COST = 5;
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
 * slice at a time out of sight, so that the next change never waits for more than one slice.
 */
export class DetailSwitch {
  /** How many indices the GPU draws in SLICE_MS. */
  private budget = FEWEST_INDICES;
  private refinement = new AbortController();
  private timer?: number;
  private readonly target = new WebGLRenderTarget();
  private readonly copy = new Mesh(
    new PlaneGeometry(2, 2),
    new MeshBasicMaterial({ map: this.target.texture, blending: NoBlending, transparent: true, depthTest: false }),
  );
  private readonly listening = new AbortController();

  constructor(
    private readonly stage: Stage,
    private readonly full: Object3D,
    private readonly coarse: Object3D,
  ) {
    const { signal } = this.listening;
    signal.addEventListener(
      'abort',
      stage.on('frame', () => this.choose()),
    );
    stage.canvas.addEventListener('webglcontextlost', () => this.release(), { signal });
  }

  /** Resolves once the full mesh is on screen, or a change has cut that short. */
  async drawFull(): Promise<void> {
    await this.stage.requestFrame();
    if (this.coarse.visible) await this.refine();
  }

  dispose(): void {
    this.release();
    this.listening.abort();
  }

  private get isFullQuick(): boolean {
    const total = (this.full.children as Drawable[]).reduce((sum, pass) => sum + indexCount(pass), 0);
    return total * MULTISAMPLING_COST <= this.budget;
  }

  private release(): void {
    this.cancel();
    for (const resource of [this.target, this.copy.geometry, this.copy.material]) resource.dispose();
  }

  private cancel(): void {
    clearTimeout(this.timer);
    this.refinement.abort();
  }

  private choose(): void {
    this.cancel();
    this.full.visible = this.isFullQuick;
    this.coarse.visible = !this.full.visible;
    if (this.coarse.visible) this.timer = window.setTimeout(() => void this.refine(), SETTLE_MS);
  }

  private async refine(): Promise<void> {
    const { target, stage } = this;
    const { canvas, gl, renderer, scene } = stage;
    this.cancel();
    const { signal } = (this.refinement = new AbortController());
    await gpuIdle(gl);
    if (signal.aborted) return;
    target.setSize(canvas.width, canvas.height);
    renderer.setRenderTarget(target);
    renderer.clear();
    renderer.setRenderTarget(null);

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
    if (this.isFullQuick) return stage.requestFrame();
    renderer.render(this.copy, new OrthographicCamera(-1, 1, 1, -1, -1, 1));
    await gpuIdle(gl);
  }

  private drawSlice(pass: Drawable, offset: number, count: number): void {
    const { renderer, orbit } = this.stage;
    const whole = { ...pass.geometry.drawRange };
    pass.geometry.setDrawRange(whole.start + offset, count);
    renderer.autoClear = false;
    renderer.setRenderTarget(this.target);
    renderer.render(pass, orbit.camera);
    renderer.setRenderTarget(null);
    renderer.autoClear = true;
    pass.geometry.setDrawRange(whole.start, whole.count);
  }
}
