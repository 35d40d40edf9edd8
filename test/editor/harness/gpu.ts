import type { Workbench } from './workbench';

/** Gives the pages of files named with "without-s3tc" or "without-webgl" a GPU without compressed formats, or none at all. */
export async function limitGpuByFileName(vs: Workbench) {
  await vs.page.context().addInitScript(`{
    const isNamed = (name) => document.body?.dataset.settings?.includes(name);
    const { getExtension } = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.getExtension = function (name) {
      return isNamed('without-s3tc') && /compress/.test(name) ? null : getExtension.call(this, name);
    };
    const { compressedTexImage2D } = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.compressedTexImage2D = function (...parameters) {
      document.body.dataset.compressed = 'yes';
      return compressedTexImage2D.apply(this, parameters);
    };
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
      return isNamed('without-webgl') && kind === 'webgl2' ? null : getContext.call(this, kind, ...rest);
    };
  }`);
}
