import type { Object3D } from 'three';
import type { Stage } from '../scene/stage';

const SLOW_FRAME_MS = 70;
const SETTLE_MS = 350;
const POLL_MS = 10;

/** Resolves once the GPU has done all that it was given, without blocking the page meanwhile. */
async function gpuIdle(gl: WebGL2RenderingContext): Promise<void> {
  const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
  gl.flush();
  while (fence && gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.UNSIGNALED)
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  gl.deleteSync(fence);
}

/** Where the full mesh is slow to draw, draws the coarse one at each change, and the full one once all is still. */
export class DetailSwitch {
  private isSlow = true;
  private wantsFull = false;
  private timer?: number;
  private readonly stopListening: () => void;

  constructor(
    private readonly stage: Stage,
    private readonly full: Object3D,
    private readonly coarse: Object3D,
  ) {
    this.stopListening = stage.on('frame', () => this.choose());
  }

  async drawFull(): Promise<void> {
    this.wantsFull = true;
    await this.stage.requestFrame();
    const start = performance.now();
    await gpuIdle(this.stage.gl);
    this.isSlow = performance.now() - start > SLOW_FRAME_MS;
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.stopListening();
  }

  private choose(): void {
    this.full.visible = this.wantsFull || !this.isSlow;
    this.coarse.visible = !this.full.visible;
    this.wantsFull = false;
    clearTimeout(this.timer);
    if (this.coarse.visible) this.waitForStillness();
  }

  private waitForStillness(): void {
    this.timer = window.setTimeout(
      () => (this.stage.orbit.isDragging ? this.waitForStillness() : void this.drawFull()),
      SETTLE_MS,
    );
  }
}
