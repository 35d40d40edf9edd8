import {
  BoxGeometry,
  BufferAttribute,
  BufferGeometry,
  DataArrayTexture,
  DoubleSide,
  Group,
  type IUniform,
  Matrix4,
  Mesh,
  ShaderMaterial,
  type Texture,
  Vector2,
  Vector3,
  Vector4,
} from 'three';
import type { Rect } from '../../../src/asset/links';
import type { Grid } from '../../../src/homm5/terrain/terrain';
import { bakeLight } from '../../../src/homm5/ground/light';
import { MAX_TEXTURED_LAYERS } from '../../../src/homm5/ground/look';
import { groundMesh } from '../../../src/homm5/ground/mesh';
import { SEA_LEVEL } from '../../../src/homm5/ground/shape';
import type { TileTextures } from '../../../src/homm5/viewer/messages';
import common from '../shaders/common.glsl';
import groundFragment from '../shaders/ground.frag.glsl';
import groundVertex from '../shaders/ground.vert.glsl';
import seaFragment from '../shaders/sea.frag.glsl';
import seaVertex from '../shaders/sea.vert.glsl';
import type { Heatmap } from '../heatmaps';
import { DETAIL_SIDE, detailPixels } from './detail';
import type { Land } from './land';
import { gridTexture, LOOK_DEFINES, tiling } from './shading';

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
type Shaded = Mesh<BufferGeometry, ShaderMaterial>;

const NOWHERE = { x: -1e4, y: -1e4, width: 0, height: 0 };
const ANISOTROPY = 4;

/** Half of the range is the waterline, so that it interpolates to the right place on a beach. */
function seaDepths(heights: Grid<Float32Array>): Grid<Uint8Array> {
  const depths = new Uint8ClampedArray(
    heights.cells.map((height) => 255 * (0.5 + (SEA_LEVEL - height) / SEA_LEVEL / 2)),
  );
  return { ...heights, cells: new Uint8Array(depths.buffer) };
}

/** The ground and the sea. It outlives a reload, and so do its compiled shaders. */
export class GroundObject extends Group {
  readonly solid: Shaded;
  private readonly sea: Shaded;
  private readonly samplers = Object.fromEntries(SAMPLERS.map((name) => [name, { value: null }])) as Record<
    (typeof SAMPLERS)[number],
    IUniform<Texture | null>
  >;
  private readonly values = {
    tiles: { value: new Vector2() },
    riverSize: { value: new Vector2() },
    cursor: { value: new Vector4() },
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

  constructor() {
    super();
    const shared = { uniforms: { ...this.samplers, ...this.values } };
    const mesh = (vertexShader: string, fragment: string, options: object): Shaded => {
      const material = new ShaderMaterial({
        ...shared,
        defines: { ...DEFINES },
        vertexShader,
        fragmentShader: common + fragment,
        ...options,
      });
      return Object.assign(new Mesh(new BufferGeometry(), material), { frustumCulled: false });
    };
    this.solid = mesh(groundVertex, groundFragment, { side: DoubleSide });
    this.sea = mesh(seaVertex, seaFragment, { transparent: true, depthWrite: false });
    // Before the objects' blended parts, which mostly stand above it.
    this.sea.renderOrder = -1;
    this.add(this.solid, this.sea);
    for (const name of ['noise', 'detail'] as const)
      this.bind(name, gridTexture({ width: 1, height: 1, cells: new Uint8Array(4).fill(128) }));
    this.setOutline('cursor', undefined);
    this.setOutline('highlight', undefined);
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
    const { ground, bounds, cuts } = (this.land = land);
    const light = bakeLight(ground);
    const { positions, normals, traits, triangles } = groundMesh(ground, cuts, light);
    this.solid.geometry.dispose();
    this.solid.geometry = new BufferGeometry()
      .setIndex(new BufferAttribute(triangles, 1))
      .setAttribute('position', new BufferAttribute(positions, 3))
      .setAttribute('facing', new BufferAttribute(normals, 4, true))
      .setAttribute('traits', new BufferAttribute(traits, 4, true));
    const [width, depth] = bounds.max;
    this.sea.geometry.dispose();
    this.sea.geometry = new BoxGeometry(width + 0.02, depth + 0.02, SEA_LEVEL).translate(
      width / 2,
      depth / 2,
      SEA_LEVEL / 2,
    );
    this.sea.visible = land.hasSea && !this.solid.material.defines.HAS_HEATMAP;

    const river = ground.river?.cells.some((value) => value > 0) ? ground.river : undefined;
    this.values.tiles.value.set(ground.tilesX, ground.tilesY);
    this.values.isCave.value = ground.floor === 'underground';
    this.values.riverSize.value.set(river?.width ?? 1, river?.height ?? 1);
    this.bind('river', river && gridTexture(river));
    this.bind('liquids', river && gridTexture({ ...ground.flags, cells: ground.liquids }));
    this.bind('light', gridTexture({ ...ground.flags, cells: light }));
    this.bind('seaDepth', land.hasSea ? gridTexture(seaDepths(ground.heights)) : undefined);
  }

  setTextures(textures: TileTextures | undefined): void {
    if (!this.land) return;
    const { ground } = this.land;
    const { colors, patterns } = textures ?? ground;
    this.bind('colors', gridTexture({ ...ground.flags, cells: colors }));
    this.bind('patterns', gridTexture({ ...ground.flags, cells: patterns }));
    this.define('HAS_TEXTURES', textures !== undefined);
    if (!textures) return this.bind('tileTextures', undefined);
    const { side, pixels, means, layers, shortlists } = textures;
    const { tilesX, tilesY } = ground;
    this.values.tileMeans.value.set(means);
    this.bind(
      'tileTextures',
      Object.assign(tiling(new DataArrayTexture(pixels, side, side, layers.length)), { anisotropy: ANISOTROPY }),
    );
    this.bind('shortlists', gridTexture({ width: tilesX, height: tilesY, cells: shortlists.layers }, 'nearest'));
    this.bind('shortlistShares', gridTexture({ width: 2 * tilesX, height: 2 * tilesY, cells: shortlists.shares }));
  }

  /** Colours the ground by a value instead of by its layers. */
  setHeatmap(heatmap: Heatmap | undefined): void {
    this.define('HAS_HEATMAP', heatmap !== undefined);
    this.sea.visible = !heatmap && this.land?.hasSea === true;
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

  /** RGBA per tile, laid over the ground. */
  setTints(tints: Grid<Uint8Array> | undefined): void {
    this.values.hasTints.value = tints !== undefined;
    this.bind('tints', tints && gridTexture(tints, 'nearest'));
  }

  setGrid(showsGrid: boolean): void {
    this.values.showsGrid.value = showsGrid;
  }

  /** In tiles. */
  setOutline(which: 'cursor' | 'highlight', { x, y, width, height }: Rect = NOWHERE): void {
    this.values[which].value.set(x, y, x + width, y + height);
  }

  setObjectShadows(shadows: { texture: Texture; toShadow: Matrix4 } | undefined): void {
    this.values.hasObjectShadows.value = shadows !== undefined;
    this.values.objectShadows.value = shadows?.texture ?? null;
    if (shadows) this.values.toShadow.value.copy(shadows.toShadow);
  }

  /** Software GL runs both sides of every branch, so what a map or a view does not use is compiled out. */
  private define(name: string, isOn: boolean): void {
    const { material } = this.solid;
    if (Boolean(material.defines[name]) === isOn) return;
    material.defines[name] = isOn;
    material.needsUpdate = true;
  }

  private bind(name: (typeof SAMPLERS)[number], texture: Texture | undefined): void {
    this.samplers[name].value?.dispose();
    this.samplers[name].value = texture ?? null;
  }
}
