// One small shader draws every material. It compiles several times faster than three.js's own lit materials, and it
// has what MTL needs and they lack: ambient, coloured specular and shininess maps.
import { DoubleSide, FrontSide, type IUniform, ShaderMaterial, type Texture, Vector3, Vector4 } from 'three';
import type { Vec3 } from '../../src/asset/model';
import { type Appearance, CUTOUT_THRESHOLD } from '../../src/mesh/draw/appearance';
import { NORMAL_RANGE } from '../../src/mesh/draw/layout';
import { KEY_DIRECTION } from '../../src/mesh/draw/studio';
import { uvMatrixOf } from '../../src/mesh/draw/textureUse';
import { LIGHTS, ROUGHNESS_LEVELS } from './environment';
import { TABLE_WIDTH } from './partTable';
import fragmentShader from './surface.frag.glsl';
import vertexShader from './surface.vert.glsl';
import type { TextureSet } from './textureSet';

const NEARLY_OPAQUE = 0.98;
const NEARLY_CLEAR = 0.004;
const UNBOUNDED = 2;

/** Uniforms that any number of models share. */
export type Lighting = {
  keyLight: IUniform<Vector4>;
  keyPower: IUniform<number>;
  /** Set it before a model is drawn. Painting one takes time that a map without models need not spend. */
  environment: IUniform<Texture | null>;
  /**
   * Set it to use `sunColors` in place of all other light. Those are the ambient, lit and shaded colours: the first
   * moves to one of the others by the sun's cosine, and multiplies the stored texel.
   */
  hasSunColors: IUniform<boolean>;
  sunColors: IUniform<[Vector3, Vector3, Vector3]>;
  exposure: IUniform<number>;
  /** sRGB. */
  selectionColor: IUniform<Vector3>;
};

/** @param sun Towards a light that is fixed in the world. Without it, the light moves with the camera. */
export function createLighting(sun?: Vec3): Lighting {
  return {
    keyLight: { value: sun ? new Vector4(...sun, 1) : new Vector4(...KEY_DIRECTION, 0) },
    keyPower: { value: LIGHTS.studio.keyPower },
    environment: { value: null },
    hasSunColors: { value: false },
    sunColors: { value: [new Vector3(), new Vector3(), new Vector3()] },
    exposure: { value: 1 },
    selectionColor: { value: new Vector3(1, 0.6, 0.1) },
  };
}

/** The switches of the two shader files, and their inputs. */
export interface ShaderInputs {
  defines: Record<string, boolean | string | number>;
  uniforms: Record<string, IUniform>;
}

export function surfaceMaterial(...inputs: ShaderInputs[]): ShaderMaterial {
  const constants = {
    TABLE_WIDTH,
    NORMAL_RANGE,
    ROUGHNESS_LEVELS,
    POINT_SIZE: 3 * devicePixelRatio,
  };
  const material = new ShaderMaterial({
    vertexShader,
    fragmentShader,
    defines: constants,
    side: DoubleSide,
    premultipliedAlpha: true,
  });
  for (const { defines, uniforms } of inputs) {
    Object.assign(material.defines, defines);
    Object.assign(material.uniforms, uniforms);
  }
  return material;
}

function mapInputs(look: Appearance, textures: TextureSet): ShaderInputs {
  const defines: ShaderInputs['defines'] = {
    PBR: look.pbr !== undefined,
    DIFFUSE_ALPHA: look.usesDiffuseAlpha,
    PREMULTIPLIED: look.usesDiffuseAlpha && look.maps.diffuse?.premultiplied === true,
    OPACITY_CHANNEL: look.usesOpacityAlpha ? 'a' : 'r',
  };
  const uniforms: ShaderInputs['uniforms'] = {};
  for (const [slot, map] of Object.entries(look.maps)) {
    defines[`MAP_${slot.toUpperCase()}`] = true;
    uniforms[`${slot}Map`] = { value: textures.get(map) };
    uniforms[`${slot}Uv`] = { value: [...uvMatrixOf(map), 0, 0, 0] };
    defines[`${slot.toUpperCase()}_CHANNEL`] ??= 'rgba'[map.channel ?? 0];
    uniforms[`${slot}Strength`] = { value: map.strength ?? 1 };
  }
  return { defines, uniforms };
}

/** One material for each pass that the look needs. */
export function paintedMaterials(look: Appearance, textures: TextureSet, common: ShaderInputs): ShaderMaterial[] {
  const { alphaMode } = look;
  const pass = (blends: boolean, alphaRange?: [number, number]): ShaderMaterial => {
    const material = surfaceMaterial(common, mapInputs(look, textures), {
      defines: { BLEND: blends, ALPHA_TEST: alphaRange !== undefined, ADDITIVE: alphaMode === 'additive' },
      uniforms: { alphaRange: { value: alphaRange } },
    });
    const bias = alphaMode.startsWith('overlay') ? -1 : 0;
    return Object.assign(material, {
      side: look.twoSided ? DoubleSide : FrontSide,
      transparent: blends,
      forceSinglePass: false,
      depthWrite: !blends || alphaMode === 'overlay-depth',
      polygonOffset: bias !== 0,
      polygonOffsetFactor: bias,
      polygonOffsetUnits: bias,
    });
  };
  if (alphaMode === 'opaque') return [pass(false)];
  if (alphaMode === 'cutout') return [pass(false, [look.alphaCutoff ?? CUTOUT_THRESHOLD, UNBOUNDED])];
  // Triangles may cross, or not be sorted, so the solid texels go first and write depth.
  if (alphaMode === 'blend' && look.opacity >= 1)
    return [pass(false, [NEARLY_OPAQUE, UNBOUNDED]), pass(true, [NEARLY_CLEAR, NEARLY_OPAQUE])];
  return [pass(true, [NEARLY_CLEAR, UNBOUNDED])];
}
