import type { Rect } from '../../src/asset/links';
import { type BlockFormat, isBlockFormat, isFloatFormat } from '../../src/asset/texture';
import type { Layer, TilePixels } from '../../src/viewers/texture/messages';
import { RAMPS, TONE_MAPS } from '../../src/viewers/texture/tone';
import { enableBlockFormats, GL_BLOCK_FORMATS } from '../shell/blockFormats';
import { isLightTheme } from '../shell/theme';
import { CRISP_ZOOM, type View } from './layout';
import { toneOf } from './options';
import fragmentSource from './tile.frag.glsl';
import vertexSource from './tile.vert.glsl';

export interface GpuTile extends Omit<TilePixels, 'data'> {
  texture: WebGLTexture;
  byteLength: number;
}

const CHECKER_SIDE = 8;

function linkProgram(gl: WebGL2RenderingContext): WebGLProgram {
  const program = gl.createProgram();
  for (const [type, source] of [
    [gl.VERTEX_SHADER, vertexSource],
    [gl.FRAGMENT_SHADER, fragmentSource],
  ] as const) {
    const shader = gl.createShader(type);
    if (!shader) continue; // The context is lost.
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  return program;
}

/** Draws tiles. A restored context needs a new one. */
export class TileRenderer {
  /** Those that this GPU takes compressed. */
  readonly blockFormats: BlockFormat[];
  private readonly program: WebGLProgram;
  private readonly locations = new Map<string, WebGLUniformLocation | null>();

  constructor(private readonly gl: WebGL2RenderingContext) {
    this.program = linkProgram(gl);
    this.blockFormats = enableBlockFormats(gl);
    gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
  }

  upload({ data, ...pixels }: TilePixels): GpuTile {
    const { gl } = this;
    const { width, height, format } = pixels;
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    if (format !== 'mask' && isBlockFormat(format)) {
      const [, constant] = GL_BLOCK_FORMATS[format];
      // WebGL takes only whole blocks. The shader never reads the padding.
      gl.compressedTexImage2D(gl.TEXTURE_2D, 0, constant, (width + 3) & ~3, (height + 3) & ~3, 0, data);
    } else if (data instanceof Uint8Array) {
      const [stored, given] = format === 'mask' ? [gl.R8, gl.RED] : [gl.RGBA8, gl.RGBA];
      gl.texImage2D(gl.TEXTURE_2D, 0, stored, width, height, 0, given, gl.UNSIGNED_BYTE, data);
    } else {
      const floats = new Float32Array(data);
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, width, height, 0, gl.RGBA, gl.FLOAT, floats);
      return { ...pixels, texture, byteLength: floats.byteLength };
    }
    // The GPU scales bytes to 0 to 1 by 255, whatever the file's own maximum.
    const maxValue = format !== 'mask' && isFloatFormat(format) ? 1 : pixels.maxValue / 255;
    return { ...pixels, maxValue, texture, byteLength: data.byteLength };
  }

  /** Replaces some rows of a tile that is not compressed. */
  patch(tile: GpuTile, { width, height, data }: TilePixels, firstRow: number): GpuTile {
    const { gl } = this;
    const [type, values] = data instanceof Uint8Array ? [gl.UNSIGNED_BYTE, data] : [gl.FLOAT, new Float32Array(data)];
    gl.bindTexture(gl.TEXTURE_2D, tile.texture);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, firstRow, width, height, gl.RGBA, type, values);
    return tile;
  }

  release({ texture }: GpuTile): void {
    this.gl.deleteTexture(texture);
  }

  begin({ canvas }: View): void {
    const { gl } = this;
    gl.viewport(0, 0, canvas.width, canvas.height);
    gl.disable(gl.SCISSOR_TEST);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.enable(gl.SCISSOR_TEST);
    gl.useProgram(this.program);
    const [dark, light] = isLightTheme() ? [0.8, 1] : [0.2, 0.3];
    gl.uniform3f(this.uniform('checker'), CHECKER_SIDE * devicePixelRatio, dark, light);
  }

  /** Stretches the tile over `rect`, and draws what lies within `clip`. */
  draw(view: View, layer: Layer, tile: GpuTile, rect: Rect, clip: Rect): void {
    const { gl } = this;
    const left = Math.max(clip.x, Math.round(rect.x));
    const top = Math.max(clip.y, Math.round(rect.y));
    // A picture that is thinner than a pixel still gets one.
    const right = Math.min(clip.x + clip.width, Math.max(Math.round(rect.x) + 1, Math.round(rect.x + rect.width)));
    const bottom = Math.min(clip.y + clip.height, Math.max(Math.round(rect.y) + 1, Math.round(rect.y + rect.height)));
    if (right <= left || bottom <= top) return;
    gl.scissor(left, view.canvas.height - bottom, right - left, bottom - top);
    gl.bindTexture(gl.TEXTURE_2D, tile.texture);
    gl.uniform2i(this.uniform('lastTexel'), tile.width - 1, tile.height - 1);
    gl.uniform2f(this.uniform('origin'), rect.x, view.canvas.height - rect.y);
    gl.uniform2f(this.uniform('texelsPerPixel'), tile.width / rect.width, -tile.height / rect.height);
    gl.uniform1f(this.uniform('maxValue'), tile.maxValue);
    gl.uniform1i(this.uniform('isRedOnly'), Number(tile.format === 'bc4'));
    const zoom = rect.width / tile.width;
    const isWhole = Number.isInteger(zoom) && rect.height === zoom * tile.height;
    gl.uniform1i(this.uniform('isCrisp'), Number(isWhole || zoom >= CRISP_ZOOM));
    gl.uniform1i(this.uniform('rebuildsZ'), Number(tile.format === 'bc5' && view.scene.picture.isNormalMap === true));
    this.setTone(view, layer);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  }

  private setTone(view: View, layer: Layer): void {
    const { gl } = this;
    const { low, high, toneMap = 'clip', gamma, ramp, channel = -1, isError, ignoresAlpha } = toneOf(view, layer);
    const isPremultiplied = view.scene.picture.isPremultiplied;
    const flags = { isMarks: layer === 'faults', hasRamp: ramp, isError, ignoresAlpha, isPremultiplied };
    for (const [name, isSet] of Object.entries(flags)) gl.uniform1i(this.uniform(name), isSet ? 1 : 0);
    gl.uniform1i(this.uniform('channel'), channel);
    gl.uniform1i(this.uniform('toneMap'), TONE_MAPS.indexOf(toneMap));
    gl.uniform2f(this.uniform('range'), low, high - low);
    gl.uniform1f(this.uniform('inverseGamma'), gamma === 'srgb' ? 0 : 1 / gamma);
    const stops = ramp && RAMPS[ramp].flat().map((byte) => byte / 255);
    if (stops) gl.uniform3fv(this.uniform('ramp'), stops);
    if (flags.isMarks) gl.enable(gl.BLEND);
    else gl.disable(gl.BLEND);
  }

  private uniform(name: string): WebGLUniformLocation | null {
    const location = this.locations.get(name) ?? this.gl.getUniformLocation(this.program, name);
    this.locations.set(name, location);
    return location;
  }
}
