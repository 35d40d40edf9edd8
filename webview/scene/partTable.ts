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

/** Each part's colours and state, in a texture that the vertex shader reads. */
export class PartTable {
  readonly texture: DataTexture;
  private readonly values: Float32Array;

  constructor(private readonly parts: readonly ModelPart[]) {
    const height = Math.max(1, Math.ceil((parts.length * 4) / TABLE_WIDTH));
    this.values = new Float32Array(TABLE_WIDTH * height * 4);
    this.texture = new DataTexture(this.values, TABLE_WIDTH, height, RGBAFormat, FloatType);
  }

  write(appearances: readonly Appearance[], stateOf: (part: number) => PartState): void {
    this.parts.forEach(({ material }, index) => {
      const look = appearanceAt(appearances, material);
      const { diffuse, opacity, specular, shininess, emissive, lighting } = look;
      const isLit = lighting === 'unlit' ? 0 : 1;
      const row = [...diffuse, opacity, ...specular, shininess, ...emissive, 0, ...ambientTint(look), isLit];
      row[STATE_OFFSET] = STATES[stateOf(index)];
      this.values.set(row, index * FLOATS_PER_PART);
    });
    this.texture.needsUpdate = true;
  }
}
