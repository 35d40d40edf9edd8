// Decides which files of a folder go into a map archive, and under which names.
import { basename, dirname, join, relative } from 'pathe';
import { hasArchiveName } from '../../formats/zip/archiveNames';
import { countOf } from '../../asset/description';
import { AssetError, type Diagnostic } from '../../asset/diagnostics';
import { subfolders } from '../resolver/dataRoots';
import { hasTerrainName, PLANE_FILES, terrainFormat } from '../terrain/format';
import { type DirectoryEntry, type FileSystem, readFile } from '../../io/fileSystem';
import { isInside } from '../../io/references';
import { decodeText } from '../../io/text';
import { type MapMode, modeOfFolder } from './modes';

export interface Member {
  /** From the game's data root. */
  name: string;
  path: string;
  size: number;
  modifiedMs: number;
}

export interface MemberPlan {
  members: Member[];
  /** Such as `Maps/Multiplayer/Duel`. */
  mapFolders: string[];
  diagnostics: Diagnostic[];
}

const MAX_NAMED_OUTSIDE = 100;
/** The routes from the packed folder to the map's own folder, and to those on the way. */
const MAP_OR_ABOVE = /^(maps(\/(singlemissions|multiplayer)(\/[^/]+)?)?)?$/i;

const isClutter = (name: string): boolean =>
  /^(\..*|cvs|thumbs\.db|desktop\.ini)$|(\.bak|~|\.orig|\.tmp)$/i.test(name) || hasArchiveName(name);

const hasPlanes = (entries: DirectoryEntry[]): boolean =>
  [PLANE_FILES.manifest, PLANE_FILES.original].every((wanted) => entries.some(({ name }) => name === wanted));

async function filesIn(files: FileSystem, root: string, output: string, diagnostics: Diagnostic[]): Promise<Member[]> {
  const realRoot = await files.realPath(root);
  const members: Member[] = [];
  const walk = async (folder: string): Promise<void> => {
    const entries = (await files.list(folder)).sort((a, b) => (a.name < b.name ? -1 : 1));
    const isPlaneFolder = hasPlanes(entries);
    // A folder for planes alone goes as a whole, with whatever a paint program saved there.
    if (isPlaneFolder && !MAP_OR_ABOVE.test(relative(root, folder))) return;
    for (const { name, type, isLink } of entries) {
      const path = join(folder, name);
      if (
        isClutter(name) ||
        terrainFormat.isWorkingFile?.(name, () => isPlaneFolder) ||
        path === output ||
        type === 'other'
      )
        continue;
      // An archive is for sharing, so a link must not pull in a file from elsewhere on the machine.
      if (isLink && (type === 'directory' || !isInside(realRoot, await files.realPath(path)))) {
        const message = 'This link is left out. Copy what it leads to into the map’s folder.';
        diagnostics.push({ severity: 'warning', file: path, message });
      } else if (type === 'directory') await walk(path);
      else members.push({ name: relative(root, path), path, ...(await files.stat(path))! });
    }
  };
  await walk(root);
  return members;
}

function outsideWarnings(members: Member[], mapFolders: string[]): Diagnostic[] {
  const prefixes = mapFolders.map((folder) => `${folder.toLowerCase()}/`);
  const outside = members.filter(({ name }) => !prefixes.some((prefix) => name.toLowerCase().startsWith(prefix)));
  const messages = outside
    .slice(0, MAX_NAMED_OUTSIDE)
    .map(({ name }) => `${name} lies outside the map’s own folder, so it overrides that file in the whole game.`);
  if (outside.length > MAX_NAMED_OUTSIDE)
    messages.push(`So do ${countOf(outside.length - MAX_NAMED_OUTSIDE, 'more file')}.`);
  return messages.map((message) => ({ severity: 'warning', message }));
}

/** A document that names a file of the map by its old place would lose it, or get the game's own copy. */
async function movedReferenceWarnings(files: FileSystem, found: Member[], mapFolder: string): Promise<Diagnostic[]> {
  const ownNames = new Set(found.map(({ name }) => name.toLowerCase()));
  const warnings: Diagnostic[] = [];
  for (const { path } of found.filter(({ name }) => /\.xdb$/i.test(name))) {
    const references = decodeText(await readFile(files, path)).matchAll(/href="\/(Maps\/[^/"]+\/[^/"]+)\/([^"#]+)/gi);
    const moved = [...references].find(
      ([, folder, name]) => folder.toLowerCase() !== mapFolder.toLowerCase() && ownNames.has(name.toLowerCase()),
    );
    if (!moved) continue;
    const message = `It refers to /${moved[1]}/${moved[2]}, but that file is packed under /${mapFolder}. Make the reference relative.`;
    warnings.push({ severity: 'warning', file: path, message });
  }
  return warnings;
}

/** `folder` is either a map's own folder, or a data root with a map under `Maps/`. */
export async function planMembers(
  files: FileSystem,
  folder: string,
  output: string,
  mode?: MapMode,
): Promise<MemberPlan> {
  if ((await files.stat(folder))?.type !== 'directory')
    throw new AssetError('There is no such folder.', { file: folder });
  const diagnostics: Diagnostic[] = [];
  const found = await filesIn(files, folder, output, diagnostics);
  if (!found.some(({ name }) => /(^|\/)map-tag\.xdb$/i.test(name))) {
    const message = 'There is no map-tag.xdb, which points to the descriptor in maps that the game’s editor saves.';
    diagnostics.push({ severity: 'warning', file: folder, message });
  }

  if (found.some(({ name }) => !name.includes('/') && hasTerrainName(name, 'surface'))) {
    const mapFolder = `Maps/${mode ?? modeOfFolder(folder) ?? 'SingleMissions'}/${basename(folder)}`;
    const members = found.map((file) => ({ ...file, name: `${mapFolder}/${file.name}` }));
    diagnostics.push(...(await movedReferenceWarnings(files, found, mapFolder)));
    return { members, mapFolders: [mapFolder], diagnostics };
  }

  const mapFolders = found.flatMap(
    ({ name }) => /^(maps\/(?:singlemissions|multiplayer)\/[^/]+)\/groundterrain\.bin$/i.exec(name)?.[1] ?? [],
  );
  if (mapFolders.length === 0) {
    const message =
      'The folder holds no map: there is no GroundTerrain.bin in it, nor in Maps/SingleMissions/<name> or Maps/Multiplayer/<name> below it.';
    throw new AssetError(message, { file: folder });
  }
  if (mode !== undefined && mapFolders.some((mapFolder) => modeOfFolder(mapFolder) !== mode)) {
    throw new AssetError(
      `A data root is packed as it is laid out. To move ${mapFolders[0]} under Maps/${mode}, pack that folder itself.`,
    );
  }
  return { members: found, mapFolders, diagnostics: [...diagnostics, ...outsideWarnings(found, mapFolders)] };
}

export interface DataRoot {
  path: string;
  /** Its folders beside `Maps`, which may hold what the map needs. */
  otherFolders: string[];
}

/** The root that a folder lies in as `Maps/<mode>/<name>`, as it does when its archive was extracted. */
export async function dataRootOf(mapFolder: string, { files }: { files: FileSystem }): Promise<DataRoot | undefined> {
  const maps = dirname(dirname(mapFolder));
  if (modeOfFolder(mapFolder) === undefined || !/^maps$/i.test(basename(maps))) return undefined;
  const root: DataRoot = { path: dirname(maps), otherFolders: [] };
  for (const name of (await subfolders(files, root.path)).sort()) {
    const entries = await files.list(join(root.path, name));
    if (!/^(\.|maps$)/i.test(name) && !hasPlanes(entries)) root.otherFolders.push(name);
  }
  return root;
}
