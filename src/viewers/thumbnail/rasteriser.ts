// Draws a model without a GPU, in an orthographic view from the viewer's home direction.
import type { Model, ModelPart, Vec3 } from '../../asset/model';
import { CUTOUT_THRESHOLD } from '../../mesh/draw/appearance';
import { indicesOf } from '../../mesh/draw/layout';
import { HOME_VIEW } from '../../mesh/draw/studio';
import type { FrameBuffer } from './frameBuffer';
import type { Shader } from './shading';

const FILLED_SHARE = 0.94;
/** In samples: lines, points and blended layers win against a surface that they lie in. */
const DEPTH_BIAS = 1;
/** Of faces in one plane the first wins, which spares shading the others. */
const DEPTH_TIE = 0.001;
/** Lines and points are not lit, so they are dimmed to show on white as well as on black. */
const STROKE_BRIGHTNESS = 0.75;

/** The view's right, up and towards-the-viewer axes, in the model's space. */
function viewAxes(upAxis: Model['upAxis']): number[] {
  const [azimuth, elevation] = [HOME_VIEW.azimuth, HOME_VIEW.elevation].map((degrees) => (degrees * Math.PI) / 180);
  const axes: Vec3[] = [
    [Math.cos(azimuth), 0, -Math.sin(azimuth)],
    [-Math.sin(azimuth) * Math.sin(elevation), Math.cos(elevation), -Math.cos(azimuth) * Math.sin(elevation)],
    [Math.sin(azimuth) * Math.cos(elevation), Math.sin(elevation), Math.cos(azimuth) * Math.cos(elevation)],
  ];
  return axes.flatMap(([x, y, z]) => (upAxis === 'z' ? [x, -z, y] : [x, y, z]));
}

/** The vertices in samples (x right, y down, z nearer), scaled so that the parts fill the frame. */
function project(model: Model, parts: readonly ModelPart[], axes: number[], side: number): Float32Array {
  const { positions } = model;
  const isUsed = new Uint8Array(positions.length / 3);
  for (const part of parts) {
    const indices = indicesOf(model, part, part.first);
    for (let at = 0; at < indices.length; at++) isUsed[indices[at]] = 1;
  }
  const screen = new Float32Array(positions.length);
  const extents = [0, 1, 2].map((axis) => {
    const [x, y, z] = axes.slice(axis * 3);
    let min = Infinity;
    let max = -Infinity;
    for (let vertex = 0, at = 0; vertex < isUsed.length; vertex++, at += 3) {
      const value = (screen[at + axis] = x * positions[at] + y * positions[at + 1] + z * positions[at + 2]);
      if (isUsed[vertex] === 0 || !Number.isFinite(value)) continue;
      if (value < min) min = value;
      if (value > max) max = value;
    }
    return { centre: (min + max) / 2, size: max - min };
  });
  const scale = (side * FILLED_SHARE) / (Math.max(extents[0].size, extents[1].size) || 1);
  extents.forEach(({ centre }, axis) => {
    const factor = axis === 1 ? -scale : scale;
    for (let at = axis; at < screen.length; at += 3) screen[at] = (screen[at] - centre) * factor + (side - 1) / 2;
  });
  return screen;
}

export class Rasteriser {
  private readonly axes: number[];
  private readonly screen: Float32Array;
  /** The corners of the primitive being drawn, and their weights at the present sample. */
  private readonly corners = new Uint32Array(3);
  private readonly weights = new Float64Array(3);
  /** In view space, for corners without a normal. */
  private readonly faceNormal = new Float64Array(3);

  constructor(
    private readonly model: Model,
    parts: readonly ModelPart[],
    private readonly frame: FrameBuffer,
  ) {
    this.axes = viewAxes(model.upAxis);
    this.screen = project(model, parts, this.axes, frame.side);
  }

  draw(part: ModelPart, shader: Shader): void {
    const indices = indicesOf(this.model, part, part.first);
    if (part.primitive === 'triangles') {
      for (let at = 0; at < indices.length; at += 3)
        this.triangle(indices[at], indices[at + 1], indices[at + 2], shader);
    } else if (part.primitive === 'lines') {
      for (let at = 0; at < indices.length; at += 2) this.stroke(indices[at], indices[at + 1], 1, shader);
    } else {
      const pixels = indices.length < this.frame.side ? 3 : 1;
      for (const point of indices) this.stroke(point, point, pixels, shader);
    }
  }

  private triangle(a: number, b: number, c: number, shader: Shader): void {
    const { screen, corners, weights, faceNormal } = this;
    const { side, depth } = this.frame;
    const ay = screen[a * 3 + 1];
    const by = screen[b * 3 + 1];
    const cy = screen[c * 3 + 1];
    const top = Math.max(0, Math.ceil(Math.min(ay, by, cy)));
    const bottom = Math.min(side - 1, Math.floor(Math.max(ay, by, cy)));
    // Most triangles of a large model fall between the samples.
    if (!(top <= bottom)) return;
    const ax = screen[a * 3];
    const bx = screen[b * 3];
    const cx = screen[c * 3];
    const left = Math.max(0, Math.ceil(Math.min(ax, bx, cx)));
    const right = Math.min(side - 1, Math.floor(Math.max(ax, bx, cx)));
    const area = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax);
    const isFront = area < 0;
    if (!(left <= right) || area === 0 || !(isFront || shader.look.twoSided)) return;

    corners[0] = a;
    corners[1] = b;
    corners[2] = c;
    const riseB = screen[b * 3 + 2] - screen[a * 3 + 2];
    const riseC = screen[c * 3 + 2] - screen[a * 3 + 2];
    faceNormal[0] = riseB * (cy - ay) - riseC * (by - ay);
    faceNormal[1] = riseB * (cx - ax) - riseC * (bx - ax);
    faceNormal[2] = -area;
    const stepB = (cy - ay) / area;
    const stepC = (ay - by) / area;
    const bias = shader.look.alphaMode === 'opaque' || shader.look.alphaMode === 'cutout' ? 0 : DEPTH_BIAS;
    for (let y = top; y <= bottom; y++) {
      // The weights at x = ax. Each is linear in x, so the row's span is where all three are positive.
      const baseB = ((y - ay) * (ax - cx)) / area;
      const baseC = ((y - ay) * (bx - ax)) / area;
      const from = Math.max(
        spanStart(baseB, stepB),
        spanStart(baseC, stepC),
        spanStart(1 - baseB - baseC, -stepB - stepC),
      );
      const to = -Math.max(
        spanStart(baseB, -stepB),
        spanStart(baseC, -stepC),
        spanStart(1 - baseB - baseC, stepB + stepC),
      );
      for (let x = Math.max(left, Math.ceil(ax + from)), end = Math.min(right, ax + to); x <= end; x++) {
        weights[1] = baseB + stepB * (x - ax);
        weights[2] = baseC + stepC * (x - ax);
        weights[0] = 1 - weights[1] - weights[2];
        const z = this.mix(screen, 3, 2) + bias;
        if (z - DEPTH_TIE > depth[y * side + x]) this.surfaceSample(y * side + x, z, isFront, shader);
      }
    }
  }

  private mix(values: Float32Array | Uint8Array, stride: number, offset: number): number {
    const { corners, weights } = this;
    return (
      values[corners[0] * stride + offset] * weights[0] +
      values[corners[1] * stride + offset] * weights[1] +
      values[corners[2] * stride + offset] * weights[2]
    );
  }

  private tint({ color }: Shader, brightness: number): void {
    const { colors } = this.model;
    for (let c = 0; c < 3; c++) color[c] = brightness * (colors ? this.mix(colors, 4, c) / 255 : 1);
  }

  private surfaceSample(sample: number, z: number, isFront: boolean, shader: Shader): void {
    const { uvs } = this.model;
    const { color } = shader;
    const { alphaMode, alphaCutoff = CUTOUT_THRESHOLD } = shader.look;
    const u = uvs ? this.mix(uvs, 2, 0) : 0;
    const v = uvs ? this.mix(uvs, 2, 1) : 0;
    this.tint(shader, 1);
    shader.paint(u, v);
    if (alphaMode === 'cutout' && color[3] < alphaCutoff) return;
    if (alphaMode === 'cutout' || alphaMode === 'opaque') color[3] = 1;
    this.light(shader, u, v, isFront ? 1 : -1);
    const cover = color[3] * (alphaMode === 'additive' ? Math.max(color[0], color[1], color[2]) : 1);
    this.frame.blend(sample, color, cover);
    if (color[3] > 0.98 && alphaMode !== 'additive') this.frame.depth[sample] = z;
  }

  private light(shader: Shader, u: number, v: number, sign: number): void {
    const { axes, faceNormal } = this;
    const { normals } = this.model;
    const nx = normals ? this.mix(normals, 3, 0) : 0;
    const ny = normals ? this.mix(normals, 3, 1) : 0;
    const nz = normals ? this.mix(normals, 3, 2) : 0;
    let x = axes[0] * nx + axes[1] * ny + axes[2] * nz;
    let y = axes[3] * nx + axes[4] * ny + axes[5] * nz;
    let z = axes[6] * nx + axes[7] * ny + axes[8] * nz;
    if (x === 0 && y === 0 && z === 0) {
      x = faceNormal[0];
      y = faceNormal[1];
      z = faceNormal[2];
    }
    const scale = sign / Math.sqrt(x * x + y * y + z * z);
    shader.light(u, v, x * scale, y * scale, z * scale);
  }

  /** Stamps a square of `pixels` along the line. */
  private stroke(a: number, b: number, pixels: number, shader: Shader): void {
    const { screen, corners, weights, frame } = this;
    const width = pixels * frame.samples;
    const length = Math.max(Math.abs(screen[b * 3] - screen[a * 3]), Math.abs(screen[b * 3 + 1] - screen[a * 3 + 1]));
    if (!(length <= frame.side)) return;
    corners[0] = a;
    corners[1] = corners[2] = b;
    weights[2] = 0;
    for (let step = 0, steps = Math.ceil(length); step <= steps; step++) {
      weights[1] = step / (steps || 1);
      weights[0] = 1 - weights[1];
      this.tint(shader, this.model.colors ? 1 : STROKE_BRIGHTNESS);
      shader.paint(0, 0);
      shader.color[3] = 1;
      const left = Math.round(this.mix(screen, 3, 0) - width / 2);
      const top = Math.round(this.mix(screen, 3, 1) - width / 2);
      const z = this.mix(screen, 3, 2) + DEPTH_BIAS * width;
      for (let y = Math.max(0, top); y < Math.min(frame.side, top + width); y++) {
        for (let x = Math.max(0, left); x < Math.min(frame.side, left + width); x++) {
          if (z < frame.depth[y * frame.side + x]) continue;
          frame.depth[y * frame.side + x] = z;
          frame.blend(y * frame.side + x, shader.color, 1);
        }
      }
    }
  }
}

/** The least x from which `base + step * x` is not negative. */
function spanStart(base: number, step: number): number {
  if (step > 0) return -base / step;
  return step === 0 && base < 0 ? Infinity : -Infinity;
}
