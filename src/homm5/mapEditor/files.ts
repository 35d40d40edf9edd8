// Reading and writing the files of a map that is edited.
import { basename, dirname } from 'pathe';
import { formatBytes } from '../../asset/description';
import { AssetError } from '../../asset/diagnostics';
import { digestOf } from '../../io/digest';
import { type FileSystem, readFile, type StagedFile, throughLink, withSource } from '../../io/fileSystem';
import { routeBelow } from '../../io/paths';
import { readContainerFile } from '../container/read';
import { FLOORS } from '../terrain/terrain';
import { parseExactly } from '../xdb/splice';
import type { Documents, XdbNode } from '../xdb/documents';
import { findTerrain } from '../xdb/mapDescriptor';
import { child, MAX_XML_BYTES } from '../xdb/xml';
import type { MapFile, MapFiles } from './document';

export const TAG_NAME = 'map-tag.xdb';

/** By path, the SHA-256 of a file's content. A file that is missing has none. */
export type Digests = Partial<Record<string, string>>;

export function digestsOf(map: MapFiles): Digests {
  return Object.fromEntries(Object.values(map).map(({ path, bytes }) => [path, digestOf(bytes).sha256]));
}

export async function digestsOnDisk(files: FileSystem, paths: readonly string[]): Promise<Digests> {
  const digests: Digests = {};
  for (const path of paths) if (await files.stat(path)) digests[path] = digestOf(await readFile(files, path)).sha256;
  return digests;
}

export async function readDescriptor(files: FileSystem, path: string): Promise<Uint8Array> {
  if (((await files.stat(path))?.size ?? 0) <= MAX_XML_BYTES) return readFile(files, path);
  throw new AssetError(`The descriptor is over the limit of ${formatBytes(MAX_XML_BYTES)}.`, { file: path });
}

/** The terrains and the tag. An edit must not write where a stranger's descriptor points, so they lie in its folder. */
export async function readMapFiles(documents: Documents, map: XdbNode, descriptor: MapFile): Promise<MapFiles> {
  const { files, references } = documents.input;
  const [found, folder]: [MapFiles, string] = [{ descriptor }, dirname(descriptor.path)];
  for (const floor of FLOORS) {
    const path = await findTerrain(documents, map, floor);
    if (path === undefined || path === found.surface?.path) continue;
    if (routeBelow(folder, path) === undefined) {
      const cure = 'Copy it beside the descriptor, and name it there without a folder.';
      throw new AssetError(`The map’s terrain is ${path}, outside its folder. ${cure}`, { file: descriptor.path });
    }
    found[floor] = { path, bytes: await withSource(files, path, readContainerFile) };
  }
  if (!found.surface && !found.underground) {
    const { message = 'Its descriptor names none.', ...place } = documents.takeProblems().at(0) ?? {};
    throw new AssetError(`The map has no terrain to edit. ${message}`, place);
  }
  const path = await references.find(folder, TAG_NAME);
  const tag = path === undefined ? undefined : { path, bytes: await readFile(files, path) };
  const named = tag && child(parseExactly(tag.path, tag.bytes).root, 'AdvMapDesc')?.href?.split('#')[0];
  if (tag && named && basename(named).toLowerCase() === basename(descriptor.path).toLowerCase()) found.tag = tag;
  return found;
}

/** All are written in full before the first replaces its predecessor, so a full disk changes none. */
export async function writeTogether(
  files: FileSystem,
  outputs: readonly MapFile[],
  linkFollowed?: string,
): Promise<void> {
  const staged: StagedFile[] = [];
  try {
    for (const { path, bytes } of outputs)
      staged.push(await files.stage(path === linkFollowed ? await throughLink(files, path) : path, bytes));
    while (staged.length > 0) await staged.shift()?.commit();
  } finally {
    for (const file of staged) file.discard();
  }
}
