import { encodeTexture } from '../../texture/encode';
import { BuiltInImporter } from './builtIn';

export const textureImporter = new BuiltInImporter({
  id: 'helio.texture',
  version: 5,
  kind: 'texture',
  options: ['target', 'compress', 'quality', 'mips', 'colorSpace', 'normalMap'],

  transform(source, options, diagnostics) {
    const role = options.normalMap ? 'normal' : options.colorSpace === 'linear' ? 'data' : 'color';
    const { texture, format, quality, diagnostics: losses } = encodeTexture(source, { ...options, role });
    diagnostics.push(...losses);
    const { width, height, surfaces } = texture;
    return { asset: texture, meta: { format, width, height, mipCount: surfaces[0].length }, quality };
  },
});
