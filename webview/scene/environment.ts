// Image-based light: a picture of the surroundings, blurred once for each of several roughnesses. It is painted here
// from a few soft lamps and a sky, in view space, so that it turns with the camera.
import { Data3DTexture, DataUtils, HalfFloatType, LinearFilter, MathUtils, RepeatWrapping, Vector3 } from 'three';
import type { Vec3 } from '../../src/asset/model';
import { FILL_DIRECTION, KEY_DIRECTION, KEY_POWER } from '../../src/mesh/draw/studio';

/** From a mirror to fully rough, which is also the diffuse light. */
export const ROUGHNESS_LEVELS = 6;
const [WIDTH, HEIGHT] = [96, 48];

interface Light {
  label: string;
  /** Of the one sharp light, which gives the highlights. */
  keyPower: number;
  /** Linear, as the lamps' colours are. */
  ground: Vec3;
  sky: Vec3;
  /** `radius` is in radians. */
  lamps: { direction: Vec3; radius: number; color: Vec3 }[];
}

export const LIGHTS = {
  studio: {
    label: 'Studio',
    keyPower: KEY_POWER * 0.72,
    ground: [0.11, 0.105, 0.1],
    sky: [0.26, 0.27, 0.3],
    lamps: [
      { direction: KEY_DIRECTION, radius: 0.36, color: [1.9, 1.8, 1.65] },
      { direction: FILL_DIRECTION, radius: 0.4, color: [1.2, 1.3, 1.45] },
      { direction: [0.7, 0.45, -0.55], radius: 0.3, color: [5, 5, 5.4] },
      { direction: [-0.85, 0.15, -0.5], radius: 0.25, color: [4.4, 4.2, 4] },
    ],
  },
  soft: { label: 'Overcast', keyPower: 0.12, ground: [0.45, 0.44, 0.42], sky: [1.2, 1.22, 1.25], lamps: [] },
  sun: { label: 'Sunny', keyPower: 1.15, ground: [0.12, 0.1, 0.06], sky: [0.2, 0.32, 0.55], lamps: [] },
} satisfies Record<string, Light>;

export type LightName = keyof typeof LIGHTS;

/** Rows run from straight down to straight up. */
function paintLevel({ ground, sky, lamps }: Light, roughness: number, texels: Uint16Array): void {
  const blur = Math.min(0.06 + 2.2 * roughness ** 2, 1.5);
  const discs = lamps.map(({ direction, radius, color }) => {
    const [outer, inner] = [Math.cos(radius + blur), Math.cos(Math.max(0, radius - blur))];
    // A blurred lamp is as much dimmer as it is larger.
    const dimming = (1 - Math.cos(radius)) / (1 - (outer + inner) / 2);
    return {
      toward: new Vector3(...direction).normalize(),
      outer,
      inner,
      color: new Vector3(...color).multiplyScalar(dimming),
    };
  });
  const columns = Array.from({ length: WIDTH }, (_, column) => ((column + 0.5) / WIDTH - 0.5) * 2 * Math.PI);
  const [sines, cosines] = [columns.map(Math.sin), columns.map(Math.cos)];
  // Plain numbers: this runs once, before the first picture, and so mostly before it is optimised.
  for (let row = 0, at = 0; row < HEIGHT; row++) {
    const elevation = ((row + 0.5) / HEIGHT - 0.5) * Math.PI;
    const [up, out] = [Math.sin(elevation), Math.cos(elevation)];
    const back = new Vector3(...ground).lerp(new Vector3(...sky), MathUtils.smoothstep(elevation, -blur, blur));
    const reaching = discs.filter(({ toward, outer }) => Math.cos(elevation - Math.asin(toward.y)) > outer);
    for (let column = 0; column < WIDTH; column++, at += 4) {
      let { x: red, y: green, z: blue } = back;
      for (let disc = 0; disc < reaching.length; disc++) {
        const { toward, outer, inner, color } = reaching[disc];
        const cosine = up * toward.y + out * (sines[column] * toward.x + cosines[column] * toward.z);
        if (cosine <= outer) continue;
        const share = MathUtils.smoothstep(cosine, outer, inner);
        red += share * color.x;
        green += share * color.y;
        blue += share * color.z;
      }
      texels[at] = DataUtils.toHalfFloat(red);
      texels[at + 1] = DataUtils.toHalfFloat(green);
      texels[at + 2] = DataUtils.toHalfFloat(blue);
    }
  }
}

const painted = new Map<LightName, Data3DTexture>();

export function environmentOf(name: LightName): Data3DTexture {
  const known = painted.get(name);
  if (known) return known;
  const size = WIDTH * HEIGHT * 4;
  const texels = new Uint16Array(size * ROUGHNESS_LEVELS);
  for (let level = 0; level < ROUGHNESS_LEVELS; level++)
    paintLevel(LIGHTS[name], level / (ROUGHNESS_LEVELS - 1), texels.subarray(level * size));
  const texture = new Data3DTexture(texels, WIDTH, HEIGHT, ROUGHNESS_LEVELS);
  Object.assign(texture, {
    type: HalfFloatType,
    minFilter: LinearFilter,
    magFilter: LinearFilter,
    wrapS: RepeatWrapping,
    needsUpdate: true,
  });
  painted.set(name, texture);
  return texture;
}
