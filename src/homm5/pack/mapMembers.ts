// Decides which files of a folder go into a map archive, and under which names.
import { basename, join, relative } from 'pathe';
import { hasArchiveName } from '../../formats/zip/archiveNames';
import { countOf } from '../../asset/description';
import { AssetError, type Diagnostic } from '../../asset/diagnostics';
import { claimsName } from '../../asset/format';
import { isPlaneFile, isPlaneFolder } from '../terrain/planeFolder';
import { diskNow, readOnDisk } from '../../io/disk';
import { isInside } from '../../io/references';
import { decodeText } from '../../io/text';
import { BACKUP_EXTENSION } from '../planes/backup';
import { type MapMode, modeOfFolder } from '../planes/names';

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

const MAX_NAMED_STRAYS = 100;
/** The routes from the packed folder to the map's own folder, and to those on the way. */
const MAP_OR_ABOVE = /^(maps(\/(singlemissions|multiplayer)(\/[^/]+)?)?)?$/i;

const isLeftover = (name: string): boolean => claimsName({ endings: [BACKUP_EXTENSION, '~', '.orig', '.tmp'] }, name);
const isClutter = (name: string): boolean =>
  /^(\..*|cvs|thumbs\.db|desktop\.ini)$/i.test(name) || isLeftover(name) || hasArchiveName(name);

function filesIn(root: string, output: string, diagnostics: Diagnostic[]): Member[] {
  const realRoot = diskNow.realPath(root);
  const walk = (folder: string): Member[] => {
    const entries = diskNow.list(folder).sort((a, b) => (a.name < b.name ? -1 : 1));
    const hasPlanes = isPlaneFolder((wanted) => entries.some(({ name }) => name === wanted));
    // A folder for planes alone goes as a whole, with whatever a paint program saved there.
    if (hasPlanes && !MAP_OR_ABOVE.test(relative(root, folder))) return [];
    return entries.flatMap(({ name, type, isLink }) => {
      const path = join(folder, name);
      if (isClutter(name) || (hasPlanes && isPlaneFile(name)) || path === output || type === 'other') return [];
      // An archive is for sharing, so a link must not pull in a file from elsewhere on the machine.
      if (isLink && (type === 'directory' || !isInside(realRoot, diskNow.realPath(path)))) {
        diagnostics.push({
          severity: 'warning',
          file: path,
          message: 'This link is left out. Copy what it leads to into the map’s folder.',
        });
        return [];
      }
      if (type === 'directory') return walk(path);
      const stat = diskNow.stat(path);
      return stat ? [{ name: relative(root, path), path, size: stat.size, modifiedMs: stat.modifiedMs }] : [];
    });
  };
  return walk(root);
}

function strayWarnings(members: Member[], mapFolders: string[]): Diagnostic[] {
  const prefixes = mapFolders.map((folder) => `${folder.toLowerCase()}/`);
  const strays = members.filter(({ name }) => !prefixes.some((prefix) => name.toLowerCase().startsWith(prefix)));
  const messages = strays
    .slice(0, MAX_NAMED_STRAYS)
    .map(({ name }) => `${name} lies outside the map’s own folder, so it overrides that file in the whole game.`);
  if (strays.length > MAX_NAMED_STRAYS)
    messages.push(`So do ${countOf(strays.length - MAX_NAMED_STRAYS, 'more file')}.`);
  return messages.map((message) => ({ severity: 'warning', message }));
}

/** A document that names a file of the map by its old place would lose it, or get the game's own copy. */
function movedReferenceWarnings(files: Member[], mapFolder: string): Diagnostic[] {
  const ownNames = new Set(files.map(({ name }) => name.toLowerCase()));
  return files
    .filter(({ name }) => /\.xdb$/i.test(name))
    .flatMap(({ path }) => {
      const references = decodeText(readOnDisk(path)).matchAll(/href="\/(Maps\/[^/"]+\/[^/"]+)\/([^"#]+)/gi);
      const moved = [...references].find(
        ([, folder, name]) => folder.toLowerCase() !== mapFolder.toLowerCase() && ownNames.has(name.toLowerCase()),
      );
      if (!moved) return [];
      const message = `It refers to /${moved[1]}/${moved[2]}, but that file is packed under /${mapFolder}. Make the reference relative.`;
      return [{ severity: 'warning', file: path, message } as const];
    });
}

/** `folder` is either a map's own folder, or a data root with a map under `Maps/`. */
export function planMembers(folder: string, output: string, mode: MapMode | undefined): MemberPlan {
  if (diskNow.stat(folder)?.type !== 'directory') throw new AssetError('There is no such folder.', { file: folder });
  const diagnostics: Diagnostic[] = [];
  const files = filesIn(folder, output, diagnostics);
  if (!files.some(({ name }) => /(^|\/)map-tag\.xdb$/i.test(name))) {
    diagnostics.push({
      severity: 'warning',
      file: folder,
      message: 'There is no map-tag.xdb, which points to the descriptor in maps that the game’s editor saves.',
    });
  }

  if (files.some(({ name }) => /^groundterrain\.bin$/i.test(name))) {
    const mapFolder = `Maps/${mode ?? modeOfFolder(folder) ?? 'SingleMissions'}/${basename(folder)}`;
    const members = files.map((file) => ({ ...file, name: `${mapFolder}/${file.name}` }));
    return {
      members,
      mapFolders: [mapFolder],
      diagnostics: [...diagnostics, ...movedReferenceWarnings(files, mapFolder)],
    };
  }

  const mapFolders = files.flatMap(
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
  return { members: files, mapFolders, diagnostics: [...diagnostics, ...strayWarnings(files, mapFolders)] };
}
