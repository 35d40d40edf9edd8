import { basename, dirname, join } from 'pathe';
import type { OpenContext } from '../../asset/format';
import { withSource } from '../../io/fileSystem';
import { DESCRIPTOR_NAME, TAG_NAME, hasTerrainName } from '../terrain/names';
import { documentTypeAt } from './documentHead';
import { readXmlText } from './xml';

/**
 * The `AdvMapDesc` document beside a terrain file, known by its root element. Among several, one that names the
 * terrain wins, and among those the one that `map-tag.xdb` names, then `map.xdb`.
 */
export async function findMapDescriptor(
  terrainPath: string,
  { files }: Pick<OpenContext, 'files'>,
): Promise<string | undefined> {
  const folder = dirname(terrainPath);
  const names = (await files.list(folder).catch(() => []))
    .filter(({ name, type }) => type === 'file' && /\.xdb$/i.test(name))
    .map(({ name }) => name)
    .sort();
  const descriptors: string[] = [];
  for (const name of names)
    if ((await documentTypeAt(files, join(folder, name))) === 'AdvMapDesc') descriptors.push(name);
  const hasUsualName = hasTerrainName(terrainPath);
  if (descriptors.length === 1 && hasUsualName) return join(folder, descriptors[0]);

  const refersTo = async (document: string | undefined, name: string): Promise<boolean> => {
    const text = document && (await withSource(files, join(folder, document), readXmlText).catch(() => ''));
    const lowered = text?.toLowerCase() ?? '';
    return ['"', "'", '/'].some((before) => lowered.includes(before + name.toLowerCase()));
  };
  const tag = names.find((name) => name.toLowerCase() === TAG_NAME);
  let best = { name: '', score: -1 };
  for (const name of descriptors) {
    const namesTerrain = await refersTo(name, basename(terrainPath));
    const score =
      4 * Number(namesTerrain) + 2 * Number(await refersTo(tag, name)) + Number(name.toLowerCase() === DESCRIPTOR_NAME);
    if ((namesTerrain || hasUsualName) && score > best.score) best = { name, score };
  }
  return best.name ? join(folder, best.name) : undefined;
}
