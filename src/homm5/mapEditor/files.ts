// Reading and writing the files of a map that is edited.
import { basename, dirname, join } from 'pathe';
import { formatBytes } from '../../asset/description';
import { AssetError } from '../../asset/diagnostics';
import { digestOf } from '../../io/digest';
import { type FileSystem, readFile, throughLink, withSource, writeTogether } from '../../io/fileSystem';
import { isInside, routeBelow } from '../../io/paths';
import { readContainerFile } from '../container/read';
import { keepBackup } from '../mod/backup';
import { TAG_NAME } from '../terrain/names';
import { FLOORS } from '../terrain/terrain';
import { parseExactly } from '../xdb/splice';
import type { Documents, XdbNode } from '../xdb/documents';
import { findTerrain } from '../xdb/mapDescriptor';
import { child, MAX_XML_BYTES } from '../xdb/xml';
import type { MapFile, MapFiles } from './document';

/** By path, the SHA-256 of a file's content. A file that is missing has none. */
export type Digests = Partial<Record<string, string>>;

export function digestsOf(map: MapFiles): Digests {
  return Object.fromEntries(Object.values(map).map(({ path, bytes }) => [path, digestOf(bytes).sha256]));
}

export interface DiskState {
  digests: Digests;
  /** The files that something else has written. One that is missing holds nothing that could be lost. */
  changed: string[];
}

export async function diskStateOf(files: FileSystem, paths: readonly string[], known: Digests): Promise<DiskState> {
  const digests: Digests = {};
  for (const path of paths) if (await files.stat(path)) digests[path] = digestOf(await readFile(files, path)).sha256;
  return { digests, changed: Object.keys(digests).filter((path) => digests[path] !== known[path]) };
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

/**
 * Writes the files that differ from the disk, unless something else has changed one since it was `known`.
 * @param own The files as the editor last read or wrote them. Any other version that is replaced gets a backup.
 */
export async function saveMap(files: FileSystem, map: MapFiles, known: Digests, own = known): Promise<DiskState> {
  const wanted = digestsOf(map);
  const found = await diskStateOf(files, Object.keys(wanted), known);
  const differs = (path: string): boolean => found.digests[path] !== wanted[path];
  if (found.changed.some(differs)) return found;
  const outputs = Object.values(map).filter(({ path }) => differs(path));
  for (const { path } of outputs)
    if (found.digests[path] && found.digests[path] !== own[path])
      await keepBackup(files, path, await readFile(files, path));
  const linked = await throughLink(files, map.descriptor.path);
  await writeTogether(
    files,
    outputs.map((file) => (file === map.descriptor ? { ...file, path: linked } : file)),
  );
  return { digests: wanted, changed: [] };
}

/** A map is its folder, so all that is in it goes along. Only the descriptor may replace a file. Gives what is left out. */
export async function copyMap(files: FileSystem, map: MapFiles, target: string): Promise<string[]> {
  const [from, name] = [dirname(map.descriptor.path), basename(map.descriptor.path)];
  if (basename(target) !== name)
    throw new AssetError(
      `The map’s other files know its descriptor as ${name}. Keep that name, and choose a new folder.`,
    );
  const contents = new Map(Object.values(map).map(({ path, bytes }) => [path, bytes]));
  const [realRoot, leftOut]: [string, string[]] = [await files.realPath(from), []];
  const gather = async (folder: string): Promise<void> => {
    for (const { name: own, type, isLink } of await files.list(folder)) {
      const path = join(folder, own);
      if (contents.has(path)) continue;
      // The copy may be packed and shared, so a link must not pull in a file from elsewhere.
      if (type === 'file' && (!isLink || isInside(realRoot, await files.realPath(path))))
        contents.set(path, await readFile(files, path));
      else if (type === 'directory' && !isLink && !own.startsWith('.')) await gather(path);
      else leftOut.push(path);
    }
  };
  await gather(from);
  const outputs = [...contents].map(([path, bytes]) => ({
    path: join(dirname(target), path.slice(from.length)),
    bytes,
  }));
  for (const { path } of outputs) {
    if (path !== target && (await files.stat(path)))
      throw new AssetError(`The folder already has a ${basename(path)}. Choose a new folder for the map.`);
  }
  await writeTogether(files, outputs);
  return leftOut;
}
