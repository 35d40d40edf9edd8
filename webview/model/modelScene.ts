import {
  BufferAttribute,
  ColorManagement,
  type IUniform,
  LinearSRGBColorSpace,
  type Object3D,
  Plane,
  Vector2,
  Vector3,
  Vector4,
} from 'three';
import type { Region } from '../../src/asset/links';
import type { Bounds, Model, Vec3 } from '../../src/asset/model';
import { gather } from '../../src/mesh/arrays';
import { longestSide } from '../../src/mesh/bounds';
import type { Appearance } from '../../src/mesh/draw/appearance';
import { boundsOfPositions, type DrawMesh, drawnBounds, polygonEdgesOf, unionOf } from '../../src/mesh/draw/layout';
import type { DefectLines } from '../../src/viewers/model/sceneMessages';
import { environmentOf, LIGHTS } from '../scene/environment';
import { boxOf } from '../scene/meshBuffers';
import { ModelObject } from '../scene/modelObject';
import type { Direction, Orbit } from '../scene/orbit';
import type { PartState } from '../scene/partTable';
import type { Stage } from '../scene/stage';
import { createLighting, type ShaderInputs } from '../scene/surfaceMaterial';
import { TextureSet } from '../scene/textureSet';
import { unpackArray } from '../scene/unpack';
import { markPicture } from '../shell/pageState';
import { onThemeChange } from '../shell/theme';
import { BoneOverlay } from './boneOverlay';
import { ContactShadow } from './contactShadow';
import { DetailSwitch } from './detailSwitch';
import { call, type LoadedModel } from './loadModel';
import { gridOverlay, rulerOverlay, uvBackdrop, uvBounds } from './overlays';
import { pickTriangle, runsOf, type TrianglePick } from './picking';
import { type Moment, SkinPose } from './skinPose';
import { type Marks, StyledModel } from './styledModel';
import { DEFAULT_VIEW, isOnLight, type ViewOptions } from './viewOptions';

/** All that the user has chosen about the picture, short of the camera and the pose. */
export interface Presentation {
  view: ViewOptions;
  /** By part. */
  hidden: readonly boolean[];
  selected?: readonly number[];
  selectedBone?: number;
  highlight?: Region | null;
  /** The two points whose distance is shown. */
  ruler?: readonly Vec3[];
}

const STAND_IN: Presentation = { view: { ...DEFAULT_VIEW, showsShadow: false }, hidden: [] };
/** The camera takes in the poses at these shares of the first clip. */
const FRAMED_SHARES = [0.25, 0.5, 0.75];
const JOINT_PICK_PIXELS = 7;

type Slot = 'grid' | 'shadow' | 'backdrop' | 'bones' | 'ruler';
type Drawn = Pick<LoadedModel, 'mesh' | 'coarse' | 'textures' | 'skeleton'>;

/** Keeps the three.js scene in step with the loaded model, its pose and the presentation. */
export class ModelScene {
  readonly spaceOrbit: Orbit;
  /** Of what is drawn, in its first pose. Null when there is nothing. */
  bounds: Bounds | null = null;
  private readonly uvOrbit: Orbit;
  private readonly lighting = createLighting();
  private readonly uniforms = {
    boneTable: { value: null } as IUniform,
    selectedBone: { value: -1 },
    sectionPlane: { value: new Vector4() },
    cloud: { value: new Vector4() },
  };
  private readonly slots = new Map<Slot, { key: string; object?: Object3D }>();
  private model?: LoadedModel;
  private full?: StyledModel;
  private coarse?: StyledModel;
  private pose?: SkinPose;
  private textures = new TextureSet();
  private detailSwitch?: DetailSwitch;
  private presentation = STAND_IN;
  private fetched: { defects?: DefectLines; vertices?: Uint32Array; region?: Region } = {};
  private section?: Plane;
  private upAxis: Model['upAxis'] = 'y';
  /** Changes and loads take turns, as each may wait for the host. */
  private queue = Promise.resolve();

  constructor(readonly stage: Stage) {
    // Colours stay sRGB throughout, so that drawing out of sight gives the same picture with the same shaders.
    ColorManagement.enabled = false;
    stage.renderer.outputColorSpace = LinearSRGBColorSpace;
    this.spaceOrbit = stage.orbit;
    this.uvOrbit = stage.addOrbit({ stateKey: 'uvCamera', motion: 'flat', home: { azimuth: 0, elevation: 0 } });
    this.uvOrbit.enabled = false;
    onThemeChange(() => void this.inTurn(() => this.update(this.presentation)));
    stage.on('frame', () => this.followCamera());
  }

  /** What the model's textures turned out to mean. */
  get findings(): { isRevealed: boolean; hasGuessedAlpha: boolean; alphaIgnored: Appearance[] } {
    const { isRevealed = false, hasGuessedAlpha = false, alphaIgnored = [] } = this.full ?? {};
    return { isRevealed, hasGuessedAlpha, alphaIgnored };
  }

  /** It does not replace a model that is shown in full. */
  showStandIn(mesh: DrawMesh): Promise<void> {
    return this.inTurn(async () => {
      if (this.model) return;
      this.replaceModel({ mesh, textures: new TextureSet() }, mesh.upAxis, true);
      await this.update(STAND_IN);
      await this.stage.requestFrame();
      markPicture();
    });
  }

  /** Resolves once the full mesh is drawn. */
  show(model: LoadedModel, presentation: Presentation, moment?: Moment): Promise<void> {
    return this.inTurn(async () => {
      const { view } = presentation;
      // The shadow's shaders would hold up a small model's first picture. `present` adds it.
      const isHurried = !this.model && !model.coarse;
      this.model = model;
      this.replaceModel(model, view.upAxis ?? model.mesh.upAxis, model.isPartial ?? false, moment);
      await this.update(isHurried ? { ...presentation, view: { ...view, showsShadow: false } } : presentation);
      this.stage.compile(this.stage.scene);
      await (this.detailSwitch?.drawFull() ?? this.stage.requestFrame());
    });
  }

  /** A presentation names parts by number, so it is dropped if another model has come since. */
  present(model: LoadedModel, presentation: Presentation): Promise<void> {
    return this.inTurn(async () => {
      // A large model is spared a slow frame that would show nothing new.
      const text = ({ view, hidden, selected, selectedBone, highlight, ruler }: Presentation): string =>
        JSON.stringify([view, hidden, selected, selectedBone, highlight, ruler]);
      if (model === this.model && text(presentation) !== text(this.presentation)) await this.update(presentation);
    });
  }

  setMoment(model: LoadedModel, moment?: Moment): void {
    if (model !== this.model || !this.pose?.set(moment)) return;
    (this.slots.get('bones')?.object as BoneOverlay | undefined)?.follow();
    this.redraw();
  }

  lookFrom(direction: Direction): void {
    this.spaceOrbit.lookFrom(direction);
    this.frame();
  }

  pick(event: MouseEvent): TrianglePick | undefined {
    const { full, presentation } = this;
    const { isUvLayout, cullsBackFaces, shading } = presentation.view;
    if (!full || isUvLayout || shading === 'skeleton') return undefined;
    const sidesOf = (part: number): number => {
      const { twoSided, isInvisible } = full.lookOf(part);
      return presentation.hidden[part] || isInvisible ? 0 : twoSided && !cullsBackFaces ? 2 : 1;
    };
    return pickTriangle(this.posed(full.mesh), this.stage.orbit.rayAt(event), sidesOf, this.section);
  }

  /** The bone whose joint is under the pointer, while bones are shown. */
  pickBone({ clientX, clientY }: MouseEvent): number | undefined {
    const world = (this.slots.get('bones')?.object && this.pose?.world) ?? [];
    const pointer = new Vector2(clientX, clientY);
    const misses = world.map((matrix) =>
      this.spaceOrbit.placeOf(new Vector3().fromArray(matrix, 12)).distanceTo(pointer),
    );
    const least = misses.reduce((best, miss) => (miss < best ? miss : best), JOINT_PICK_PIXELS);
    return misses.includes(least) ? misses.indexOf(least) : undefined;
  }

  frameParts(parts: readonly number[]): void {
    if (!this.full) return;
    const all = this.posed(this.full.mesh).parts;
    const own = parts.map((part) => all[part]);
    const bounds = this.presentation.view.isUvLayout
      ? uvBounds(this.uvs, own)
      : unionOf(own.map((part) => part.bounds));
    this.stage.orbit.frame(bounds ?? undefined);
  }

  /** Frames the highlight, else the selection, else all that is shown. */
  frame(): void {
    const { selected, hidden, view } = this.presentation;
    const marked = view.isUvLayout ? null : this.markedBounds();
    if (marked) this.spaceOrbit.frame(marked);
    else this.frameParts(selected ?? hidden.flatMap((isHidden, part) => (isHidden ? [] : part)));
  }

  private get uvs(): Float32Array {
    return (this.full?.buffers.attributes.uv?.array as Float32Array | undefined) ?? new Float32Array();
  }

  private get shared(): ShaderInputs {
    const defines = {
      SKINNED: this.pose !== undefined && this.full?.mesh.skin !== undefined,
      SECTION: this.section !== undefined,
    };
    return { defines, uniforms: this.uniforms };
  }

  private get marks(): Marks {
    const { highlight, view } = this.presentation;
    const isTriangles = highlight?.kind === 'triangles' && this.full;
    return {
      triangles: isTriangles ? runsOf(isTriangles.mesh.parts, highlight.first, highlight.count) : [],
      vertices: highlight?.kind === 'vertices' ? this.fetched.vertices : undefined,
      defects: view.showsDefects && !view.isUvLayout ? this.fetched.defects : undefined,
    };
  }

  private posed(mesh: DrawMesh): DrawMesh {
    return this.pose?.applyTo(mesh) ?? mesh;
  }

  private markedBounds(): Bounds | null {
    const { triangles: runs = [], vertices } = this.marks;
    if (!this.full || (runs.length === 0 && !vertices)) return null;
    const { positions, triangles, origin } = this.posed(this.full.mesh);
    const lists = vertices
      ? [vertices]
      : runs.map(({ start, count }) => triangles.subarray(start * 3, (start + count) * 3));
    return unionOf(lists.map((indices) => boundsOfPositions(gather(positions, 3, indices), origin)));
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.queue.then(work);
    this.queue = done.catch(() => undefined);
    return done;
  }

  private redraw(): void {
    (this.slots.get('shadow')?.object as ContactShadow | undefined)?.invalidate();
    void this.stage.requestFrame();
  }

  private followCamera(): void {
    const { full, coarse, stage, bounds } = this;
    for (const model of [full, coarse]) model?.sortFor(stage.orbit.camera);
    if (!full || !bounds) return;
    const centre = boxOf(bounds)
      .getCenter(new Vector3())
      .sub(new Vector3(...full.mesh.origin));
    // As if the points covered a surface of about the model's size.
    const spacing = (2 * longestSide(bounds)) / Math.sqrt(full.mesh.points.length || 1);
    this.uniforms.cloud.value.set(...centre.toArray(), (spacing * stage.canvas.height) / 2);
  }

  /** Puts what `make` gives in the slot, unless the slot was last filled under the same key. False empties it. */
  private fill(slot: Slot, key: unknown, make: () => Object3D): void {
    const before = this.slots.get(slot);
    if (before?.key === JSON.stringify(key)) return;
    before?.object?.removeFromParent().dispose();
    const object = key === false ? undefined : make();
    if (object) this.stage.scene.add(object);
    this.slots.set(slot, { key: JSON.stringify(key), object });
  }

  private replaceModel(
    { mesh, coarse, textures, skeleton }: Drawn,
    upAxis: Model['upAxis'],
    isStandIn: boolean,
    moment?: Moment,
  ): void {
    const { stage, lighting } = this;
    for (const object of [this.full, this.coarse, ...[...this.slots.values()].map((slot) => slot.object)])
      object?.removeFromParent().dispose();
    for (const resource of [this.detailSwitch, this.textures, this.pose?.table.texture]) resource?.dispose();
    this.slots.clear();
    this.fetched = {};
    this.textures = textures;
    this.full = new StyledModel(mesh, textures, lighting);
    this.coarse = coarse && new StyledModel(coarse, textures, lighting);
    this.detailSwitch = this.coarse && new DetailSwitch(stage, this.full, this.coarse);
    stage.scene.add(this.full, ...(this.coarse ? [this.coarse] : []));

    const pose = (this.pose = skeleton && new SkinPose(skeleton, mesh.origin));
    this.uniforms.boneTable.value = pose?.table.texture ?? null;
    const others = moment ? FRAMED_SHARES.map((share) => ({ ...moment, time: share * moment.clip.duration })) : [];
    const reached = [...others, moment].map(
      (one) => (pose?.set(one), drawnBounds(this.posed(one ? (coarse ?? mesh) : mesh).parts)),
    );
    this.bounds = unionOf(reached) ?? this.full.extent;
    this.upAxis = upAxis;
    if (this.bounds) this.spaceOrbit.setSubject(this.bounds, upAxis, isStandIn);
  }

  /** What the worker sends only once it is needed. */
  private async fetchFor({ view, highlight }: Presentation, { buffers, mesh }: StyledModel): Promise<void> {
    const { shading, isUvLayout, showsEdges, showsDefects } = view;
    if ((shading === 'checker' || isUvLayout) && !buffers.has('uv'))
      buffers.add('uv', new BufferAttribute(await unpackArray(await call('uvs', undefined)), 2));
    if (
      (shading === 'wireframe' || showsEdges || isUvLayout) &&
      this.model?.hasPolygons &&
      !buffers.indices.has('polygons')
    )
      buffers.indices.set('polygons', new BufferAttribute(polygonEdgesOf(mesh, await call('polygons', undefined)), 1));
    if (showsDefects) this.fetched.defects ??= await call('defectLines', undefined);
    if (highlight?.kind === 'vertices' && highlight !== this.fetched.region)
      Object.assign(this.fetched, {
        region: highlight,
        vertices: await unpackArray(await call('vertices', highlight)),
      });
  }

  private setUniforms({ view, selectedBone = -1 }: Presentation, { origin }: DrawMesh): void {
    const { lighting, uniforms, bounds } = this;
    lighting.exposure.value = isOnLight(view) ? 0.85 : 1;
    lighting.keyPower.value = LIGHTS[view.light].keyPower;
    lighting.environment.value = environmentOf(view.light);
    uniforms.selectedBone.value = selectedBone;
    this.section = undefined;
    if (!view.section || !bounds) return;
    const { axis, place, isFlipped } = view.section;
    const at = bounds.min[axis] + (bounds.max[axis] - bounds.min[axis]) * place - origin[axis];
    this.section = new Plane(new Vector3().setComponent(axis, 1), -at);
    if (isFlipped) this.section.negate();
    uniforms.sectionPlane.value.set(...this.section.normal.toArray(), this.section.constant);
  }

  private updateCamera({ isUvLayout, upAxis: chosen }: ViewOptions, mesh: DrawMesh): void {
    const { stage, bounds } = this;
    const upAxis = chosen ?? mesh.upAxis;
    if (bounds && upAxis !== this.upAxis) {
      this.spaceOrbit.setSubject(bounds, (this.upAxis = upAxis));
      this.spaceOrbit.reset();
    }
    const orbit = isUvLayout ? this.uvOrbit : this.spaceOrbit;
    if (orbit === stage.orbit) return;
    stage.orbit.enabled = false;
    (stage.orbit = orbit).enabled = true;
    if (isUvLayout) orbit.setSubject(uvBounds(this.uvs, mesh.parts), 'y');
  }

  private async update(presentation: Presentation): Promise<void> {
    const { full } = this;
    if (!full) return;
    await this.fetchFor(presentation, full);
    this.presentation = presentation;
    const { view, hidden } = presentation;
    const selected = new Set(presentation.selected);
    const stateOf = (part: number): PartState => {
      // Several materials' UVs lie on top of each other, so the layout shows the selection alone.
      if (hidden[part] || (view.isUvLayout && selected.size > 0 && !selected.has(part))) return 'hidden';
      return selected.has(part) && !view.isUvLayout ? 'selected' : 'shown';
    };
    this.setUniforms(presentation, full.mesh);
    full.setStyle(view, this.marks, this.shared, stateOf);
    this.coarse?.setStyle(view, {}, this.shared, stateOf);
    this.updateCamera(view, full.mesh);
    this.updateOverlays(full, stateOf);
    this.redraw();
  }

  private updateOverlays(full: StyledModel, stateOf: (part: number) => PartState): void {
    const { bounds, upAxis, pose, stage, shared } = this;
    const { view, selectedBone, ruler } = this.presentation;
    const { parts, origin, triangles } = full.mesh;
    if (!bounds) return;
    const inSpace = !view.isUvLayout;
    this.fill('grid', inSpace && view.showsGrid && [isOnLight(view), upAxis], () =>
      gridOverlay(bounds, upAxis, isOnLight(view)),
    );
    const isSolid = triangles.length > 0 && view.shading !== 'skeleton' && view.shading !== 'wireframe';
    this.fill(
      'shadow',
      inSpace && isSolid && view.showsShadow && [upAxis, shared.defines],
      () => new ContactShadow(stage, bounds, upAxis, (this.coarse ?? full).shadowCaster(shared)),
    );
    const showsBones = view.showsBones || view.shading === 'skeleton' || selectedBone !== undefined;
    this.fill(
      'bones',
      inSpace && showsBones && !!pose && [selectedBone],
      () => new BoneOverlay(pose!, origin, longestSide(bounds), selectedBone),
    );
    this.fill('ruler', inSpace && (ruler ?? false), () => rulerOverlay(ruler!));

    const textured = inSpace
      ? -1
      : parts.findIndex((_, part) => stateOf(part) !== 'hidden' && full.lookOf(part).maps.diffuse);
    const map = textured < 0 ? undefined : full.lookOf(textured).maps.diffuse;
    this.fill('backdrop', !inSpace && [map], () => new ModelObject(uvBackdrop(map), this.textures, this.lighting));
  }
}
