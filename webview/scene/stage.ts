import type { RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Color, type Object3D, Scene, WebGLRenderer } from 'three';
import { createGl, frameScheduler } from '../shell/gl';
import { settings } from '../shell/host';
import { onThemeChange, themeColor } from '../shell/theme';
import { GpuResources } from './gpuResources';
import { Orbit, type OrbitOptions } from './orbit';

function pixelSizeOf({ clientWidth, clientHeight }: HTMLCanvasElement): { width: number; height: number } {
  return { width: Math.round(clientWidth * devicePixelRatio), height: Math.round(clientHeight * devicePixelRatio) };
}

export interface StageOptions extends OrbitOptions {
  /** The canvas shows what lies behind it, in place of the editor's colour. */
  isClear?: boolean;
}

/** A three.js scene on a canvas, drawn on demand: after a camera move, a resize, a new theme or a restored context. */
export class Stage {
  readonly scene = new Scene();
  readonly renderer: WebGLRenderer;
  /** The camera that frames are drawn with. */
  orbit: Orbit;
  /** Call after changing the scene. It resolves once the frame is drawn. */
  readonly requestFrame = frameScheduler(() => this.draw());

  private readonly listeners = { move: new Set<() => void>(), frame: new Set<() => void>() };
  private readonly resources = new GpuResources();
  private readonly cleanups: (() => void)[] = [];

  constructor(
    readonly canvas: HTMLCanvasElement,
    readonly gl: WebGL2RenderingContext,
    private readonly options?: StageOptions,
  ) {
    this.renderer = new WebGLRenderer({ canvas, context: gl });
    // Asking for a shader's log waits for the compiler.
    this.renderer.debug.checkShaderErrors = settings.debugWebgl;
    this.orbit = this.addOrbit(options);
    const redraw = (): void => void this.requestFrame();
    // Resizing clears the canvas, so the frame cannot wait for the next one.
    const resizes = new ResizeObserver(() => this.scene.children.length > 0 && this.isResized && this.draw());
    resizes.observe(canvas);
    canvas.addEventListener('webglcontextlost', () => this.resources.release());
    canvas.addEventListener('webglcontextrestored', redraw);
    this.cleanups.push(onThemeChange(redraw), () => resizes.disconnect());
  }

  /** A further camera, to put in `orbit`. Only one should be `enabled`. */
  addOrbit(options?: OrbitOptions): Orbit {
    const onMove = (): void => {
      for (const listener of this.listeners.move) listener();
      void this.requestFrame();
    };
    const orbit = new Orbit(this.canvas, onMove, options);
    this.cleanups.push(() => orbit.dispose());
    return orbit;
  }

  /** `move` follows each change of the camera, and `frame` precedes each frame. Gives the function that stops it. */
  on(event: 'move' | 'frame', listener: () => void): () => void {
    this.listeners[event].add(listener);
    return () => this.listeners[event].delete(listener);
  }

  /** Starts all of its shaders compiling, side by side. A frame would wait for each before it started the next. */
  compile(object: Object3D): void {
    this.renderer.compile(object, this.orbit.camera, this.scene);
    this.gl.flush();
  }

  dispose(): void {
    for (const cleanup of this.cleanups) cleanup();
    this.resources.release();
    this.renderer.dispose();
  }

  private get isResized(): boolean {
    const { width, height } = pixelSizeOf(this.canvas);
    return width !== this.canvas.width || height !== this.canvas.height;
  }

  private draw(): void {
    const { canvas, renderer } = this;
    const { width, height } = pixelSizeOf(canvas);
    if (width === 0 || height === 0) return;
    if (this.isResized) renderer.setSize(width, height, false);
    for (const listener of this.listeners.frame) listener();
    this.resources.noteAll(this.scene);
    renderer.setClearColor(new Color(themeColor('editor-background')), this.options?.isClear ? 0 : 1);
    renderer.render(this.scene, this.orbit.camera);
  }
}

export interface StageHandle {
  /** For the `<canvas>`. */
  canvasRef: RefObject<HTMLCanvasElement | null>;
  /** Set once the page is mounted, which is before any load ends. It stays null without WebGL. */
  stageRef: RefObject<Stage | null>;
  hasWebgl: boolean;
}

/** Call it after `useAsset`, so that the file is asked for before the context is made. */
export function useStage(options?: StageOptions): StageHandle {
  const canvasRef = useRef<HTMLCanvasElement | null>(null);
  const stageRef = useRef<Stage | null>(null);
  const [firstOptions] = useState(options);
  const [hasWebgl, setHasWebgl] = useState(true);
  useLayoutEffect(() => {
    const canvas = canvasRef.current;
    // Resizing a context waits for the GPU several times.
    if (canvas) Object.assign(canvas, pixelSizeOf(canvas));
    const gl = canvas && createGl(canvas, { alpha: firstOptions?.isClear ?? false, antialias: true });
    const stage = canvas && gl && new Stage(canvas, gl, firstOptions);
    stageRef.current = stage;
    setHasWebgl(stage !== null);
    return () => stage?.dispose();
  }, [firstOptions]);
  return { canvasRef, stageRef, hasWebgl };
}
