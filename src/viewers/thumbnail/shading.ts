// The colour of a point on a surface: the viewer's shader, less the maps that a small picture would not show.
import type { TextureMap, Vec3 } from '../../asset/model';
import type { RgbaImage } from '../../asset/texture';
import type { Appearance } from '../../mesh/draw/appearance';
import { AMBIENT_POWER, FILL_DIRECTION, FILL_POWER, KEY_DIRECTION, KEY_POWER } from '../../mesh/draw/studio';
import { uvMatrixOf } from '../../mesh/draw/textureUse';

export const SHADED_SLOTS = ['diffuse', 'opacity', 'emissive'] as const;

const GAMMA = 2.2;
const STEPS = 4095;
const TO_LINEAR = Float32Array.from({ length: STEPS + 1 }, (_, step) => (step / STEPS) ** GAMMA);
/** Indexed by the square root, which keeps the steps fine in the dark. */
const TO_SRGB = Float32Array.from({ length: STEPS + 1 }, (_, step) => (step / STEPS) ** (2 / GAMMA));
const stepOf = (value: number): number => (value < 1 ? (value > 0 ? (value * STEPS + 0.5) | 0 : 0) : STEPS);

const [KEY_X, KEY_Y, KEY_Z] = KEY_DIRECTION;
const [FILL_X, FILL_Y, FILL_Z] = FILL_DIRECTION;
const HALFWAY_LENGTH = Math.hypot(KEY_X, KEY_Y, KEY_Z + 1);

function wrapped(texel: number, size: number, isClamped: boolean, isMirrored: boolean): number {
  if (isClamped) return Math.max(0, Math.min(size - 1, texel)) | 0;
  const turn = Math.floor(texel / size);
  return (isMirrored && turn & 1 ? (turn + 1) * size - 1 - texel : texel - turn * size) | 0;
}

class Sampler {
  private readonly transform: number[];
  private readonly clamp: boolean[];
  private readonly mirror: boolean[];
  private readonly texel = new Float32Array(4);

  constructor(
    private readonly image: RgbaImage,
    map: TextureMap,
  ) {
    this.transform = uvMatrixOf(map);
    this.clamp = map.clamp ?? [false, false];
    this.mirror = map.mirror ?? [false, false];
  }

  /** Bilinear. The result is valid until the next call. */
  at(u: number, v: number): Float32Array {
    const { transform, clamp, mirror, texel } = this;
    const { width, height, data } = this.image;
    const x = (u * transform[0] + v * transform[1] + transform[2]) * width - 0.5;
    const y = (u * transform[3] + v * transform[4] + transform[5]) * height - 0.5;
    const column = Math.floor(x);
    const row = Math.floor(y);
    const left = wrapped(column, width, clamp[0], mirror[0]) * 4;
    const right = wrapped(column + 1, width, clamp[0], mirror[0]) * 4;
    const top = wrapped(row, height, clamp[1], mirror[1]) * width * 4;
    const bottom = wrapped(row + 1, height, clamp[1], mirror[1]) * width * 4;
    for (let c = 0; c < 4; c++) {
      const upper = data[top + left + c] + (data[top + right + c] - data[top + left + c]) * (x - column);
      const lower = data[bottom + left + c] + (data[bottom + right + c] - data[bottom + left + c]) * (x - column);
      texel[c] = (upper + (lower - upper) * (y - row)) / 255;
    }
    return texel;
  }
}

export class Shader {
  /** sRGB and alpha. Before `paint` it holds the vertex colour. */
  readonly color = new Float32Array(4);
  private readonly diffuse?: Sampler;
  private readonly opacity?: Sampler;
  private readonly emissive?: Sampler;
  private readonly specular: Vec3;
  private readonly shininess: number;

  constructor(
    readonly look: Appearance,
    imageAt: (path: string) => RgbaImage | undefined,
  ) {
    [this.diffuse, this.opacity, this.emissive] = SHADED_SLOTS.map((slot) => {
      const map = look.maps[slot];
      const image = map?.path ? imageAt(map.path) : undefined;
      return map && image && new Sampler(image, map);
    });
    // A metallic-roughness material is drawn as the plastic of its roughness.
    this.shininess = Math.max(look.pbr ? 2 / Math.max(look.pbr.roughness, 0.3) ** 4 - 2 : look.shininess, 1);
    const strength = Math.min((this.shininess + 2) / 50, 1);
    this.specular = (look.pbr ? [0.4, 0.4, 0.4] : look.specular).map(
      (value) => TO_LINEAR[stepOf(value)] * strength,
    ) as Vec3;
  }

  paint(u: number, v: number): void {
    const { color, look } = this;
    for (let c = 0; c < 3; c++) color[c] *= look.diffuse[c];
    color[3] = look.opacity;
    if (this.diffuse) {
      const texel = this.diffuse.at(u, v);
      const scale = look.usesDiffuseAlpha && look.maps.diffuse?.premultiplied ? 1 / Math.max(texel[3], 0.004) : 1;
      for (let c = 0; c < 3; c++) color[c] *= texel[c] * scale;
      if (look.usesDiffuseAlpha) color[3] *= texel[3];
    }
    if (this.opacity) color[3] *= this.opacity.at(u, v)[look.usesOpacityAlpha ? 3 : 0];
  }

  /** Schlick's rational stand-in for `cosine ** shininess`, made steeper by squaring. It is several times quicker. */
  private highlight(cosine: number): number {
    const exponent = Math.max(this.shininess / 4, 1);
    const root = cosine > 0 ? cosine / (exponent - (exponent - 1) * cosine) : 0;
    return root * root * root * root;
  }

  /** Lights the painted colour. The normal is in view space, of unit length. */
  light(u: number, v: number, x: number, y: number, z: number): void {
    const { color, look, specular } = this;
    const towardsKey = x * KEY_X + y * KEY_Y + z * KEY_Z;
    const facing = Math.max(towardsKey, 0);
    const fill = Math.max(x * FILL_X + y * FILL_Y + z * FILL_Z, 0);
    const power =
      look.lighting === 'unlit' ? 1 : KEY_POWER * facing + FILL_POWER * fill + AMBIENT_POWER * (1 + 0.4 * y);
    const gloss = this.highlight((towardsKey + z) / HALFWAY_LENGTH) * facing;
    const glow = this.emissive?.at(u, v);
    for (let c = 0; c < 3; c++) {
      const emitted = TO_LINEAR[stepOf(look.emissive[c] * (glow ? glow[c] : 1))];
      color[c] = TO_SRGB[stepOf(Math.sqrt(TO_LINEAR[stepOf(color[c])] * power + specular[c] * gloss + emitted))];
    }
  }
}
