import type { FileStat, FileSystem } from '../../io/fileSystem';
import type { ArchiveIndex } from './archiveIndex';
import { enclosingArchiveNames } from './archiveNames';

interface PlaceInArchive {
  archive: ArchiveIndex;
  name: string;
}

/**
 * Lets a path lead into an archive: `Duel.h5m/Maps/Multiplayer/Duel/GroundTerrain.bin`. The archive itself stays a
 * file, which can also be listed like a folder.
 */
export function withArchives(plain: FileSystem): FileSystem {
  const enter = async (path: string): Promise<PlaceInArchive | undefined> => {
    let archive: ArchiveIndex | undefined;
    for (const candidate of enclosingArchiveNames(path)) {
      const stat: FileStat | undefined = archive
        ? archive.stat(candidate.slice(archive.path.length + 1))
        : await plain.stat(candidate);
      if (stat?.type === 'file') archive = await (await import('./archiveIndex')).openArchive(files, candidate, stat);
    }
    return archive && { archive, name: path.slice(archive.path.length + 1).replace(/\/+$/, '') };
  };

  /** An ordinary path goes straight to the plain file system. */
  const route =
    <Result>(
      outside: (path: string) => Promise<Result>,
      inside: (place: PlaceInArchive) => Result | Promise<Result>,
      suffix = '',
    ) =>
    (path: string): Promise<Result> =>
      enclosingArchiveNames(path + suffix).length === 0
        ? outside(path)
        : enter(path + suffix).then((place) => (place ? inside(place) : outside(path)));

  const files: FileSystem = {
    ...plain,
    stat: route(plain.stat, ({ archive, name }) => archive.stat(name)),
    list: route(plain.list, ({ archive, name }) => [...(archive.list(name) ?? [])], '/'),
    open: route(plain.open, ({ archive, name }) => archive.open(name)),
    realPath: route(plain.realPath, async ({ archive, name }) => `${await files.realPath(archive.path)}/${name}`),
  };
  return files;
}
