import {
  Box2,
  BoxGeometry,
  BufferAttribute,
  BufferGeometry,
  DataArrayTexture,
  DataTexture,
  DoubleSide,
  Group,
  type IUniform,
  Matrix4,
  Mesh,
  Scene,
  ShaderMaterial,
  type Texture,
  Vector2,
  Vector3,
  Vector4,
  type WebGLRenderer,
} from 'three';
import type { Rect } from '../../../src/asset/links';
import type { Grid } from '../../../src/homm5/terrain/terrain';
import type { Area } from '../../../src/homm5/brushes/area';
import type { Touched } from '../../../src/homm5/brushes/draft';
import {
  copyCells,
  cornersOf,
  crop,
  forEachCell,
  rectBetween,
  tilesOf,
  wholeOf,
  widen,
} from '../../../src/homm5/ground/grid';
import { MAX_TEXTURED_LAYERS } from '../../../src/homm5/ground/look';
import { groundMesh, skirtBottom } from '../../../src/homm5/ground/mesh';
import { SEA_LEVEL } from '../../../src/homm5/ground/shape';
import common from '../shaders/common.glsl';
import daylight from '../shaders/daylight.glsl';
import groundFragment from '../shaders/ground.frag.glsl';
import groundVertex from '../shaders/ground.vert.glsl';
import seaFragment from '../shaders/sea.frag.glsl';
import seaVertex from '../shaders/sea.vert.glsl';
import type { Heatmap } from '../heatmaps';
import { DETAIL_SIDE, detailPixels } from './detail';
import type { Land } from './land';
import { type DaylightUniforms, gridTexture, LOOK_DEFINES, tiling } from './shading';

const HEATMAPS = { height: 0, flags: 1, plane: 2 };
const DEFINES = {
  ...LOOK_DEFINES,
  MAX_TEXTURES: MAX_TEXTURED_LAYERS,
  ...Object.fromEntries(Object.entries(HEATMAPS).map(([name, value]) => [`HEATMAP_${name.toUpperCase()}`, value])),
};

const SAMPLERS = [
  'noise',
  'detail',
  'tints',
  'colors',
  'patterns',
  'liquids',
  'river',
  'light',
  'seaDepth',
  'palette',
  'plane',
  'tileTextures',
  'shortlists',
  'shortlistShares',
] as const;
type Sampler = (typeof SAMPLERS)[number];

const NOWHERE = { x: -1e4, y: -1e4, width: 0, height: 0 };
const ANISOTROPY = 4;
/** Tiles a side of the parts that the mesh is built in. An edit builds only its own again. */
const PART_SIDE = 32;

/** Half of the range is the waterline, so that it interpolates to the right place on a beach. */
function seaDepths(heights: Grid<Float32Array>): Grid<Uint8Array> {
  const depths = new Uint8ClampedArray(
    heights.cells.map((height) => 255 * (0.5 + (SEA_LEVEL - height) / SEA_LEVEL / 2)),
  );
  return { ...heights, cells: new Uint8Array(depths.buffer) };
}

/** The ground and the sea. It outlives a reload, and so do its compiled shaders. */
export class GroundObject extends Group {
  /** The parts. It is a Scene, so that it can be drawn alone in another material. */
  readonly solid = new Scene();
  private readonly material: ShaderMaterial;
  private readonly sea: Mesh;
  private readonly samplers = Object.fromEntries(SAMPLERS.map((name) => [name, { value: null }])) as Record<
    Sampler,
    IUniform<Texture | null>
  >;
  private readonly values = {
    tiles: { value: new Vector2() },
    riverSize: { value: new Vector2() },
    cursor: { value: new Vector4() },
    isCursorRound: { value: false },
    highlight: { value: new Vector4() },
    highlightColor: { value: new Vector3(1, 0.6, 0.1) },
    toShadow: { value: new Matrix4() },
    objectShadows: { value: null as Texture | null },
    tileMeans: { value: new Float32Array(MAX_TEXTURED_LAYERS * 3) },
    heatmap: { value: 0 },
    heatmapRange: { value: new Vector2() },
    contourStep: { value: 1 },
    planePlacement: { value: new Vector4() },
    hasObjectShadows: { value: false },
    hasTints: { value: false },
    isCave: { value: false },
    showsGrid: { value: false },
  };
  private land?: Land;
  private bottom = 0;

  constructor(
    private readonly renderer: WebGLRenderer,
    light: DaylightUniforms,
  ) {
    super();
    const uniforms = { ...this.samplers, ...this.values, ...light };
    const material = (vertexShader: string, fragment: string, options: object): ShaderMaterial =>
      new ShaderMaterial({
        uniforms,
        defines: { ...DEFINES },
        vertexShader,
        fragmentShader: daylight + common + fragment,
        ...options,
      });
    this.material = material(groundVertex, groundFragment, { side: DoubleSide });
    // Stand-ins, so that the shaders can be compiled ahead. three.js makes another program for a geometry that differs
    // in having positions or normals.
    this.solid.add(new Mesh(new BoxGeometry().deleteAttribute('normal'), this.material));
    this.sea = new Mesh(new BoxGeometry(), material(seaVertex, seaFragment, { transparent: true, depthWrite: false }));
    this.sea.frustumCulled = false;
    // Before the objects' blended parts, which mostly stand above it.
    this.sea.renderOrder = -1;
    this.add(this.solid, this.sea);
    for (const name of ['noise', 'detail'] as const)
      this.bind(name, gridTexture({ width: 1, height: 1, cells: new Uint8Array(4).fill(128) }));
    this.setOutline('cursor', undefined);
    this.setOutline('highlight', undefined);
  }

  get hasTints(): boolean {
    return this.values.hasTints.value;
  }

  get showsSea(): boolean {
    return this.sea.visible;
  }

  /** The ground is plain until then: making the grain takes as long as all the rest of the first picture. */
  addGrain(): void {
    const square = (cells: Uint8Array): Texture =>
      tiling(gridTexture({ width: DETAIL_SIDE, height: DETAIL_SIDE, cells }));
    this.bind('noise', square(detailPixels().noise));
    this.bind('detail', square(detailPixels().patterns));
  }

  /** Follow it with `setTextures`. */
  setLand(land: Land): void {
    const { ground, bounds, baked } = (this.land = land);
    for (const part of this.solid.children as Mesh[]) part.geometry.dispose();
    this.solid.clear();
    this.bottom = skirtBottom(ground);
    this.buildParts(land, tilesOf(ground));
    const [width, depth] = bounds.max;
    this.sea.geometry.dispose();
    this.sea.geometry = new BoxGeometry(width + 0.02, depth + 0.02, SEA_LEVEL).translate(
      width / 2,
      depth / 2,
      SEA_LEVEL / 2,
    );
    this.showSea();

    const { river } = ground;
    this.values.tiles.value.set(ground.tilesX, ground.tilesY);
    this.values.isCave.value = ground.floor === 'underground';
    this.values.riverSize.value.set(river?.width ?? 1, river?.height ?? 1);
    this.bind('river', river && gridTexture(river));
    this.bind('liquids', river && gridTexture({ ...ground.flags, cells: ground.liquids }));
    this.bind('light', gridTexture({ ...ground.flags, cells: baked.light }));
    this.bind('seaDepth', gridTexture(seaDepths(ground.heights)));
    this.bind('tints', undefined);
    this.values.hasTints.value = false;
  }

  setTextures(): void {
    const { ground, textures } = this.land!;
    const { colors, patterns } = textures ?? ground;
    this.bind('colors', gridTexture({ ...ground.flags, cells: colors }));
    this.bind('patterns', gridTexture({ ...ground.flags, cells: patterns }));
    this.define('HAS_TEXTURES', textures !== undefined);
    if (!textures)
      return (['tileTextures', 'shortlists', 'shortlistShares'] as const).forEach((name) => this.bind(name, undefined));
    const { side, pixels, means, paths, shortlists } = textures;
    const { tilesX, tilesY } = ground;
    this.values.tileMeans.value.set(means);
    const squares = tiling(new DataArrayTexture(pixels, side, side, paths.length));
    this.bind('tileTextures', Object.assign(squares, { anisotropy: ANISOTROPY }));
    this.bind('shortlists', gridTexture({ width: tilesX, height: tilesY, cells: shortlists.layers }, 'nearest'));
    this.bind('shortlistShares', gridTexture({ width: 2 * tilesX, height: 2 * tilesY, cells: shortlists.shares }));
  }

  /** Follows an edit of the land. Only what lies around it is worked out and uploaded. */
  touch({ rect, isReshaped, isRepainted }: Touched): void {
    const land = this.land!;
    if (isReshaped) {
      const shaded = land.reshape(rect);
      this.buildParts(land, { ...shaded, width: shaded.width - 1, height: shaded.height - 1 });
      this.upload('light', shaded);
      this.upload('seaDepth', rect, seaDepths(crop(land.ground.heights, rect)));
      this.showSea();
    }
    if (isRepainted) {
      const painted = land.repaint(rect);
      const tiles = { ...painted, width: painted.width - 1, height: painted.height - 1 };
      const samples = cornersOf(tiles, 2);
      for (const name of ['colors', 'patterns', 'liquids'] as const) this.upload(name, painted);
      this.upload('river', samples);
      this.upload('shortlists', tiles);
      this.upload('shortlistShares', { ...samples, width: samples.width - 1, height: samples.height - 1 });
    }
    const plane = this.samplers.plane.value;
    if (plane && this.material.defines.HAS_HEATMAP) plane.needsUpdate = true;
  }

  /** Colours the ground by a value instead of by its layers. */
  setHeatmap(heatmap: Heatmap | undefined): void {
    this.define('HAS_HEATMAP', heatmap !== undefined);
    this.showSea();
    if (!heatmap) return;
    const { palette, range, contourStep = 1, plane } = heatmap;
    this.values.heatmap.value = HEATMAPS[heatmap.source];
    this.values.heatmapRange.value.set(...range);
    this.values.contourStep.value = contourStep;
    this.bind('palette', gridTexture({ width: 256, height: 1, cells: palette }, 'nearest'));
    this.bind('plane', plane && gridTexture(plane, heatmap.source === 'flags' ? 'nearest' : 'linear'));
    if (!plane) return;
    const { x, y } = this.values.tiles.value;
    const { width, height } = plane;
    this.values.planePlacement.value.set((width - 1) / width / x, (height - 1) / height / y, 0.5 / width, 0.5 / height);
  }

  /** RGBA for each of these tiles, to lay over the ground. Undefined turns all tints off. */
  setTints(tiles: Rect, tints: Grid<Uint8Array> | undefined): void {
    this.values.hasTints.value = tints !== undefined;
    if (!tints) return;
    const { tilesX: width, tilesY: height } = this.land!.ground;
    if (!this.samplers.tints.value)
      this.bind('tints', gridTexture({ width, height, cells: new Uint8Array(width * height * 4) }, 'nearest'));
    this.upload('tints', tiles, tints);
  }

  setGrid(showsGrid: boolean): void {
    this.values.showsGrid.value = showsGrid;
  }

  /** In tiles. */
  setOutline(which: 'cursor' | 'highlight', { x, y, width, height, shape }: Rect & Partial<Area> = NOWHERE): void {
    this.values[which].value.set(x, y, x + width, y + height);
    if (which === 'cursor') this.values.isCursorRound.value = shape === 'round';
  }

  setObjectShadows(shadows: { texture: Texture; toShadow: Matrix4 } | undefined): void {
    this.values.hasObjectShadows.value = shadows !== undefined;
    this.values.objectShadows.value = shadows?.texture ?? null;
    if (shadows) this.values.toShadow.value.copy(shadows.toShadow);
  }

  /** Software GL runs both sides of every branch, so what a map or a view does not use is compiled out. */
  private define(name: string, isOn: boolean): void {
    const { material } = this;
    if (Boolean(material.defines[name]) === isOn) return;
    material.defines[name] = isOn;
    material.needsUpdate = true;
  }

  private showSea(): void {
    this.sea.visible = this.land?.hasSea === true && !this.material.defines.HAS_HEATMAP;
  }

  private buildParts({ ground, baked }: Land, { x, y, width, height }: Rect): void {
    const [first, second, third, fourth] = [x, y, x + width - 1, y + height - 1].map((tile) =>
      Math.floor(tile / PART_SIDE),
    );
    forEachCell(rectBetween(first, second, third, fourth), (column, row) => {
      const square = { x: column * PART_SIDE, y: row * PART_SIDE, width: PART_SIDE, height: PART_SIDE };
      const { positions, normals, traits, triangles } = groundMesh(
        ground,
        baked,
        widen(square, 0, tilesOf(ground)),
        this.bottom,
      );
      const geometry = new BufferGeometry()
        .setIndex(new BufferAttribute(triangles, 1))
        .setAttribute('position', new BufferAttribute(positions, 3))
        .setAttribute('facing', new BufferAttribute(normals, 4, true))
        .setAttribute('traits', new BufferAttribute(traits, 4, true));
      const part = this.solid.children.at(row * Math.ceil(ground.tilesX / PART_SIDE) + column) as Mesh | undefined;
      part?.geometry.dispose();
      if (part) part.geometry = geometry;
      else this.solid.add(new Mesh(geometry, this.material));
    });
  }

  /** Sends a rectangle of a texture's own array to the GPU. @param cells What to put there first. */
  private upload(name: Sampler, { x, y, width, height }: Rect, cells?: Grid<Uint8Array>): void {
    const texture = this.samplers[name].value as DataTexture | null;
    if (!texture || width === 0 || height === 0) return;
    const whole = { ...texture.image, cells: texture.image.data as Uint8Array };
    if (cells) copyCells(cells, wholeOf(cells), whole, x, y);
    const corner = new Vector2(x, y);
    const source = new DataTexture(whole.cells, whole.width, whole.height);
    this.renderer.copyTextureToTexture(source, texture, new Box2(corner, new Vector2(x + width, y + height)), corner);
  }

  private bind(name: Sampler, texture: Texture | undefined): void {
    this.samplers[name].value?.dispose();
    this.samplers[name].value = texture ?? null;
  }
}
