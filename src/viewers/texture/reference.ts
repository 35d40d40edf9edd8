// The texture that a picture is compared with.
import { basename } from 'pathe';
import { AssetError, toDiagnostic } from '../../asset/diagnostics';
import type { Environment } from '../../asset/format';
import type { Texture } from '../../asset/texture';
import { expectKind, type Opened } from '../../catalog/open';
import { stateText } from '../../cook/status';
import type { FileSystem } from '../../io/fileSystem';
import { type Against, levelSize, type ReferenceInfo, type Size, type ValueFormat } from './messages';
import { mipChain } from '../../texture/mips';
import { toRgba8 } from '../../texture/pixels';
import { Plane, planesOf } from './plane';

export interface ReferenceContext extends Environment {
  open(path: string): Promise<Opened>;
}

export function valueFormatOf({ pixelFormat, channels, maxValue, isInkBitmap }: ValueFormat): ValueFormat {
  return { pixelFormat, channels, maxValue, isInkBitmap };
}

export class Reference {
  private readonly planes: Plane[][];

  constructor(
    private readonly texture: Texture,
    private readonly picture: Texture,
    private readonly label: Pick<ReferenceInfo, 'name' | 'caution'>,
    /** Set when the picture was cooked from it. */
    private readonly cookedAs?: { normalMap?: boolean },
  ) {
    this.planes = planesOf(texture).map((mips) => [...mips]);
  }

  /** Cooking is free to change the colour of a transparent pixel, so that is no damage. */
  get skipsHidden(): boolean {
    return this.cookedAs !== undefined && !this.picture.linear;
  }

  get info(): ReferenceInfo {
    const { texture, picture, label } = this;
    const mips = picture.surfaces[0].map((_, mip): Size => levelSize(texture, mip));
    const stretched = `${label.name} is ${texture.width} × ${texture.height}, and is stretched to fit.`;
    const isSameSize = texture.width === picture.width && texture.height === picture.height;
    return { ...valueFormatOf(texture), name: label.name, mips, caution: isSameSize ? label.caution : stretched };
  }

  /** A mip that the reference lacks is made as cooking makes it. */
  plane(pictureFace: number, mip: number): Plane {
    const face = Math.min(pictureFace, this.planes.length - 1);
    const planes = this.planes[face];
    if (mip >= planes.length) {
      const { linear } = this.picture;
      const format = { ...this.texture, pixelFormat: 'rgba8', maxValue: 255, linear } as const;
      const chain = mipChain(toRgba8(this.texture, face), { linear, normalMap: this.cookedAs?.normalMap });
      while (planes.length <= Math.max(mip, chain.length - 1)) {
        planes.push(new Plane(format, chain[Math.min(planes.length, chain.length - 1)]));
      }
    }
    return planes[mip];
  }
}

async function openTexture(path: string, context: ReferenceContext): Promise<Texture> {
  const opened = await context.open(path);
  try {
    return expectKind(opened, 'texture');
  } catch (error) {
    throw new AssetError(`${basename(path)} cannot be compared. ${toDiagnostic(error).message}`);
  }
}

/** Game engines keep `.meta` files of their own beside their textures. */
export async function isCooked(path: string, files: FileSystem): Promise<boolean> {
  if (!(await files.stat(`${path}.meta`))) return false;
  return (await import('../../cook/meta')).readMeta(`${path}.meta`).meta !== undefined;
}

/** Adds the files that it looks at to `dependencies`. Throws an AssetError when there is nothing to compare with. */
export async function openReference(
  against: Exclude<Against, { kind: 'previous' }>,
  { path, picture }: { path: string; picture: Texture },
  context: ReferenceContext,
  dependencies: string[],
): Promise<Reference> {
  if (against.kind === 'file') {
    dependencies.push(against.path);
    return new Reference(await openTexture(against.path, context), picture, { name: basename(against.path) });
  }
  dependencies.push(`${path}.meta`);
  const { cookStateOf } = await import('../../cook/stateOfFile');
  const state = await cookStateOf(path, context);
  if (state?.source === undefined || state.source === path) {
    throw new AssetError(
      'No source is recorded for this texture, or the source is gone. Choose a file to compare with.',
    );
  }
  dependencies.push(state.source);
  const source = await openTexture(state.source, context);
  const isInStep = state.state === 'fresh' || state.state === 'checking';
  const label = { name: basename(state.source), caution: isInStep ? undefined : `${stateText(state)}.` };
  // Cooking sees 8 bits of each value, so the damage is measured from those.
  const cooked: Texture = {
    ...source,
    pixelFormat: 'rgba8',
    maxValue: 255,
    isInkBitmap: false,
    surfaces: [[toRgba8(source)]],
  };
  return new Reference(cooked, picture, label, state.options ?? {});
}
