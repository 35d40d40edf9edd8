import { documentKey } from '../ground/rules';
import { insertElements, removeElement, spliced } from '../xdb/splice';
import { child, childItems, type XmlElement } from '../xdb/xml';

/**
 * The descriptor's text, with `tiles` in step with the layers.
 * @param used The tiles of both floors.
 * @param dropped Tiles that lost a layer. Other entries that no floor uses are not ours to remove.
 */
export function withTileList(
  text: string,
  map: XmlElement,
  used: readonly string[],
  dropped: readonly string[],
): string {
  const [list, items] = [child(map, 'tiles'), childItems(map, 'tiles')];
  const missing = new Map(used.map((path) => [documentKey(path), path]));
  const unused = new Set(dropped.map(documentKey).filter((key) => !missing.has(key)));
  for (const { href = '' } of items) missing.delete(documentKey(href));
  const added = [...missing.values()].map((path) => ({
    href: `${path.split('#')[0].replace(/^\/?/, '/')}#xpointer(/AdvMapTile)`,
  }));

  const splices = items
    .filter(({ href = '' }) => unused.has(documentKey(href)))
    .map((item) => removeElement(text, item));
  if (added.length > 0 && list)
    splices.push(
      insertElements(
        text,
        list,
        added.map((item) => ['Item', item]),
      ),
    );
  else if (added.length > 0)
    splices.push(insertElements(text, map, [['tiles', added]], child(map, 'GroundTerrainFileName')));
  return spliced(text, splices);
}
