import {
  type BufferGeometry,
  type Camera,
  Color,
  FrontSide,
  Mesh,
  NoBlending,
  type ShaderMaterial,
  Vector3,
  Vector4,
} from 'three';
import type { Primitive } from '../../src/asset/model';
import { type Appearance, appearanceAt, appearancesOf, hidesEverything } from '../../src/mesh/draw/appearance';
import { farthestFirst } from '../../src/mesh/draw/depthOrder';
import type { DrawBatch } from '../../src/mesh/draw/layout';
import type { DefectLines } from '../../src/viewers/model/sceneMessages';
import type { IndexKind } from '../scene/meshBuffers';
import { ModelObject, type Pass } from '../scene/modelObject';
import type { PartState } from '../scene/partTable';
import { type ShaderInputs, surfaceMaterial } from '../scene/surfaceMaterial';
import { DEFECTS, HIGHLIGHT_COLOR } from './overlays';
import type { Run } from './picking';
import { DEFAULT_VIEW, isOnLight, type Shading, type ViewOptions } from './viewOptions';

type Defines = ShaderInputs['defines'];

/** The shadings that draw every part alike, with no materials. */
const PLAIN_SHADINGS: Partial<Record<Shading, Defines>> = {
  clay: { SHOW_CLAY: true },
  normals: { SHOW_NORMALS: true },
  backFaces: { SHOW_BACKFACES: true },
  checker: { SHOW_CHECKER: true },
  colors: { SHOW_TINT: true },
  bones: { SHOW_BONES: true },
};

/** Of middle brightness, to show on dark and on light surfaces. */
const EDGE_INK = '#3f66b0';
const UV_INK = '#2fb6ff';
const NORMAL_INK = '#19c3c9';
/** Up to this many highlighted triangles get dots at their corners, as they may be smaller than a pixel. */
const MAX_DOTTED = 64;
const MAX_NORMAL_LINES = 100_000;
/** Sorting more for each frame would make the camera stutter. */
const MAX_SORTED_TRIANGLES = 250_000;
/** Fewer points than this are marks, not a surface. */
const MIN_CLOUD_POINTS = 1000;

/** What is marked on the full mesh. Indices are of its vertices. */
export interface Marks {
  triangles?: readonly Run[];
  vertices?: Uint32Array;
  defects?: DefectLines;
}

/** A model in any of the viewer's shadings. */
export class StyledModel extends ModelObject {
  /** Its materials' transparency would hide all of it, so it is drawn without them. */
  readonly isRevealed = hidesEverything(this.mesh, this.appearances);
  /** The looks whose texture's alpha was judged to be no opacity. */
  readonly alphaIgnored = this.appearances.filter((look) => look.isAlphaGuessed && !look.usesDiffuseAlpha);
  readonly hasGuessedAlpha = this.appearances.some((look) => look.isAlphaGuessed);
  private view = DEFAULT_VIEW;
  private styleKey: unknown[] = [];
  private blended = new Map<BufferGeometry, { triangles: Uint32Array; forward?: Vector3 }>();
  /** Those with vertices of their own, which go with the style that they were made for. */
  private copied: BufferGeometry[] = [];

  lookOf(part: number): Appearance {
    return appearanceAt(this.looks, this.mesh.parts[part].material);
  }

  /** @param shared What every pass has, such as the pose. Its uniforms' values may change without another call. */
  setStyle(view: ViewOptions, marks: Marks, shared: ShaderInputs, stateOf: (part: number) => PartState): void {
    if (view.textureAlpha !== this.view.textureAlpha)
      this.appearances = appearancesOf(this.mesh, this.textures.traits, view.textureAlpha);
    this.view = view;
    this.table.write(this.looks, stateOf);
    const { section, light, ...drawn } = view;
    const key = [
      JSON.stringify([drawn, isOnLight(view), shared.defines, marks.triangles]),
      marks.vertices,
      marks.defects,
    ];
    if (key.every((value, at) => value === this.styleKey[at])) return;
    this.styleKey = key;
    for (const geometry of this.copied.splice(0)) geometry.dispose();
    this.blended.clear();
    if (view.isUvLayout) this.position.set(0, 0, 0);
    else this.position.set(...this.mesh.origin);
    const passes = [
      ...(view.isUvLayout ? [this.ink(this.edgeKind, this.allTriangles, UV_INK, 0.9)] : this.modelPasses()),
      ...this.markPasses(marks),
    ];
    for (const { material } of passes) {
      Object.assign(material.defines, shared.defines, view.isUvLayout && { UV_SPACE: true, SECTION: false });
      Object.assign(material.uniforms, shared.uniforms);
    }
    this.setPasses(passes);
    for (const child of this.children) child.frustumCulled = !view.isUvLayout && !shared.defines.SKINNED;
  }

  /** Puts blended triangles in order for this camera. Call it before each frame. */
  sortFor(camera: Camera): void {
    const forward = camera.getWorldDirection(new Vector3());
    for (const [{ index }, sorted] of this.blended) {
      if (!index || sorted.forward?.equals(forward)) continue;
      sorted.forward = forward;
      index.set(farthestFirst(this.mesh.positions, sorted.triangles, forward.toArray())).needsUpdate = true;
    }
  }

  /** All triangles, with their nearness to the camera as alpha. Its material is the caller's to dispose. */
  shadowCaster(shared: ShaderInputs): Mesh<BufferGeometry, ShaderMaterial> {
    const material = Object.assign(surfaceMaterial(this.inputs({ HEIGHT: true }), shared), { blending: NoBlending });
    const caster = new Mesh(this.pass('triangles', this.allTriangles, material).geometry, material);
    caster.position.set(...this.mesh.origin);
    return Object.assign(caster, { frustumCulled: false });
  }

  override dispose(): void {
    super.dispose();
    for (const geometry of this.copied) geometry.dispose();
  }

  private get looks(): Appearance[] {
    return this.isRevealed || this.view.shading in PLAIN_SHADINGS ? this.appearances.slice(-1) : this.appearances;
  }

  private get allTriangles(): Run {
    return { start: 0, count: this.mesh.triangles.length / 3 };
  }

  private get edgeKind(): IndexKind {
    return this.buffers.indices.has('polygons') && !this.view.showsDiagonals ? 'polygons' : 'edges';
  }

  private get foregroundInk(): string {
    return isOnLight(this.view) ? '#24292f' : '#d8dee6';
  }

  private modelPasses(): Pass[] {
    if (this.view.shading === 'skeleton') return [];
    return [...this.surfacePasses(), ...this.strokePasses(), ...this.normalPasses()];
  }

  private surfacePasses(): Pass[] {
    const { allTriangles, edgeKind } = this;
    const { shading, showsEdges, cullsBackFaces } = this.view;
    if (allTriangles.count === 0) return [];
    if (shading === 'wireframe') return [this.ink(edgeKind, allTriangles, this.foregroundInk, 0.6)];
    const FLAT = shading === 'flat';
    const plain = PLAIN_SHADINGS[shading] ?? (this.isRevealed ? { FLAT } : undefined);
    const batches = this.mesh.batches.filter(({ primitive }) => primitive === 'triangles');
    const passes = plain
      ? [this.pass('triangles', allTriangles, surfaceMaterial(this.inputs(plain)))]
      : batches.flatMap((batch) => this.paintedPasses(batch, { FLAT }).map((pass) => this.sorted(pass, batch)));
    for (const { material } of passes) {
      if (cullsBackFaces) material.side = FrontSide;
      // Pushed back, so that lines in the surface win against it.
      material.polygonOffset = true;
      material.polygonOffsetFactor += 1;
      material.polygonOffsetUnits += 1;
    }
    return showsEdges ? [...passes, this.ink(edgeKind, allTriangles, EDGE_INK, 0.7)] : passes;
  }

  /** A blended pass gets indices of its own, which `sortFor` reorders. Decals keep the file's order. */
  private sorted(pass: Pass, batch: DrawBatch): Pass {
    const { start, count, parts } = batch;
    if (!pass.material.transparent || this.lookOf(parts[0]).alphaMode !== 'blend' || count > MAX_SORTED_TRIANGLES)
      return pass;
    const triangles = this.mesh.triangles.subarray(start * 3, (start + count) * 3);
    const geometry = this.buffers.indexed(`sorted ${start}`, this.boundsOf(batch), () => triangles.slice());
    this.blended.set(geometry, { triangles });
    pass.material.forceSinglePass = true;
    return { ...pass, geometry };
  }

  /** Lines and points are not lit, so grey ones take the background's ink or they would vanish on some. */
  private strokePasses(): Pass[] {
    const { triangles, colors, normals, batches } = this.mesh;
    const isGrey = ({ parts }: DrawBatch): boolean =>
      !colors && parts.every((part) => new Set(this.lookOf(part).diffuse).size === 1);
    return batches.flatMap((batch) => {
      if (batch.primitive === 'triangles') return [];
      if (batch.primitive === 'points' && batch.count >= MIN_CLOUD_POINTS && triangles.length === 0) {
        const plain = PLAIN_SHADINGS[this.view.shading];
        // A scan's colours have their light in them.
        return this.paintedPasses(batch, {
          ...(normals && plain),
          CLOUD: true,
          UNLIT: !normals || (!!colors && !plain),
        });
      }
      return isGrey(batch) ? [this.ink(batch.primitive, batch, this.foregroundInk, 1)] : this.paintedPasses(batch);
    });
  }

  private normalPasses(): Pass[] {
    if (!this.view.showsNormals || !this.mesh.normals) return [];
    const vertexCount = this.mesh.positions.length / 3;
    const stride = Math.ceil(vertexCount / MAX_NORMAL_LINES);
    const ends = Uint32Array.from({ length: 2 * Math.ceil(vertexCount / stride) }, (_, end) => (end >> 1) * stride);
    return [this.inkAt('lines', ends, NORMAL_INK, 1, { NORMAL_LINES: true })];
  }

  /** Marks behind the surface show faintly. Degenerate triangles get dots, as they may have no length either. */
  private markPasses({ triangles = [], vertices, defects }: Marks): Pass[] {
    const over = (pass: Pass, depthTest = false): Pass => {
      Object.assign(pass.material, { depthTest, depthWrite: false, transparent: true });
      return { ...pass, renderOrder: 2 };
    };
    const dots = (at: Uint32Array, color: string): Pass =>
      over(this.inkAt('points', at, color, 1, { POINT_SIZE: (at.length > 3000 ? 2 : 6) * devicePixelRatio }));
    const passes = triangles.flatMap((run) => [
      over(this.ink('triangles', run, HIGHLIGHT_COLOR, 0.55), true),
      over(this.ink('triangles', run, HIGHLIGHT_COLOR, 0.15)),
      ...(run.count > MAX_DOTTED
        ? []
        : [dots(this.mesh.triangles.subarray(run.start * 3, (run.start + run.count) * 3), HIGHLIGHT_COLOR)]),
    ]);
    if (vertices) passes.push(dots(vertices, HIGHLIGHT_COLOR));
    if (!defects) return passes;
    for (const kind of Object.keys(DEFECTS) as (keyof DefectLines)[])
      passes.push(
        ...[true, false].map((isSeen) =>
          over(this.inkAt('lines', defects[kind], DEFECTS[kind].color, isSeen ? 1 : 0.3), isSeen),
        ),
      );
    return [...passes, dots(defects.degenerateTriangles, DEFECTS.degenerateTriangles.color)];
  }

  private inkMaterial(css: string, opacity: number, defines?: Defines): ShaderMaterial {
    const { r, g, b } = new Color(css);
    const material = surfaceMaterial(this.inputs({ ...defines, INK: true }));
    material.uniforms.inkColor = { value: new Vector4(r, g, b, opacity) };
    return Object.assign(material, { transparent: opacity < 1, depthWrite: opacity === 1 });
  }

  private ink(kind: IndexKind, run: Run, css: string, opacity: number): Pass {
    return { ...this.pass(kind, run, this.inkMaterial(css, opacity)), renderOrder: 1 };
  }

  /** On the mesh's own vertices, so that it follows the pose, the section and hidden parts. */
  private inkAt(primitive: Primitive, vertices: Uint32Array, css: string, opacity: number, defines?: Defines): Pass {
    const geometry = this.buffers.copies(vertices);
    this.copied.push(geometry);
    return { geometry, primitive, material: this.inkMaterial(css, opacity, defines), renderOrder: 1 };
  }

  private pass(kind: IndexKind, { start, count }: Run, material: ShaderMaterial): Pass {
    const geometry = this.buffers.geometry(kind, start, count, this.extent);
    return { geometry, material, primitive: kind === 'edges' || kind === 'polygons' ? 'lines' : kind };
  }
}
