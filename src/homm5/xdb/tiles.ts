import type { Terrain, Tile } from '../terrain/terrain';
import type { ResolverInput } from '../resolver/resolver';
import { Documents } from './documents';
import { textureOf } from './materials';
import { child, childNumber, childText, vectorOf } from './xml';

export async function readTile(documents: Documents, href: string): Promise<Tile | undefined> {
  // The oldest terrains leave out the leading slash, and still mean the data root.
  const name = href.split('#')[0].replace(/^[\\/]?/, '/');
  const file = name === '/' ? undefined : await documents.find(name, 'tile document');
  const node = file && (await documents.load(file));
  if (node?.element.name !== 'AdvMapTile') return undefined;
  const color = child(node.element, 'MinimapColor');
  return {
    documentPath: node.file.path,
    type: childText(node.element, 'Type'),
    priority: child(node.element, 'Priority') && childNumber(node.element, 'Priority'),
    minimapColor: color && vectorOf(color),
    texturePath: (await textureOf(documents, node))?.path ?? undefined,
  };
}

export async function fillTiles(documents: Documents, { layers }: Pick<Terrain, 'layers'>): Promise<void> {
  for (const layer of layers) layer.tile = await readTile(documents, layer.path);
}

/** Fills in each layer's `tile` where its document is found, and warns of the rest. */
export async function resolveTiles(terrain: Terrain, input: ResolverInput): Promise<void> {
  if (terrain.layers.length === 0) return;
  const documents = await Documents.for(input);
  await fillTiles(documents, terrain);
  documents.reportProblems();
}
