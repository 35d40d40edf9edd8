import { formatBytes } from '../../asset/description';
import { AssetError, toDiagnostic } from '../../asset/diagnostics';
import type { OpenContext } from '../../asset/format';
import { openArchive } from '../../formats/zip/archiveIndex';
import { hasArchiveName } from '../../formats/zip/archiveNames';
import { type ArchiveFiles, encodeName } from '../../formats/zip/storedNames';
import type { ZipMember } from '../../formats/zip/zipDirectory';
import { MAX_INFLATED_BYTES } from '../../formats/zip/zipMember';
import { crcOf, type NewMember, zipChunks } from '../../formats/zip/zipWriter';
import { type ByteSource, readAll } from '../../io/byteSource';
import { readFile, throughLink, withSource } from '../../io/fileSystem';
import { foldName } from '../../io/folderListing';
import { paceOf } from '../../io/task';
import { keepBackup } from '../mod/backup';
import { gameTextFault } from '../mod/gameText';
import { listedRootsIn } from '../resolver/listedRoots';
import { Resolver, resolverInput } from '../resolver/resolver';
import { layOut, type PackRequest } from './members';
import { type Changes, isMapArchive, type PackResult } from './modes';

/** A ZIP tells time in steps of two seconds. */
const TICK_MS = 2000;

function readMember(source: ByteSource): Promise<Uint8Array> {
  if (source.size <= MAX_INFLATED_BYTES) return readAll(source);
  throw new AssetError(`It is over the limit of ${formatBytes(MAX_INFLATED_BYTES)} for one member.`);
}

function changesSince(before: readonly ZipMember[], now: Map<string, { name: string; crc: number }>): Changes {
  const crcs = new Map(before.map(({ name, crc }) => [foldName(name), crc]));
  const changes: Changes = { added: [], changed: [], removed: [] };
  for (const [key, { name, crc }] of now)
    if (crcs.get(key) !== crc) changes[crcs.has(key) ? 'changed' : 'added'].push(name);
  for (const { name } of before) if (!now.has(foldName(name))) changes.removed.push(name);
  return changes;
}

export async function pack(request: PackRequest, context: OpenContext): Promise<PackResult> {
  const { output } = request;
  const files: ArchiveFiles = context.files;
  if (!hasArchiveName(output))
    throw new AssetError('An archive’s name ends in .h5m for a map, or .h5u, .h5c or .pak for a mod.', {
      file: output,
    });
  const listed = await Promise.all(
    request.folders.map(async (folder) => (await listedRootsIn(files, folder)) ?? folder),
  );
  const folders = listed.flat();
  const { members, mapFolders, diagnostics } = await layOut(files, { ...request, folders });

  const isMap = isMapArchive(output);
  const nowMs = Math.floor(Date.now() / TICK_MS) * TICK_MS;
  const game = Resolver.inRoots(
    { ...resolverInput(output, context), diagnostics },
    folders.map((root) => ({ root })),
  );
  /** The game takes the newest copy, and some mods are dated years ahead. */
  const winningTime = async (name: string): Promise<number> => {
    const rival = (await game.gameCopies(name)).find(({ root }) => foldName(root) !== foldName(output));
    return Math.max(nowMs, (rival?.modifiedMs ?? 0) + TICK_MS);
  };
  const packed = new Map<string, { name: string; crc: number }>();
  async function* contents(): AsyncGenerator<NewMember> {
    const pace = paceOf(context.task);
    for (const [index, { name, path, storedName = encodeName(name, files.codePage) }] of members.entries()) {
      await pace(index / members.length, name);
      const content = await withSource(files, path, readMember).catch((error: unknown) => {
        throw new AssetError(toDiagnostic(error).message, { file: path });
      });
      const message = gameTextFault(name, content);
      if (message) diagnostics.push({ severity: 'warning', file: path, message });
      const crc = crcOf(content);
      packed.set(foldName(name), { name, crc });
      let modifiedMs = nowMs;
      if (isMap) modifiedMs = (await files.stat(path))?.modifiedMs ?? nowMs;
      else if (context.gameData.length > 0) modifiedMs = await winningTime(name);
      yield { storedName, content, crc, modifiedMs };
    }
  }

  const old = await files.stat(output);
  const before = old && (await openArchive(files, output).catch(() => undefined))?.directory.members;
  const attributes = isMap ? {} : { modifiedMs: nowMs };
  const staged = await files.stage(await throughLink(files, output), zipChunks(contents()), attributes);
  const changes = before && changesSince(before, packed);
  // A mod that still has its members' time is as it was packed here. Any other archive may hold work found nowhere
  // else: the game's editor saves into a map's.
  const isAsPacked =
    !isMap && before?.reduce((time, { modifiedMs }) => Math.min(time, modifiedMs), Infinity) === old?.modifiedMs;
  // Members that are gone may be another mod's, whose folder had the same name.
  const isLost = old && (!changes || changes.removed.length > 0 || (!isAsPacked && changes.changed.length > 0));
  let backup: string | undefined;
  try {
    if (isLost) backup = await keepBackup(files, output, await readFile(files, output));
  } catch (error) {
    staged.discard();
    throw error;
  }
  await staged.commit();
  const bytes = (await files.stat(output))?.size ?? 0;
  return { mapFolders, memberCount: members.length, bytes, changes, backup, diagnostics };
}
