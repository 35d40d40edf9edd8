// What can be asked of `encodeTexture`. It imports no code, so option tables can read it at no cost.
import type { Size, TextureFormat } from '../asset/texture';

export const ROLES = ['color', 'cutout', 'normal', 'data', 'hdr'] as const;
export const RESIZES = ['none', 'power-of-two', 'whole-blocks'] as const;

export type Role = (typeof ROLES)[number];
export type Resize = (typeof RESIZES)[number];

export function isColour(role: Role): boolean {
  return role === 'color' || role === 'cutout';
}

export interface EncodeSettings {
  /** Without it, floats are `hdr`, other linear values `data`, and the rest `color`. */
  role?: Role;
  /** The format, or those that may be chosen. Without it, the role, `target` and `compress` decide. */
  format?: TextureFormat | readonly TextureFormat[] | null;
  target?: 'desktop' | 'mobile';
  compress?: boolean;
  quality?: 'default' | 'best';
  mips?: boolean;
  /** The chain stops before a mip whose shorter side is below it. */
  lastMipSide?: number;
  /** Of the longer side. */
  maxSize?: number | null;
  resize?: Resize;
  /** Takes the place of `maxSize` and `resize`. */
  size?: Size;
  /** Of colour and light, where alpha is opacity. */
  premultiply?: boolean;
  /** Of a normal map. */
  flipGreen?: boolean;
  /** From 0 to 1: the alpha above which a cutout is drawn. */
  alphaCutoff?: number;
  /** Alpha is not opacity, so the colour under alpha 0 counts like any other. */
  alphaIsData?: boolean;
}
