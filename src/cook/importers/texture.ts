import { AssetError, type Diagnostic } from '../../asset/diagnostics';
import { isBlockFormat, type Texture, type TextureFormat } from '../../asset/texture';
import { cubeOf } from '../../texture/cube';
import { encodeTexture } from '../../texture/encode';
import type { EncodeSettings } from '../../texture/settings';
import type { CookOptions, FoundRole } from '../importer';
import { CONTAINERS, OPTION_NAMES } from '../options';
import { BuiltInImporter, type TransformContext, type Transformed } from './builtIn';
import { findCubeFaces } from './cubeFaces';
import { findRole } from './roles';

function cubeAround(source: Texture, { path, dependencies, decode, diagnostics }: TransformContext<Texture>): Texture {
  const faces = findCubeFaces(path, dependencies.find);
  if (!faces) {
    const message = 'It is cooked as one image, since its name does not end in a cube’s face, such as _px or _right.';
    diagnostics.push({ severity: 'warning', message });
    return source;
  }
  const missing = faces.filter(({ file }) => !file).map(({ name }) => name);
  if (missing.length > 0) throw new AssetError(`The cube map lacks ${missing.join(', ')}.`);
  return cubeOf(faces.map(({ file }) => (file === path ? source : decode(file!))));
}

export function encodeSettingsOf(options: CookOptions, role: FoundRole): EncodeSettings {
  return Object.assign({}, options, { role: role.name, alphaIsData: role.alphaIsData ?? options.alphaIsData });
}

/** All between a reader and a writer: the role is found, unless the options give it, and the mips are encoded for it. */
export function cookTexture(
  source: Texture,
  path: string,
  options: CookOptions,
  diagnostics: Diagnostic[],
): Transformed<Texture> {
  const role =
    options.role === 'auto'
      ? findRole(source, path, options.slot)
      : { name: options.role, reason: 'an option sets it' };
  if (options.role === 'auto' && options.slot === 'diffuse-and-data') {
    const message =
      'It is both a colour map and a bump or data map, and is cooked as colour. Give the other use a copy.';
    diagnostics.push({ severity: 'warning', message });
  }
  const settings = encodeSettingsOf(options, role);
  // A source's own blocks are kept, but only where the container has a place for them.
  const held: readonly TextureFormat[] | undefined = CONTAINERS.get(options.container)?.pixelFormats;
  if (isBlockFormat(source.pixelFormat) && !held?.some((one) => one === source.pixelFormat)) settings.format ??= held;
  const { texture, format, quality, diagnostics: losses } = encodeTexture(source, settings);
  diagnostics.push(...losses);
  const { width, height, surfaces } = texture;
  return { asset: texture, meta: { format, width, height, mipCount: surfaces[0].length }, quality, role };
}

export const textureImporter = new BuiltInImporter({
  id: 'helio.texture',
  version: 6,
  kind: 'texture',
  options: OPTION_NAMES.filter((name) => name !== 'creaseAngle'),
  outputFor: ({ container }) => CONTAINERS.get(container),

  transform(read, context) {
    const { path, options, diagnostics } = context;
    return cookTexture(options.cube && !read.isCube ? cubeAround(read, context) : read, path, options, diagnostics);
  },
});
