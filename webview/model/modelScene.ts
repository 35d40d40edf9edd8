import { BufferAttribute, type Object3D } from 'three';
import type { Region } from '../../src/asset/links';
import type { Bounds } from '../../src/asset/model';
import { gather } from '../../src/mesh/arrays';
import { boundsOfPositions, type DrawMesh, unionOf } from '../../src/mesh/draw/layout';
import { ModelObject } from '../scene/modelObject';
import type { Direction, Orbit } from '../scene/orbit';
import type { PartState } from '../scene/partTable';
import type { Stage } from '../scene/stage';
import { createLighting } from '../scene/surfaceMaterial';
import { TextureSet } from '../scene/textureSet';
import { unpackArray } from '../scene/unpack';
import { markPicture } from '../shell/pageState';
import { isLightTheme, onThemeChange } from '../shell/theme';
import { DetailSwitch } from './detailSwitch';
import { call, type LoadedModel } from './loadModel';
import { defectOverlay, gridOverlay, UNIT_SQUARE, uvBackdrop, vertexOverlay } from './overlays';
import { pickTriangle, runsOf, type TrianglePick } from './picking';
import { StyledModel } from './styledModel';
import { DEFAULT_VIEW, type ViewOptions } from './viewOptions';

/** All that the user has chosen about the picture, short of the camera. */
export interface Presentation {
  view: ViewOptions;
  /** By part. */
  hidden: readonly boolean[];
  selected?: readonly number[];
  highlight?: Region | null;
}

const PLAIN: Presentation = { view: DEFAULT_VIEW, hidden: [] };

/** Spares a large model a slow frame that would show nothing new. */
function isSame(a: Presentation, b: Presentation): boolean {
  const text = ({ view, hidden, selected, highlight }: Presentation): string =>
    JSON.stringify([view, hidden, selected, highlight]);
  return text(a) === text(b);
}

type Slot = 'grid' | 'backdrop' | 'defects' | 'vertices';

/** Keeps the three.js scene in step with the loaded model and the presentation. */
export class ModelScene {
  readonly spaceOrbit: Orbit;
  private readonly uvOrbit: Orbit;
  private readonly lighting = createLighting();
  private readonly slots = new Map<Slot, { key: string; object?: Object3D }>();
  private model?: LoadedModel;
  private full?: StyledModel;
  private coarse?: StyledModel;
  private textures = new TextureSet();
  private detailSwitch?: DetailSwitch;
  private presentation = PLAIN;
  private vertexBounds: Bounds | null = null;
  /** Changes and loads take turns, as each may wait for the host. */
  private queue = Promise.resolve();

  constructor(readonly stage: Stage) {
    this.spaceOrbit = stage.orbit;
    this.uvOrbit = stage.addOrbit({ stateKey: 'uvCamera', motion: 'flat', home: { azimuth: 0, elevation: 0 } });
    this.uvOrbit.enabled = false;
    onThemeChange(() => void this.inTurn(() => this.update(this.presentation)));
  }

  /** Null when there is nothing to draw. */
  get bounds(): Bounds | null {
    return this.full?.bounds ?? this.full?.extent ?? null;
  }

  get isRevealed(): boolean {
    return this.full?.isRevealed ?? false;
  }

  /** It does not replace a model that is shown in full. */
  showStandIn(mesh: DrawMesh): Promise<void> {
    return this.inTurn(async () => {
      if (this.model) return;
      this.replaceModel({ mesh, textures: new TextureSet() }, true);
      await this.update(PLAIN);
      await this.stage.requestFrame();
      markPicture();
    });
  }

  /** Resolves once the full mesh is drawn. */
  show(model: LoadedModel, presentation: Presentation): Promise<void> {
    return this.inTurn(async () => {
      this.model = model;
      this.replaceModel(model, false);
      await this.update(presentation);
      await (this.detailSwitch?.drawFull() ?? this.stage.requestFrame());
    });
  }

  /** A presentation names parts by number, so it is dropped if another model has come since. */
  present(model: LoadedModel, presentation: Presentation): Promise<void> {
    return this.inTurn(async () => {
      if (model === this.model && !isSame(presentation, this.presentation)) await this.update(presentation);
    });
  }

  lookFrom(direction: Direction): void {
    this.spaceOrbit.lookFrom(direction);
    this.frame();
  }

  pick(event: MouseEvent): TrianglePick | undefined {
    const { full, presentation } = this;
    if (!full || presentation.view.isUvLayout) return undefined;
    const sidesOf = (part: number): number => {
      const { twoSided, isInvisible } = full.lookOf(part);
      return presentation.hidden[part] || isInvisible ? 0 : twoSided && !presentation.view.cullsBackFaces ? 2 : 1;
    };
    return pickTriangle(full.mesh, this.stage.orbit.rayAt(event), sidesOf);
  }

  frameParts(parts: readonly number[]): void {
    const bounds = unionOf(parts.map((part) => this.full?.mesh.parts[part].bounds ?? null));
    this.stage.orbit.frame((!this.presentation.view.isUvLayout && bounds) || undefined);
  }

  /** Frames the highlight, else the selection, else all that is shown. */
  frame(): void {
    const { highlight, selected, hidden, view } = this.presentation;
    const marked = highlight?.kind === 'triangles' ? this.boundsOfTriangles(highlight) : this.vertexBounds;
    if (marked && !view.isUvLayout) this.spaceOrbit.frame(marked);
    else this.frameParts(selected ?? hidden.flatMap((isHidden, part) => (isHidden ? [] : part)));
  }

  private boundsOfTriangles({ first, count }: { first: number; count: number }): Bounds | null {
    if (!this.full) return null;
    const { parts, positions, triangles, origin } = this.full.mesh;
    const corners = runsOf(parts, first, count).map((run) =>
      triangles.subarray(run.start * 3, (run.start + run.count) * 3),
    );
    return unionOf(corners.map((indices) => boundsOfPositions(gather(positions, 3, indices), origin)));
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.queue.then(work);
    this.queue = done.catch(() => undefined);
    return done;
  }

  /** Puts what `make` gives in the slot, unless the slot was last filled under the same key. Null empties it. */
  private async fill(slot: Slot, key: unknown, make: () => Object3D | undefined | Promise<Object3D>): Promise<void> {
    const before = this.slots.get(slot);
    if (before?.key === JSON.stringify(key)) return;
    const object = key === null ? undefined : await make();
    before?.object?.removeFromParent().dispose();
    if (object) this.stage.scene.add(object);
    this.slots.set(slot, { key: JSON.stringify(key), object });
  }

  private replaceModel(
    { mesh, coarse, textures }: Pick<LoadedModel, 'mesh' | 'coarse' | 'textures'>,
    isStandIn: boolean,
  ): void {
    const { stage, lighting } = this;
    for (const object of [this.full, this.coarse, ...[...this.slots.values()].map((slot) => slot.object)])
      object?.removeFromParent().dispose();
    this.slots.clear();
    this.detailSwitch?.dispose();
    this.textures.dispose();
    this.textures = textures;
    this.full = new StyledModel(mesh, textures, lighting);
    this.coarse = coarse && new StyledModel(coarse, textures, lighting);
    this.detailSwitch = this.coarse && new DetailSwitch(stage, this.full, this.coarse);
    stage.scene.add(this.full, ...(this.coarse ? [this.coarse] : []));
    if (this.bounds) this.spaceOrbit.setSubject(this.bounds, mesh.upAxis, isStandIn);
  }

  private async update(presentation: Presentation): Promise<void> {
    this.presentation = presentation;
    const { full, stage } = this;
    if (!full) return;
    const { view, hidden, highlight } = presentation;
    const selected = new Set(presentation.selected);
    const { shading, showsEdges, cullsBackFaces, isUvLayout } = view;
    if ((shading === 'checker' || isUvLayout) && !full.buffers.has('uv'))
      full.buffers.add('uv', new BufferAttribute(await unpackArray(await call('uvs', undefined)), 2));

    const stateOf = (part: number): PartState => {
      // Several materials' UVs lie on top of each other, so the layout shows the selection alone.
      if (hidden[part] || (isUvLayout && selected.size > 0 && !selected.has(part))) return 'hidden';
      return selected.has(part) && !isUvLayout ? 'selected' : 'shown';
    };
    const highlighted =
      highlight?.kind === 'triangles' ? runsOf(full.mesh.parts, highlight.first, highlight.count) : [];
    full.setStyle({ shading, showsEdges, cullsBackFaces, isUvLayout, highlighted }, stateOf);
    this.coarse?.setStyle({ shading, showsEdges, cullsBackFaces, isUvLayout, highlighted: [] }, stateOf);
    this.lighting.glowCover.value = isLightTheme() ? 1 : 0;
    this.lighting.exposure.value = isLightTheme() ? 0.8 : 1;

    const orbit = isUvLayout ? this.uvOrbit : this.spaceOrbit;
    if (orbit !== stage.orbit) {
      stage.orbit.enabled = false;
      (stage.orbit = orbit).enabled = true;
      if (isUvLayout) orbit.setSubject(UNIT_SQUARE, 'y');
    }
    await this.updateOverlays(full, presentation, stateOf);
    void stage.requestFrame();
  }

  private async updateOverlays(
    full: StyledModel,
    { view, highlight }: Presentation,
    stateOf: (part: number) => PartState,
  ): Promise<void> {
    const { parts, origin, upAxis } = full.mesh;
    const inSpace = !view.isUvLayout;
    const ground = this.bounds;
    await this.fill('grid', inSpace && view.showsGrid ? isLightTheme() : null, () =>
      ground ? gridOverlay(ground, upAxis) : undefined,
    );

    const textured = inSpace
      ? -1
      : parts.findIndex((_, part) => stateOf(part) !== 'hidden' && full.lookOf(part).maps.diffuse);
    const map = textured < 0 ? undefined : full.lookOf(textured).maps.diffuse;
    await this.fill(
      'backdrop',
      inSpace ? null : [map],
      () => new ModelObject(uvBackdrop(map), this.textures, this.lighting),
    );

    await this.fill('defects', (inSpace && view.showsDefects) || null, async () =>
      defectOverlay(origin, await call('defectLines', undefined)),
    );

    const vertices = inSpace && highlight?.kind === 'vertices' ? highlight : null;
    if (!vertices) this.vertexBounds = null;
    await this.fill('vertices', vertices, async () => {
      const positions = await unpackArray(await call('vertexPositions', vertices ?? { first: 0, count: 0 }));
      this.vertexBounds = boundsOfPositions(positions, origin);
      return vertexOverlay(origin, positions);
    });
  }
}
