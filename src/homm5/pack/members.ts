// Lays folders out as the game expects them in an archive, and warns of what the game would take amiss.
import { basename, dirname, join } from 'pathe';
import { countOf } from '../../asset/description';
import { AssetError, type Diagnostic } from '../../asset/diagnostics';
import { leftoverKind } from '../../formats/zip/storedNames';
import { type FileSystem, readFile } from '../../io/fileSystem';
import { foldName } from '../../io/folderListing';
import { decodeText } from '../../io/text';
import { findRootsBelow, rootEvidence } from '../resolver/dataRoots';
import { hasTerrainName, PLANE_FILES } from '../terrain/names';
import { filesToPack, type PackedFile } from './folderFiles';
import { isMapArchive, type MapMode, modeOfFolder } from './modes';
import { hasDocumentName } from '../xdb/documentName';

export interface PackRequest {
  /** Data roots or maps' own folders. Where two hold one path, the first wins. */
  folders: string[];
  output: string;
  /** Where a map's own folder goes in the archive. By default its place says, else it is a single mission. */
  mode?: MapMode;
}

export interface Layout {
  members: PackedFile[];
  /** Such as `Maps/Multiplayer/Duel`. */
  mapFolders: string[];
  diagnostics: Diagnostic[];
}

export interface DataRoot {
  path: string;
  /** What it holds beside the map, which the map may need. */
  others: string[];
}

/** The root that a folder lies in as `Maps/<mode>/<name>`, as it does when its archive was extracted. */
export async function dataRootOf(mapFolder: string, { files }: { files: FileSystem }): Promise<DataRoot | undefined> {
  const steps = mapFolder.split('/').slice(-3);
  if (!/^maps$/i.test(steps[0])) return undefined;
  const root: DataRoot = { path: dirname(dirname(dirname(mapFolder))), others: [] };
  for (const [depth, step] of steps.entries()) {
    for (const { name, type } of await files.list(join(root.path, ...steps.slice(0, depth)))) {
      const route = join(...steps.slice(0, depth), name);
      if (foldName(name) === foldName(step) || leftoverKind(name)) continue;
      const hasPlanes = type === 'directory' && (await files.stat(join(root.path, route, PLANE_FILES.original)));
      if (!hasPlanes || (await filesToPack(files, join(root.path, route), '', [])).length > 0) root.others.push(route);
    }
  }
  return root;
}

/** A document that names a file of the map by its old place would lose it, or get the game's own copy. */
async function movedReferenceWarnings(
  files: FileSystem,
  found: PackedFile[],
  mapFolder: string,
): Promise<Diagnostic[]> {
  const ownNames = new Set(found.map(({ name }) => name.toLowerCase()));
  const warnings: Diagnostic[] = [];
  for (const { path } of found.filter(({ name }) => hasDocumentName(name))) {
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

const mapFoldersIn = (members: PackedFile[]): string[] =>
  members.flatMap(({ name }) => (hasTerrainName(name, 'surface') ? dirname(name) : []));

async function membersOf(
  files: FileSystem,
  folder: string,
  request: PackRequest,
  diagnostics: Diagnostic[],
): Promise<PackedFile[]> {
  const { output, mode } = request;
  const found = await filesToPack(files, folder, output, diagnostics);
  const ownTerrain = found.find(({ name }) => !name.includes('/') && hasTerrainName(name, 'surface'));
  // A terrain whose name was noted lay at the top of its archive, and goes back there.
  if (ownTerrain && (!ownTerrain.storedName || mode)) {
    const mapFolder = `Maps/${mode ?? modeOfFolder(folder) ?? 'SingleMissions'}/${basename(folder)}`;
    diagnostics.push(...(await movedReferenceWarnings(files, found, mapFolder)));
    const root = await dataRootOf(folder, { files });
    if (root?.others.length) {
      const message = `Only the map’s folder is packed. Pack this one to include ${root.others.join(', ')} too.`;
      diagnostics.push({ severity: 'warning', file: root.path, message });
    }
    return found.map(({ name, path }) => ({ name: `${mapFolder}/${name}`, path }));
  }

  const mapFolders = mapFoldersIn(found);
  const elsewhere = mode && mapFolders.find((mapFolder) => modeOfFolder(mapFolder) !== mode);
  if (elsewhere)
    throw new AssetError(
      `A data root is packed as it is laid out. To move ${elsewhere} under Maps/${mode}, pack that folder itself.`,
    );
  if (ownTerrain || (await rootEvidence(files, folder))) return found;
  if (isMapArchive(output) && mapFolders.length === 0 && !found.some(({ name }) => hasDocumentName(name)))
    throw new AssetError('The folder holds no map: there is no GroundTerrain.bin in it or below it.', { file: folder });
  const roots = (await findRootsBelow(files, folder)).filter((root) => root !== folder);
  if (roots.length > 0) {
    const message = `The game looks for folders such as MapObjects at the top of an archive, and here they lie deeper. Pack ${roots.map((root) => root.slice(folder.length + 1)).join(', ')} instead.`;
    diagnostics.push({ severity: 'warning', file: folder, message });
  }
  return found;
}

function mapWarnings({ members, mapFolders }: Layout): string[] {
  if (mapFolders.length === 0) return ['The archive holds no map, so all of it overrides the game’s files.'];
  const prefixes = mapFolders.map((folder) => (folder === '.' ? '' : `${folder.toLowerCase()}/`));
  const outside = new Map<string, string[]>();
  for (const { name } of members.filter(
    (member) => !prefixes.some((prefix) => member.name.toLowerCase().startsWith(prefix)),
  )) {
    const top = name.split('/', 1)[0];
    if (!outside.get(top)?.push(name)) outside.set(top, [name]);
  }
  const groups = [...outside].map(([top, names]) =>
    names.length > 1 ? `${top} (${countOf(names.length, 'file')})` : names[0],
  );
  const warnings: string[] = [];
  if (!members.some(({ name }) => /(^|\/)map-tag\.xdb$/i.test(name)))
    warnings.push('There is no map-tag.xdb, without which the game does not list the map.');
  if (groups.length > 0)
    warnings.push(
      `${groups.join(', ')} ${groups.length > 1 ? 'lie' : 'lies'} outside the map’s own folder. What is there overrides the game’s files in every map.`,
    );
  return warnings;
}

export async function layOut(files: FileSystem, request: PackRequest): Promise<Layout> {
  const layout: Layout = { members: [], mapFolders: [], diagnostics: [] };
  const { members, diagnostics } = layout;
  const earlier = new Map<string, { path: string; folder: string }>();
  for (const folder of new Set(request.folders)) {
    for (const member of await membersOf(files, folder, request, diagnostics)) {
      const rival = earlier.get(foldName(member.name));
      if (!rival) earlier.set(foldName(member.name), { path: member.path, folder });
      const isKept = !rival || rival.folder === folder;
      if (isKept) members.push(member);
      if (!rival) continue;
      const message = isKept
        ? `To the game this is the same name as ${rival.path}, and it takes only one.`
        : `Left out: ${rival.path} has the same place in the archive, and its root comes first.`;
      diagnostics.push({ severity: 'warning', file: member.path, message });
    }
  }
  if (members.length === 0) throw new AssetError('There is nothing to pack.', { file: request.folders[0] });
  layout.mapFolders = mapFoldersIn(members);
  const warnings = isMapArchive(request.output) ? mapWarnings(layout) : [];
  const foreign = members.filter(({ name }) => /[^ -~]/.test(name));
  if (foreign.length > 0)
    warnings.push(
      `${countOf(foreign.length, 'name is', 'names are')} not plain ASCII, such as ${foreign[0].name}. How the game reads those is not known.`,
    );
  if (members.length > 0xffff)
    warnings.push(
      'The count of members wraps past 65,535, as in the game’s data.pak. Some ZIP tools then miss members.',
    );
  for (const message of warnings) diagnostics.push({ severity: 'warning', message });
  return layout;
}
