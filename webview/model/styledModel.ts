import { Color, FrontSide, LinearSRGBColorSpace, type ShaderMaterial, Vector4 } from 'three';
import type { Primitive } from '../../src/asset/model';
import { type Appearance, appearanceAt, hidesEverything } from '../../src/mesh/draw/appearance';
import type { DrawBatch } from '../../src/mesh/draw/layout';
import { ModelObject, type Pass } from '../scene/modelObject';
import type { PartState } from '../scene/partTable';
import { type ShaderInputs, surfaceMaterial } from '../scene/surfaceMaterial';
import { isLightTheme } from '../shell/theme';
import { HIGHLIGHT_COLOR } from './overlays';
import type { Run } from './picking';
import type { Shading, ViewOptions } from './viewOptions';

/** The shadings that draw every part alike, with no materials. */
const PLAIN_SHADINGS: Partial<Record<Shading, ShaderInputs['defines']>> = {
  normals: { SHOW_NORMALS: true },
  backFaces: { SHOW_BACKFACES: true },
  checker: { SHOW_CHECKER: true },
  colors: { SHOW_TINT: true },
  bones: { SHOW_BONES: true },
};

/** Of middle brightness, to show on dark and on light surfaces. */
const EDGE_INK = '#3f66b0';
const UV_INK = '#2fb6ff';
/** Up to this many highlighted triangles get dots at their corners, as they may be smaller than a pixel. */
const MAX_DOTTED = 64;

export interface Style extends Pick<ViewOptions, 'shading' | 'showsEdges' | 'cullsBackFaces' | 'isUvLayout'> {
  highlighted: readonly Run[];
}

/** A model in any of the viewer's shadings. */
export class StyledModel extends ModelObject {
  /** Its materials' transparency would hide all of it, so it is drawn without them. */
  readonly isRevealed = hidesEverything(this.mesh, this.appearances);
  private shading: Shading = 'shaded';
  private styleKey?: string;

  lookOf(part: number): Appearance {
    return appearanceAt(this.looks, this.mesh.parts[part].material);
  }

  setStyle(style: Style, stateOf: (part: number) => PartState): void {
    this.shading = style.shading;
    this.table.write(this.looks, stateOf);
    const key = JSON.stringify([style, isLightTheme()]);
    if (key === this.styleKey) return;
    this.styleKey = key;
    if (style.isUvLayout) this.position.set(0, 0, 0);
    else this.position.set(...this.mesh.origin);
    const layout = (): Pass[] => [this.ink('edges', this.allTriangles, UV_INK, 0.9, { UV_SPACE: true })];
    const passes = style.isUvLayout ? layout() : [...this.surfacePasses(style), ...this.strokePasses()];
    this.setPasses([...passes, ...style.highlighted.flatMap((run) => this.highlightPasses(run, style.isUvLayout))]);
    for (const child of this.children) child.frustumCulled = !style.isUvLayout;
  }

  private get looks(): Appearance[] {
    return this.isRevealed || this.shading in PLAIN_SHADINGS ? this.appearances.slice(-1) : this.appearances;
  }

  private get allTriangles(): Run {
    return { start: 0, count: this.mesh.triangles.length / 3 };
  }

  private surfacePasses({ shading, showsEdges, cullsBackFaces }: Style): Pass[] {
    const { allTriangles } = this;
    if (allTriangles.count === 0) return [];
    if (shading === 'wireframe') return [this.ink('edges', allTriangles, foregroundInk(), 0.6)];
    const FLAT = shading === 'flat';
    const plain = PLAIN_SHADINGS[shading] ?? (this.isRevealed ? { FLAT } : undefined);
    const batches = this.mesh.batches.filter(({ primitive }) => primitive === 'triangles');
    const passes = plain
      ? [this.pass('triangles', allTriangles, surfaceMaterial(this.inputs(plain)))]
      : batches.flatMap((batch) => this.paintedPasses(batch, { FLAT }));
    for (const { material } of passes) {
      if (cullsBackFaces) material.side = FrontSide;
      // Pushed back, so that lines in the surface win against it.
      material.polygonOffset = true;
      material.polygonOffsetFactor += 1;
      material.polygonOffsetUnits += 1;
    }
    return showsEdges ? [...passes, this.ink('edges', allTriangles, EDGE_INK, 0.7)] : passes;
  }

  /** Lines and points are not lit, so grey ones take the theme's ink or they would vanish in some theme. */
  private strokePasses(): Pass[] {
    const isGrey = ({ parts }: DrawBatch): boolean =>
      !this.mesh.colors && parts.every((part) => new Set(this.lookOf(part).diffuse).size === 1);
    return this.mesh.batches.flatMap((batch) => {
      if (batch.primitive === 'triangles') return [];
      return isGrey(batch) ? [this.ink(batch.primitive, batch, foregroundInk(), 1)] : this.paintedPasses(batch);
    });
  }

  private highlightPasses(run: Run, UV_SPACE: boolean): Pass[] {
    const mark = (opacity: number, depthTest: boolean): Pass => {
      const pass = this.ink('triangles', run, HIGHLIGHT_COLOR, opacity, { UV_SPACE, POINT_SIZE: 5 * devicePixelRatio });
      pass.material.depthTest = depthTest;
      return { ...pass, renderOrder: 2 };
    };
    const fill = [mark(0.55, true), mark(0.15, false)];
    return run.count > MAX_DOTTED ? fill : [...fill, { ...mark(1, false), primitive: 'points' }];
  }

  private ink(
    kind: Primitive | 'edges',
    run: Run,
    css: string,
    opacity: number,
    defines?: ShaderInputs['defines'],
  ): Pass {
    // The shader takes sRGB, so no conversion is wanted.
    const { r, g, b } = new Color().setStyle(css, LinearSRGBColorSpace);
    const material = surfaceMaterial(this.inputs({ ...defines, INK: true }));
    material.uniforms.inkColor = { value: new Vector4(r, g, b, opacity) };
    Object.assign(material, { transparent: opacity < 1 || kind === 'triangles', depthWrite: opacity === 1 });
    return { ...this.pass(kind, run, material), renderOrder: 1 };
  }

  private pass(kind: Primitive | 'edges', { start, count }: Run, material: ShaderMaterial): Pass {
    const geometry = this.buffers.geometry(kind, start, count, this.extent);
    return { geometry, material, primitive: kind === 'edges' ? 'lines' : kind };
  }
}

function foregroundInk(): string {
  return isLightTheme() ? '#24292f' : '#d8dee6';
}
