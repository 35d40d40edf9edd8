// What the writers of .htex, DDS and KTX2 have in common. They are given a texture that `encodeTexture` made.
import { AssetError } from '../../asset/diagnostics';
import type { Surface, Texture, TextureFormat } from '../../asset/texture';
import { formatLabel, storedFormatOf } from '../../texture/codecs';
import { floatToHalf } from '../../texture/half';

export function writableFormat(texture: Texture, container: string, held: readonly TextureFormat[]): TextureFormat {
  const format = storedFormatOf(texture);
  if (held.includes(format)) return format;
  throw new AssetError(
    `A ${container} file cannot hold ${formatLabel(format)}. Choose another format, or the container ktx2.`,
  );
}

/** A surface as a GPU takes it. */
export function storedBytes(format: TextureFormat, { data }: Surface): Uint8Array {
  if (data instanceof Uint8Array) return data;
  const words = new Uint16Array(format === 'r16' ? data.length / 4 : data.length);
  for (let at = 0; at < words.length; at++) words[at] = format === 'r16' ? data[4 * at] : floatToHalf(data[at]);
  return new Uint8Array(words.buffer);
}
