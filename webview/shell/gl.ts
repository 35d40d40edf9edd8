import { glEnumToString, makeDebugContext } from 'webgl-debug';
import { reportFault, settings } from './host';

/** Null where the window has no WebGL2. Under `helio.debug.webgl`, every GL error is reported to the host. */
export function createGl(
  canvas: HTMLCanvasElement,
  attributes?: WebGLContextAttributes,
): WebGL2RenderingContext | null {
  const gl = canvas.getContext('webgl2', attributes);
  // Without this, the browser never restores a lost context.
  canvas.addEventListener('webglcontextlost', (event) => event.preventDefault());
  if (!gl || !settings.debugWebgl) return gl;
  return makeDebugContext(gl, (error, call) => {
    if (!gl.isContextLost()) reportFault(`${glEnumToString(error)} in gl.${call}`);
  });
}

/** Draws on demand: any number of requests before the next frame give one draw, and each resolves after it. */
export function frameScheduler(draw: () => void): () => Promise<void> {
  let pending: Promise<void> | undefined;
  return () =>
    (pending ??= new Promise(requestAnimationFrame).then(() => {
      pending = undefined;
      draw();
    }));
}
