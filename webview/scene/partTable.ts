import { DataTexture, FloatType, RGBAFormat } from 'three';
import type { ModelPart, Vec3 } from '../../src/asset/model';
import { type Appearance, appearanceAt } from '../../src/mesh/draw/appearance';

export const TABLE_WIDTH = 2048;

const FLOATS_PER_PART = 16;
const STATE_OFFSET = 11;
const STATES = { hidden: -1, shown: 0, selected: 1 };

export type PartState = keyof typeof STATES;

/** Only the hue of Ka counts. Exporters write anything from 0 to 1 for its strength, and mean the same. */
function ambientTint({ ambient }: Appearance): Vec3 {
  const strongest = Math.max(...ambient);
  return strongest > 0 ? (ambient.map((value) => value / strongest) as Vec3) : [1, 1, 1];
}

/** A texture with sixteen numbers for each entry, for the vertex shader to look up. */
export function createTable(count: number): { values: Float32Array; texture: DataTexture } {
  const height = Math.max(1, Math.ceil((count * 4) / TABLE_WIDTH));
  const values = new Float32Array(TABLE_WIDTH * height * 4);
  return { values, texture: new DataTexture(values, TABLE_WIDTH, height, RGBAFormat, FloatType) };
}

/** Each part's colours and state, in a texture that the vertex shader reads. */
export class PartTable {
  readonly texture: DataTexture;
  private readonly values: Float32Array;

  constructor(private readonly parts: readonly ModelPart[]) {
    ({ values: this.values, texture: this.texture } = createTable(parts.length));
  }

  write(appearances: readonly Appearance[], stateOf: (part: number) => PartState): void {
    this.parts.forEach(({ material }, index) => {
      const look = appearanceAt(appearances, material);
      const { diffuse, opacity, specular, shininess, emissiveStrength = 1, lighting, pbr } = look;
      const gloss = pbr ? [pbr.metallic, pbr.roughness, 0, 0] : [...specular, shininess];
      const emissive = look.emissive.map((value) => value * emissiveStrength ** (1 / 2.2));
      const isLit = lighting === 'unlit' ? 0 : 1;
      const row = [...diffuse, opacity, ...gloss, ...emissive, 0, ...ambientTint(look), isLit];
      row[STATE_OFFSET] = STATES[stateOf(index)];
      this.values.set(row, index * FLOATS_PER_PART);
    });
    this.texture.needsUpdate = true;
  }
}
