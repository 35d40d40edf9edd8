import type { FileStat, FileSystem } from '../io/fileSystem';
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

  const files: FileSystem = {
    async stat(path) {
      const place = await enter(path);
      return place ? place.archive.stat(place.name) : plain.stat(path);
    },
    async list(path) {
      const place = await enter(`${path}/`);
      return place ? [...(place.archive.list(place.name) ?? [])] : plain.list(path);
    },
    async open(path) {
      const place = await enter(path);
      return place ? place.archive.open(place.name) : plain.open(path);
    },
    async realPath(path) {
      const place = await enter(path);
      return place ? `${await files.realPath(place.archive.path)}/${place.name}` : plain.realPath(path);
    },
  };
  return files;
}
